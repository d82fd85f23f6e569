"""Times whole-process `check` beside the usual NumPy script: check.py BUILD."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

USUAL = """
import numpy as np
a, b, out = (np.load(name + ".npy") for name in ("a", "b", "out"))
np.testing.assert_allclose(out, a.astype("f8") @ b.astype("f8"), rtol=1e-3, atol=1e-3)
"""

# The shapes, and the most that `check` may take as a share of the script's time.
CASES = [((8, 12, 128, 64), (8, 12, 64, 128), 0.5), ((1024, 1024), (1024, 1024), 1.0)]


def seconds(command: list[str], folder: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> int:
    cli = Path(sys.argv[1]).resolve() / "bin" / "matlens-cli"
    commands = [[str(cli), "check", "a.npy", "b.npy", "out.npy"], [sys.executable, "-c", USUAL]]
    random = np.random.default_rng(0)
    missed = False
    for shape_a, shape_b, target in CASES:
        with tempfile.TemporaryDirectory() as folder:
            a, b = (random.standard_normal(shape, np.float32) for shape in (shape_a, shape_b))
            for name, array in (("a", a), ("b", b), ("out", a @ b)):
                np.save(Path(folder, name), array)
            rounds = [[seconds(command, folder) for command in commands] for _ in range(9)]
        ours, theirs = (statistics.median(times) for times in zip(*rounds, strict=True))
        missed |= ours > target * theirs
        print(
            f"{shape_a} × {shape_b}: check {ours * 1e3:.0f} ms, script {theirs * 1e3:.0f} ms, "
            f"{ours / theirs:.2f} of its time (target {target})"
        )
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

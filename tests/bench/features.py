"""Times every feature as a whole process, at a small size, a usual one and ten times that."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

# Batch, M, K and N. The last has ten times the work and the bytes of the one before.
SIZES = [(2, 5, 7, 3), (6, 300, 200, 250), (60, 300, 200, 250)]

FEATURES = {
    "shape, with fixes": "{cli} shape {a} {a}",
    "run: fill and time": "{cli} run {a} {b} --no-verify --repeat 1",
    "run: and verify": "{cli} run {a} {b} --repeat 1",
    "run: f64": "{cli} run {a} {b} --repeat 1 --dtype f64",
    "run: write .npy": "{cli} run {a} {b} --no-verify --repeat 1 --out x.npy",
    "run: write .npz": "{cli} run {a} {b} --no-verify --repeat 1 --out x.npz",
    "run: write .csv": "{cli} run {a} {b} --no-verify --repeat 1 --out x.csv",
    "check: right .npy": "{cli} check a.npy b.npy right.npy",
    "check: compressed .npz": "{cli} check all.npz:a all.npz:b all.npz:right",
    "check: .csv": "{cli} check a.npy b.npy right.csv",
    "check: dropped terms": "{cli} check a.npy b.npy short.npy",
    "check: noise": "{cli} check a.npy b.npy noise.npy",
    "check: float16 inputs": "{cli} check a.npy b.npy narrow.npy",
    "check: those, declared": "{cli} check a.npy b.npy narrow.npy --arithmetic f16-inputs",
    "grad": "{cli} grad {a} {b} --repeat 1",
    "precision": "{cli} precision {a} {b}",
    "code": "{cli} code {a} {b} --for torch",
    "export .png": "{window} {a} {b} --export x.png",
    "export .svg": "{window} {a} {b} --export x.svg",
    "export .pdf": "{window} {a} {b} --export x.pdf",
    "export .gif": "{window} {a} {b} --export x.gif",
    "export .html, with a run": "{window} {a} {b} --backend cpu --repeat 1 --export x.html",
}


def write_inputs(folder: Path, size: tuple[int, int, int, int]) -> None:
    batch, m, k, n = size
    chance = np.random.default_rng(0)
    a, b = chance.standard_normal((batch, m, k), "f4"), chance.standard_normal((batch, k, n), "f4")
    right = a @ b
    for name, array in {
        "a": a,
        "b": b,
        "right": right,
        "short": a[..., :-1] @ b[:, :-1],
        "noise": chance.standard_normal(right.shape, "f4"),
        "narrow": a.astype("f2").astype("f4") @ b.astype("f2").astype("f4"),
    }.items():
        np.save(folder / name, array)
    np.savez_compressed(folder / "all.npz", a=a, b=b, right=right)
    np.savetxt(folder / "right.csv", right.reshape(-1, n), "%.9g", ",")


def measure(command: list[str], folder: Path) -> str:
    """The fastest of three runs, and the memory that it took."""
    runs = []
    for _ in range(3):
        began = time.perf_counter()
        # Through `time`, since a child's own peak would start from that of this process.
        done = subprocess.run(
            ["/usr/bin/time", "-qf%M", *command],
            cwd=folder,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode in (0, 1), done.stderr
        runs.append((time.perf_counter() - began, int(done.stderr.split()[-1])))
    seconds, kilobytes = min(runs)
    return f"{seconds * 1e3:7.0f} ms {kilobytes * 1024 / 1e6:4.0f} MB"


def main() -> None:
    programs = Path(sys.argv[1]).resolve() / "bin"
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CONFIG_HOME"] = scratch
        folders = [Path(scratch, str(number)) for number in range(len(SIZES))]
        for folder, size in zip(folders, SIZES, strict=True):
            folder.mkdir()
            write_inputs(folder, size)
        print(f"{'batch, M, K, N':26}", *(f"{', '.join(map(str, size)):>18}" for size in SIZES))
        for name, line in FEATURES.items():
            cells = []
            for folder, (batch, m, k, n) in zip(folders, SIZES, strict=True):
                words = {
                    "cli": programs / "matlens-cli",
                    "window": programs / "matlens",
                    "a": f"{batch},{m},{k}",
                    "b": f"{batch},{k},{n}",
                }
                cells.append(measure([word.format_map(words) for word in line.split()], folder))
            print(f"{name:26}", *cells, flush=True)


if __name__ == "__main__":
    main()

"""Makes the manual's pictures with the real window: screenshots.py BUILD."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

PICTURES = {
    "window": "--run --theme light",
    "clash": "8,128,12,64 8,256,12,64 --theme light",
    "check": "a.npy b.npy --check out.npy --view errors --theme dark",
    "lesson": "--lesson grouped-query --present --theme light",
}


def main() -> None:
    window = Path(sys.argv[1]).resolve() / "bin" / "matlens"
    images = Path(__file__).resolve().parent / "images"
    chance = np.random.default_rng(0)
    a, b = chance.standard_normal((4, 70, 259), "f4"), chance.standard_normal((4, 259, 100), "f4")
    out = a @ b
    out[..., 96:] = a[..., :256] @ b[:, :256, 96:]
    with tempfile.TemporaryDirectory() as folder:
        for name, array in {"a": a, "b": b, "out": out}.items():
            np.save(Path(folder, name), array)
        for name, arguments in PICTURES.items():
            shot = ["--size=1280x720", f"--screenshot={images / name}.png"]
            done = subprocess.run([window, *arguments.split(), *shot], cwd=folder, check=False)
            assert done.returncode in (0, 1), name


if __name__ == "__main__":
    main()

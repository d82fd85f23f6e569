"""Runs the built programs. MATLENS_BUILD names the build folder."""

import ctypes
import importlib.util
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

BUILD = Path(os.environ["MATLENS_BUILD"])
CLI = BUILD / "bin" / "matlens-cli"
WINDOW = BUILD / "bin" / "matlens"
SANITIZED = bool(os.environ.get("MATLENS_SANITIZE"))
NEEDS_PYTORCH = unittest.skipUnless(importlib.util.find_spec("torch"), "needs PyTorch")
NEEDS_ML_DTYPES = unittest.skipUnless(importlib.util.find_spec("ml_dtypes"), "needs ml_dtypes")


class ProgramTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.random = np.random.default_rng(int(os.environ.get("MATLENS_TEST_SEED", "0")))

    def start(self, *command, code=0, **options):
        done = subprocess.run(
            [str(word) for word in command],
            capture_output=True,
            text=True,
            cwd=self.folder,
            check=False,
            **options,
        )
        self.assertIn(
            done.returncode, (0, 1) if code is None else (code,), done.stdout + done.stderr
        )
        return done

    def cli(self, *arguments, code=0):
        done = self.start(CLI, *arguments, "--json", code=code)
        self.assertEqual(done.stderr, "")
        return json.loads(done.stdout)

    def compile(self, source, *flags):
        """Builds C++ into all.so, and loads that."""
        (self.folder / "all.cpp").write_text(source)
        options = ("-shared", "-fPIC", "-Wall", "-Werror")
        self.start(os.environ["CXX"], *options, "all.cpp", *flags, "-o", "all.so")
        return ctypes.CDLL(str(self.folder / "all.so"))

    def save(self, name, array):
        np.save(self.folder / name, array)
        return name

    def normal(self, shape, dtype):
        values = self.random.standard_normal(shape)
        if np.dtype(dtype).kind == "c":
            values = values + 1j * self.random.standard_normal(shape)
        return np.asarray(values, dtype)

    def product(self, a, b, *options):
        """Out as the command line computes it from files."""
        answer = self.cli(
            "run",
            self.save("a.npy", a),
            self.save("b.npy", b),
            "--out",
            "out.npy",
            "--repeat",
            1,
            *options,
        )
        self.assertEqual(answer["runs"][0]["verdict"], "pass")
        return np.load(self.folder / "out.npy")

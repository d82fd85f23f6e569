"""The runner must never let a test pass that did not run."""

import os
import sys
from pathlib import Path

from harness import ProgramTest

SAMPLE = """
import unittest
class Sample(unittest.TestCase):
    test_passes = lambda self: None
    test_passes_not = lambda self: self.fail()
    def parts(self, last):
        with self.subTest():
            self.skipTest("needs PyTorch")
        self.assertTrue(last)
    test_skips_a_part = lambda self: self.parts(True)
    test_skips_and_fails = lambda self: self.parts(False)
"""


class RunnerTest(ProgramTest):
    def test_exit_codes(self):
        (self.folder / "sample.py").write_text(SAMPLE)
        runner = Path(__file__).with_name("run_test.py")
        for name, required, code in (
            ("test_passes", "PyTorch", 0),
            ("test_passes_not", "", 1),
            ("test_skips_a_part", "", 77),
            ("test_skips_a_part", "QEMU", 77),
            ("test_skips_a_part", "QEMU,PyTorch", 1),
            ("test_skips_and_fails", "", 1),
            ("test_absent", "", 1),
        ):
            with self.subTest(name, required=required):
                environment = os.environ | {"PYTHONPATH": ".", "MATLENS_REQUIRE": required}
                self.start(sys.executable, runner, "sample", name, code=code, env=environment)

"""Runs one test for ctest: run_test.py MODULE TEST.

A test that skips any part of itself exits with the code that ctest shows as skipped. If the reason
names one of the comma-separated words in MATLENS_REQUIRE, such as PyTorch, it fails instead.
"""

import os
import sys
import unittest

SKIPPED = 77  # SKIP_RETURN_CODE in tests/CMakeLists.txt.


def main() -> int:
    module, name = sys.argv[1:]
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*.{name}"]
    result = unittest.TextTestRunner(verbosity=2).run(loader.loadTestsFromName(module))
    required = [word for word in os.environ.get("MATLENS_REQUIRE", "").split(",") if word]
    missing = [word for word in required if any(word in reason for _, reason in result.skipped)]
    if missing:
        print(f"MATLENS_REQUIRE forbids skipping for want of {', '.join(missing)}.")
    if missing or not result.wasSuccessful() or not (result.testsRun or result.skipped):
        return 1
    return SKIPPED if result.skipped else 0


if __name__ == "__main__":
    sys.exit(main())

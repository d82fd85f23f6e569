"""Installs, moves the installed tree, and uses it from outside the checkout."""

import json
import re
import shutil
import unittest
from pathlib import Path

from harness import BUILD, CLI, SANITIZED, ProgramTest

DATA = Path(__file__).resolve().parents[1] / "data"


@unittest.skipIf(SANITIZED, "Other programs cannot load a sanitized library.")
class InstallTest(ProgramTest):
    def test_nothing_is_loaded_from_the_current_folder(self):
        (self.folder / "libstdc++.so.6").write_text("Not a library")
        self.start(CLI, "--version")
        for file in (*BUILD.glob("bin/*"), *BUILD.glob("lib/**/*")):
            if file.is_file() and file.suffix != ".py":
                for path in re.findall(r"path: \[(.*)\]", self.start("readelf", "-d", file).stdout):
                    for entry in path.split(":"):
                        self.assertTrue(entry.startswith(("/", "$ORIGIN")), (file, path))

    def test_a_moved_installation_does_the_main_job(self):
        self.start("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        prefix = self.folder / "déplacé ici"
        shutil.move(self.folder / "first", prefix)
        cli = prefix / "bin/matlens-cli"
        self.assertIn(str(prefix), self.start("ldd", cli).stdout)

        problem = ("3,24", "24,4", "--heads", "4")
        answer = json.loads(self.start(cli, "run", *problem, "--json").stdout)
        self.assertEqual((answer["shape"], answer["runs"][0]["verdict"]), ([3, 16], "pass"))
        self.start(prefix / "bin/matlens", *problem, "--export", "report.html")
        self.assertIn("[3, 16]", (self.folder / "report.html").read_text())
        faulty = prefix / "lib/matlens/examples/gemm_faulty.so"
        self.assertIn(
            "k-tail", self.start(cli, "sweep", "--kernel", faulty, "--cases=60", code=1).stdout
        )

        # A program as it was written for version 0.1, which must never need a change.
        self.assertEqual(self.build(DATA / "library-0.1", "example", prefix), "[3, 16] pass\n")
        examples = prefix / "share/doc/matlens/examples"
        right, wrong = self.build(examples / "unit_test", "unit_test", prefix).splitlines()
        self.assertEqual(right, "256 terms: pass")
        self.assertIn("the first 256 of 259 terms", wrong)

    def build(self, project, program, prefix):
        """Returns what the program prints."""
        options = ("-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
        self.start("cmake", "-S", project, "-B", program, *options)
        self.start("cmake", "--build", program)
        return self.start(f"{program}/{program}").stdout

"""Installs, moves the installed tree, and uses it from outside the checkout."""

import json
import shutil
import unittest

from harness import BUILD, SANITIZED, ProgramTest


@unittest.skipIf(SANITIZED, "Other programs cannot load a sanitized library.")
class InstallTest(ProgramTest):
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

        example = prefix / "share/doc/matlens/examples/library"
        self.start(
            "cmake", "-S", example, "-B", "example", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}"
        )
        self.start("cmake", "--build", "example")
        self.assertEqual(self.start("example/example").stdout, "[3, 16] pass\n")

import csv
import json
import os
import platform
import resource
import shlex
import shutil
import unittest
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from harness import CLI, SANITIZED, WINDOW, ProgramTest


class CommandsTest(ProgramTest):
    def test_runs_the_four_head_example(self):
        answer = self.cli("run", "3,24", "24,4", "--heads", 4)
        self.assertEqual(answer["shape"], [3, 16])
        (run,) = answer["runs"]
        self.assertEqual((run["backend"], run["verdict"]), ("cpu", "pass"))
        self.assertLessEqual(run["min_s"], run["median_s"])
        self.assertAlmostEqual(run["gflops"] * run["median_s"] * 1e9, 576)
        self.assertRegex(
            self.start(CLI, "run", "3,24", "24,4", "--heads", 4).stdout, r"(?s)→ \[3, 16\].*pass"
        )

    def test_takes_shapes_as_pasted(self):
        answer = self.cli(
            "shape",
            "torch.Size([8, 128, 768])",
            "[B, H*D, 5]",
            "--dim",
            "B=8",
            "--dim",
            "H=12,D=64",
        )
        self.assertEqual(answer["shape"], [8, 128, 5])
        self.assertIn("Multiply", [step["title"] for step in answer["steps"]])

    def test_a_clash_comes_with_a_fix_that_works(self):
        error = self.cli("shape", "8, 128, 64", "8, 128, 64", code=1)["error"]
        self.assertEqual(error["code"], "shape-mismatch")
        self.assertEqual(
            self.cli("shape", *shlex.split(error["fixes"][0].split(": ")[-1]))["shape"],
            [8, 128, 128],
        )
        self.assertIn("summed axes differ", self.start(CLI, "run", "3,4", "5,6", code=1).stderr)

    def test_bad_arguments_give_json_and_code_2(self):
        for arguments in (
            [],
            ["frobnicate"],
            ["run", "3,4"],
            ["run", "-1,4", "4"],
            ["run", "3", "3", "--wrong"],
            ["run", "3", "3", "--backend", "tpu"],
            ["run", "3", "3", "--threads", "0"],
            ["run", "3", "3", "--out", "out.txt"],
            ["run", "3", "3", "--out", "absent/out.npy"],
            ["run", "absent.npy", "3"],
            ["run", "1000000,1000", "1000,1000000"],
        ):
            with self.subTest(arguments):
                self.assertTrue(self.cli(*arguments, code=2)["error"]["message"])

    def test_only_a_named_back_end_must_be_available(self):
        backends = {entry["name"]: entry["available"] for entry in self.cli("backends")["backends"]}
        self.assertEqual(list(backends), ["cpu", "eigen", "naive", "cublas"])
        answer = self.cli("run", "3", "3", "--backend", "ALL", "--repeat", 1)
        self.assertEqual(
            [run["backend"] for run in answer["runs"]],
            [name for name in backends if backends[name]],
        )
        self.assertEqual(len(answer["runs"]) + len(answer["skipped"]), 4)
        self.assertEqual(
            self.cli("run", "3", "3", "--backend", "cublas", "--gpu", 99, code=3)["error"]["code"],
            "unavailable",
        )

    def test_the_reported_command_repeats_the_run(self):
        name = self.save("it's $(a) é.npy", self.normal((3, 4), "f4"))
        first = self.cli(
            "run", name, "5 x 4", "--transpose-b", "--alpha", "-0.5", "--seed", 3, "--repeat", 2
        )
        again = self.start("sh", "-c", f"{shlex.quote(str(CLI.parent))}/{first['command']} --json")
        self.assertEqual(json.loads(again.stdout)["runs"][0]["errors"], first["runs"][0]["errors"])

    def test_an_unverified_run_has_no_verdict(self):
        self.assertIsNone(self.cli("run", "3", "3", "--no-verify")["runs"][0]["verdict"])

    def test_ignores_a_locale_with_decimal_commas(self):
        if not Path("/usr/share/i18n/locales/de_DE").exists():
            self.skipTest("needs the package locales")
        self.start("localedef", "-i", "de_DE", "-f", "UTF-8", self.folder / "de_DE.UTF-8")
        german = os.environ | {"LOCPATH": str(self.folder), "LC_ALL": "de_DE.UTF-8"}
        self.assertEqual(self.start("locale", "decimal_point", env=german).stdout, ",\n")
        (self.folder / "größe 1.csv").write_text("1.5,2.25\n")
        problem = ("größe 1.csv", "[[0.5],[1.5]]", "--alpha", "0.5", "--repeat=1")
        self.start(CLI, "run", *problem, "--out", "é 1.npy", env=german)
        self.start(WINDOW, *problem, "--export=é 2.npy", "--export=é.json", env=german)
        for name in ("é 1.npy", "é 2.npy"):
            self.assertEqual(np.load(self.folder / name).tolist(), [[2.0625]])
        self.assertLess(json.loads((self.folder / "é.json").read_text())["runs"][0]["min_s"], 1)

    @unittest.skipIf(SANITIZED, "sanitizers reserve terabytes of address space")
    def test_respects_a_memory_limit(self):
        done = self.start(
            CLI,
            "run",
            "20000,8",
            "8,20000",
            code=2,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30)),
        )
        self.assertIn("Out 1.6 GB", done.stderr)

    @unittest.skipIf(SANITIZED, "sanitizers reserve more address space than an emulator has")
    @unittest.skipUnless(
        shutil.which("qemu-x86_64") and platform.machine() == "x86_64", "needs QEMU"
    )
    def test_runs_on_a_plain_x86_64(self):
        for dtype in ("f16", "c128"):
            done = self.start(
                "qemu-x86_64",
                "-cpu",
                "qemu64",
                CLI,
                "run",
                "9,21",
                "21,19",
                "--dtype",
                dtype,
                "--backend",
                "cpu,eigen",
                "--json",
            )
            runs = json.loads(done.stdout)["runs"]
            self.assertEqual(
                [(run["device"][-8:], run["verdict"]) for run in runs], [("portable", "pass")] * 2
            )


class WindowProgramTest(ProgramTest):
    def test_writes_files_without_a_display(self):
        exports = [word for name in ("a.svg", "a.csv", "a.json") for word in ("--export", name)]
        self.start(WINDOW, "3,24", "24,4", "--heads", 4, "--screenshot", "a.png", *exports)
        self.assertEqual((self.folder / "a.png").read_bytes()[1:4], b"PNG")
        self.assertIn(
            "[3, 24] × [24, 4] → [3, 16]",
            list(ElementTree.parse(self.folder / "a.svg").getroot().itertext()),
        )
        self.assertEqual(json.loads((self.folder / "a.json").read_text())["shape"], [3, 16])
        with (self.folder / "a.csv").open() as table:
            rows = list(csv.DictReader(table))
        self.assertEqual(
            (rows[0]["backend"], rows[0]["out"], rows[0]["verdict"]), ("cpu", "[3, 16]", "pass")
        )

    def test_opens_what_the_command_line_saved(self):
        saved = self.cli("run", "3,4", "4,5", "--save", "run.matlens")
        self.start(WINDOW, "run.matlens", "--export", "again.json")
        self.assertEqual(json.loads((self.folder / "again.json").read_text()), saved)

    def test_has_the_same_exit_codes(self):
        self.start(WINDOW, "3,4", "5,6", "--export", "a.csv", code=1)
        self.start(WINDOW, "3,,4", "4", "--export", "a.png", code=2)
        self.start(WINDOW, "3", "3", "--export", "a.doc", code=2)
        self.start(
            WINDOW, "3", "3", "--backend", "cublas", "--gpu", 99, "--export", "a.csv", code=3
        )
        self.assertIn("no display", self.start(WINDOW, code=2, env={}).stderr)

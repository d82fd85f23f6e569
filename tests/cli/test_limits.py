"""The programs when the system is short of memory or threads, or stops them."""

import json
import os
import resource
import signal
import subprocess
import time
import unittest
from typing import Any

from harness import CLI, SANITIZED, WINDOW, ProgramTest


def capped(megabytes: int) -> dict[str, Any]:
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (megabytes * 10**6,) * 2)}


@unittest.skipIf(SANITIZED, "A sanitizer needs the whole address space.")
class ExhaustionTest(ProgramTest):
    def test_a_text_needs_little_more_memory_than_its_values(self) -> None:
        """Ten million values, as short as can be: 20 MB as text, and 80 MB as doubles."""
        row = "7," * 999 + "7"
        for text, columns in (
            (f"{row}\n" * 10_000, 1000),
            ("7\n" * 10**7, 1),
            (",".join([row] * 10_000), 10**7),
            ("[" + f"[{row}]," * 10_000 + "]", 1000),
        ):
            with self.subTest(text[:10]):
                (self.folder / "a.txt").write_text(text)
                done = self.start(CLI, "shape", "a.txt", columns, "--json", **capped(150))
                self.assertEqual(json.loads(done.stdout)["shape"], [10**7 // columns])

    def test_too_little_memory_for_a_text_is_an_error(self) -> None:
        (self.folder / "a.csv").write_text(("7," * 999 + "7\n") * 10_000)
        (self.folder / "b.csv").write_text(" " * 10**8)
        for name in ("a.csv", "b.csv"):
            done = self.start(CLI, "shape", name, 1000, code=2, **capped(90))
            self.assertRegex(done.stderr, f"Cannot read {name}: .* memory")

    def test_too_little_memory_anywhere_else_is_an_error(self) -> None:
        (self.folder / "config.json").write_text("[" + "{}," * 5_000_000 + "{}]")
        done = self.start(CLI, "model", "config.json", "--json", code=2, **capped(150))
        self.assertIn("too little memory", json.loads(done.stdout)["error"]["message"])

    def test_a_refused_thread_is_an_error(self) -> None:
        problem = ("512,512", "512,512", "--threads=2", "--repeat=1")
        environment = {**os.environ, "OMP_STACKSIZE": "64G"}
        done = self.start(CLI, "run", *problem, "--json", code=2, env=environment, **capped(4000))
        self.assertIn("refused another thread", json.loads(done.stdout)["error"]["message"])
        for command in ((CLI, "run"), (WINDOW, "--run", "--screenshot=w.png")):
            done = self.start(*command, *problem, code=2, env=environment, **capped(4000))
            self.assertIn("error: The system refused another thread", done.stderr)


class SignalTest(ProgramTest):
    def test_a_stopped_write_leaves_only_the_old_file(self) -> None:
        target = self.folder / "out.csv"
        target.write_text("old")
        command = [CLI, "run", "4000,1", "1,4000", "--repeat=1", "--no-verify", "--out", target]
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            # A test that runs in the background inherits an ignored SIGINT.
            usual = signal.signal(number, signal.SIG_DFL)
            with self.subTest(number), subprocess.Popen(command) as process:
                signal.signal(number, usual)
                while len(os.listdir(self.folder)) == 1 and process.poll() is None:
                    time.sleep(0.001)
                process.send_signal(number)
                self.assertEqual(process.wait(), -number)
                self.assertEqual(os.listdir(self.folder), ["out.csv"])
                self.assertEqual(target.read_text(), "old")

"""Files of Matlens 0.1 must keep working. Those in tests/data/format-1 are never to be changed."""

import json
import os
import re
from pathlib import Path

from harness import WINDOW, ProgramTest

DATA = Path(__file__).resolve().parents[1] / "data" / "format-1"


class FirstFormatTest(ProgramTest):
    def sweep(self, source, *options):
        """The kernel includes the header that lies beside it."""
        flags = ("-x", "c", "-O1", "-shared", "-fPIC")
        self.start(os.environ["CXX"], *flags, DATA / source, "-o", "k.so")
        answer = self.cli("sweep", "--kernel", "k.so", "--threads", 1, *options)
        self.assertEqual((answer["failed"], answer["skipped"]), (0, 0))
        return answer["device"]

    def test_a_simple_kernel(self):
        self.assertEqual(self.sweep("gemm.c", "--without", "large"), "matlens_gemm")

    def test_a_kernel_that_reads_every_field(self):
        options = ("--without", "large,special", "--cases", 250, "--with", "heads,scaling")
        self.assertEqual(self.sweep("every_field.c", *options, "--dtype", "all"), "matlens_matmul")

    def test_a_kernel_with_gradients(self):
        self.sweep("every_field.c", "--without", "large", "--cases", 120, "--with", "gradients")

    def assert_kept(self, old, new, place):
        """Later versions may add fields, but must not lose or change one."""
        if isinstance(old, dict):
            for key, value in old.items():
                self.assertIn(key, new, place)
                self.assert_kept(value, new[key], f"{place}.{key}")
        elif isinstance(old, list):
            for i, pair in enumerate(zip(old, new, strict=True)):
                self.assert_kept(*pair, f"{place}[{i}]")
        else:
            self.assertEqual(old, new, place)

    def test_documents_lose_nothing(self):
        for path in (DATA / "every_field.matlens", DATA.parent / "version-1.matlens"):
            self.start(WINDOW, path, "--export", "again.matlens")
            old = json.loads(path.read_text())
            for report in (old, *old.get("pinned", [])):
                del report["matlens"]  # It is saved in the present format.
            self.assert_kept(
                old, json.loads((self.folder / "again.matlens").read_text()), path.name
            )

    def test_a_document_runs_again(self):
        saved = json.loads((DATA / "every_field.matlens").read_text())
        self.start(WINDOW, DATA / "every_field.matlens", "--run", "--repeat=1", "--export=r.json")
        answer = json.loads((self.folder / "r.json").read_text())
        self.assertNotEqual(answer["runs"][0]["samples_s"], saved["runs"][0]["samples_s"])
        for key in ("shape", "dtype", "flop", "bytes"):
            self.assertEqual(answer[key], saved[key])

    def test_a_lesson(self):
        self.start(WINDOW, DATA / "lesson.json", "--export", "slides.pdf")
        self.assertEqual(
            len(re.findall(rb"/Type /Page\b", (self.folder / "slides.pdf").read_bytes())), 9
        )
        for step, words in (
            (1, "[2, 3, 8] [4, 2] [2, 3, 8] [2] [2, 3, 8] 2 4 2 2 3 2 8 2 48 8 48 8"),
            (2, "[24, 8, 1] [0, 2, 1] [24, 8, 1] [2, 1]"),
            (3, "1 float32 float32 24 24"),
            (7, "B has strides [2, 1]"),
            (8, "Wrong:"),
        ):
            with self.subTest(step):
                self.start(WINDOW, DATA / "lesson.json", f"--view=learn:{step}", "--export=s.svg")
                self.assertIn(words, (self.folder / "s.svg").read_text())

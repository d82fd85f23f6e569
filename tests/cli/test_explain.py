"""Replays the messages that tests/frameworks/record_errors.py recorded from real libraries."""

import json
import math
import textwrap
from pathlib import Path
from typing import Any

from harness import CLI, ProgramTest

RECORDS = [
    json.loads(line)
    for line in (Path(__file__).parents[1] / "data" / "errors.jsonl").read_text().splitlines()
]
LIBRARIES = {"torch": "PyTorch", "onnxruntime": "ONNX Runtime"}
# These calls give messages that hold no size at all.
SHAPELESS = ("tensordot", "types", "MatMul", "MatMul declared", "Gemm", "bmm", "mm", "dot")
TRANSPOSED = "RuntimeError: mat1 and mat2 shapes cannot be multiplied (32x768 and 64x768)"


def possible_sizes(shape: list[int]) -> set[int]:
    """PyTorch folds batch axes together or into the rows, and makes a vector a row."""
    return {*shape, math.prod(shape[:-1]), math.prod(shape[:-2])}


class ExplainTest(ProgramTest):
    def explain(self, message: str, code: int = 0) -> Any:
        return json.loads(self.start(CLI, "explain", "--json", input=message, code=code).stdout)

    def test_reads_every_recorded_message(self) -> None:
        read = 0
        for record in RECORDS:
            with self.subTest(
                record["message"][-400:], call=record["call"], shapes=record["shapes"]
            ):
                library = LIBRARIES.get(record["library"], record["library"]).lower()
                try:
                    answer = self.explain(record["message"])
                except AssertionError:
                    refusal = self.explain(record["message"], code=2)["error"]["message"]
                    self.assertIn(f"from {library} gives no shapes", refusal.lower())
                    self.assertIn(record["call"], SHAPELESS)
                    continue
                read += 1
                self.assertEqual(answer["library"].lower(), library)
                self.assertNotEqual(answer["cause"], "")
                for found, passed in zip(
                    (answer["a"], answer["b"]), record["shapes"], strict=False
                ):
                    known = [size for size in found if isinstance(size, int)]
                    self.assertLessEqual(set(known), possible_sizes(passed))
                    notes = " ".join(answer["notes"])
                    if known != found:
                        self.assertIn("does not give the whole shape", notes)
                    elif "folded" not in notes:
                        self.assertEqual(found, passed)
        self.assertGreater(read, 0.85 * len(RECORDS))

    def test_every_fix_works(self) -> None:
        answer = self.cli("explain", TRANSPOSED)
        self.assertEqual((answer["a"], answer["b"]), ([32, 768], [64, 768]))
        self.assertIn("Transpose B", answer["fixes"][0])
        for fix in answer["fixes"]:
            self.start("sh", "-c", f'"$0" shape {fix.rsplit(": ", 1)[1]}', CLI)

    def test_reads_text_as_terminals_and_logs_show_it(self) -> None:
        for message in (
            textwrap.fill(TRANSPOSED, 20).replace("\n", "\r\n"),
            TRANSPOSED.replace("mat2 sha", "mat2 sh\na"),
            TRANSPOSED.replace("(32", "(\x1b[1;36m32\x1b[0m").upper(),
            "shapes (1,2) and (3,4) not aligned\nDuring handling of the above exception:\n"
            + TRANSPOSED,
            "step 1: loss [0.5, 0.25]\n" * 100_000 + "[rank0]: " + TRANSPOSED,
            "MyKernelError: cannot multiply [32, 768] by [64, 768]",
        ):
            with self.subTest(message[-100:]):
                answer = self.explain(message)
                self.assertEqual((answer["a"], answer["b"]), ([32, 768], [64, 768]))

    def test_arranges_an_einsum_as_a_product(self) -> None:
        answer = self.explain(
            'ValueError: Dimensions must be equal for Einsum[equation="bqhd,bkhd->bhqk"] '
            "with input shapes: [2,3,8,4], [2,6,8,5]."
        )
        self.assertEqual((answer["a"], answer["b"]), ([2, 8, 3, 4], [2, 8, 5, 6]))

    def test_gives_advice_on_the_call(self) -> None:
        notes = {
            record["call"]: self.explain(record["message"])["notes"]
            for record in RECORDS
            if record["call"] in ("linear nt", "attention nt")
        }
        self.assertIn("Make it nn.Linear(4, 6)", " ".join(notes["linear nt"]))
        self.assertIn("enable_gqa=True", " ".join(notes["attention nt"]))

    def test_does_not_invent_shapes(self) -> None:
        for message in (
            "",
            "KeyError: 'x'",
            "cannot reshape array of size 6 into shape (4,2) at (1, 2)",
        ):
            answer = self.explain(message, code=2)
            self.assertIsNone(answer["a"])
            self.assertIn("No shapes", answer["error"]["message"])

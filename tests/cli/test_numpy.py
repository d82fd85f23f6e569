import json
import os
import unittest
from pathlib import Path

import numpy as np
from harness import ProgramTest


class NumPyTest(ProgramTest):
    def assert_close(self, actual, expected):
        self.assertEqual((actual.shape, actual.dtype), (expected.shape, expected.dtype))
        np.testing.assert_allclose(actual, expected, rtol=0, atol=40 * np.finfo(actual.dtype).eps)

    def test_gives_numpys_product(self):
        for dtype in ("f2", "f4", "f8", "c8", "c16"):
            for left, right in (
                ((2, 1, 3, 5), (4, 5, 6)),
                ((5,), (2, 5, 3)),
                ((5,), (5,)),
                ((2, 0), (0, 3)),
                ((0, 2, 3), (3,)),
            ):
                with self.subTest(dtype=dtype, a=left, b=right):
                    a, b = self.normal(left, dtype), self.normal(right, dtype)
                    self.assert_close(self.product(a, b), np.asarray(a @ b))

    def test_heads_adjoints_and_addend(self):
        a, b, c = (
            self.normal((2, 3, 8), "c16"),
            self.normal((5, 4), "c16"),
            self.normal((20,), "c16"),
        )
        keys = b.conj().T.reshape(2, 2, 5).repeat(2, axis=0)
        expected = (
            2j * np.einsum("bmhd,hdn->bmhn", a.reshape(2, 3, 4, 2), keys).reshape(2, 3, 20) - c
        )
        options = ("--adjoint-b", "--heads", 4, "--kv-heads", 2, "--alpha", "2j", "--beta", -1)
        self.assert_close(self.product(a, b, *options, "--addend", self.save("c.npy", c)), expected)

    def test_ignores_the_addend_when_beta_is_0(self):
        a = self.normal((3, 3), "f4")
        self.assert_close(
            self.product(a, a, "--beta", 0, "--addend", self.save("c.npy", a * np.nan)), a @ a
        )

    def test_reads_any_layout_byte_order_and_version(self):
        a, b = self.normal((4, 2, 3), "c8"), self.normal((4, 3, 5), "c8")
        self.assert_close(self.product(np.asfortranarray(a), b.astype(">c8")), a @ b)
        for version in ((2, 0), (3, 0)):
            with (self.folder / "v.npy").open("wb") as file:
                np.lib.format.write_array(file, a, version)
            self.assertEqual(self.cli("shape", "v.npy", "3")["shape"], [4, 2])

    def test_promotes_types(self):
        whole = np.arange(-3, 3).reshape(2, 3)
        self.assert_close(self.product(whole, whole.T.astype("i1")), (whole @ whole.T).astype("f8"))
        self.assert_close(
            self.product(whole > 0, whole.T.astype("f2")), (whole > 0) @ whole.T.astype("f2")
        )
        self.assert_close(
            self.product(whole.astype("f8"), whole.T.astype("c8")), (whole @ whole.T).astype("c16")
        )

    def test_writes_bfloat16_as_float32(self):
        out = self.product(np.array([[1 + 2**-8 + 2**-30]]), np.ones((1, 1)), "--dtype", "bf16")
        self.assertEqual((out.dtype, out[0, 0]), (np.float32, 1 + 2**-7))

    def test_names_what_is_wrong_with_a_file(self):
        self.save("whole.npy", np.ones((30, 3)))
        (self.folder / "cut.npy").write_bytes((self.folder / "whole.npy").read_bytes()[:-8])
        (self.folder / "text.npy").write_text("1 2 3")
        for name, cause in (
            ("cut.npy", "needs 720 bytes, but it holds 712"),
            ("text.npy", "not a .npy file"),
            (self.save("objects.npy", np.array([{}, 1, 2], object)), "never loaded"),
            (self.save("words.npy", np.array(["a", "b", "c"])), "not supported"),
            (self.save("fields.npy", np.zeros(3, "f4,i2")), "structured"),
            (self.save("large.npy", np.array([2**53 + 1, 0, 0])), "cannot hold exactly"),
        ):
            with self.subTest(name):
                self.assertIn(cause, self.cli("run", name, "3", code=2)["error"]["message"])

    @unittest.skipUnless(os.environ.get("MATLENS_ONNX_CASES"), "MATLENS_ONNX_CASES names no folder")
    def test_onnx_conformance_vectors(self):
        folder = Path(os.environ["MATLENS_ONNX_CASES"])
        for name, case in json.loads((folder / "index.json").read_text()).items():
            with self.subTest(name):
                data = np.load(folder / f"{name}.npz")
                options = ["--alpha", case["alpha"], "--beta", case["beta"]]
                options += [
                    f"--transpose-{operand}" for operand in "ab" if case[f"transpose_{operand}"]
                ]
                options += ["--addend", self.save("c.npy", data["c"])] if case["addend"] else []
                self.assert_close(self.product(data["a"], data["b"], *options), data["out"])

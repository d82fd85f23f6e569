"""Faults that shipped in public projects. Our product is right, and `check` names theirs."""

import os
import unittest

import numpy as np
from harness import ProgramTest
from test_check import joined, split, spoiled, stored, turned


class FieldFaultsTest(ProgramTest):
    def judge(self, a, b, wrong, *options):
        """The verdict and first diagnosis on a wrong output, once our own has passed."""
        right = self.product(a, b, *options)
        self.cli("check", "a.npy", "b.npy", "out.npy", *options, code=0)
        self.save("wrong.npy", wrong(right) if callable(wrong) else wrong)
        answer = self.cli("check", "a.npy", "b.npy", "wrong.npy", *options, code=1)
        return answer["verdict"], answer["diagnoses"][0]["id"]

    def pair(self, shape_a, shape_b, dtype="f4"):
        return self.normal(shape_a, dtype), self.normal(shape_b, dtype)

    def test_lost_batch_axes(self):
        for shape_a, shape_b, wrong, right in [
            ((1, 2, 3), (3, 4), (2, 4), (1, 2, 4)),
            ((2, 3), (4, 3, 5), (2, 5), (4, 2, 5)),
            ((1, 2, 3), (0, 3, 4), (1, 2, 4), (0, 2, 4)),
        ]:
            a, b = self.pair(shape_a, shape_b)
            self.assertEqual(self.product(a, b).shape, right)
            self.assertEqual(self.judge(a, b, np.resize(a @ b, wrong)), ("fail", "shape"))

    def test_square_operand_transposed(self):
        a, b = self.pair((4, 4), (4, 3))
        self.assertEqual(self.judge(a, b, a.T @ b), ("fail", "transpose"))

    def test_column_major_operands(self):
        a, b = (np.asfortranarray(x) for x in self.pair((4, 2, 3), (4, 3, 5)))
        np.testing.assert_allclose(self.product(a, b), a @ b, atol=1e-5)
        misread = a.ravel("K").reshape(a.shape) @ b.ravel("K").reshape(b.shape)
        self.assertEqual(self.judge(a, b, misread), ("fail", "strides"))

    def test_broadcast_items_unwritten(self):
        a, b = np.ones((1, 32, 32), "f4"), np.ones((32, 32, 32), "f4")
        self.assertEqual(self.judge(a, b, spoiled(a @ b, np.s_[1:], 0)), ("fail", "unwritten"))

    def test_nan_read_with_beta_zero(self):
        a, b = self.pair((5, 6), (6, 7))
        for where in (np.s_[:], np.s_[2, 3]):
            c = spoiled(np.ones((5, 7), "f4"), where, np.nan)
            options = ("--addend", self.save("c.npy", c), "--beta", 0)
            self.assertEqual(self.judge(a, b, a @ b + 0 * c, *options), ("fail", "stale-output"))

    def test_last_of_65536_items(self):
        a, b = self.pair((65536, 8, 4), (65536, 4, 8), "f2")
        self.assertEqual(self.judge(a, b, lambda out: spoiled(out, -1, 0)), ("fail", "index-limit"))

    def test_offsets_that_wrap_at_16_bits(self):
        a, b = self.pair((1000, 9, 2), (1000, 2, 9))

        def wrapped(out):
            flat = out.ravel()
            flat[: flat.size - 65536], flat[65536:] = flat[65536:].copy(), 0
            return out

        self.assertEqual(self.judge(a, b, wrapped), ("fail", "index-limit"))

    @unittest.skipUnless(
        os.environ.get("MATLENS_LARGE_TESTS"), "needs 13 GB of memory and 5 of disk"
    )
    def test_more_than_two_billion_elements(self):
        shapes = ("46400,1", "1,46400", "--dtype", "f16")
        self.cli("run", *shapes, "--repeat", 1, "--out", "out.npy")
        np.load(self.folder / "out.npy", mmap_mode="r+").reshape(-1)[2**31 :] = 0
        answer = self.cli("check", *shapes, "out.npy", code=1)
        self.assertEqual(answer["diagnoses"][0]["id"], "index-limit")

    def test_tf32_as_float32(self):
        a, b = self.pair((16, 1536), (1536, 16))
        tf32 = [((x.view("u4") + 0x1000) & 0xFFFFE000).view("f4") for x in (a, b)]
        self.assertEqual(self.judge(a, b, tf32[0] @ tf32[1]), ("imprecise", "narrow-inputs"))

    def test_ones_summed_in_float16(self):
        a, b = np.ones((4, 4096), "f2"), np.ones((4096, 4), "f2")
        wrong = np.full((4, 4), 2048, "f2")
        self.assertEqual(self.judge(a, b, wrong), ("imprecise", "narrow-accumulator"))

    def test_a_row_alone_and_in_a_batch(self):
        a, b = (stored(x, "bf16") for x in self.pair((1, 4096), (4096, 8192)))
        alone = stored(np.ascontiguousarray(a[0] * b.T).sum(axis=1)[None], "bf16")
        # In order, since what a BLAS does with a batch depends on the processor.
        batched = stored(np.cumsum(a[0][:, None] * b, axis=0)[-1:], "bf16")
        self.assertFalse(np.array_equal(alone, batched))
        self.save("a.npy", a)
        self.save("b.npy", b)
        for out in (alone, batched):
            self.cli("check", "a.npy", "b.npy", self.save("out.npy", out), "--dtype", "bf16")

    def test_gradient_without_the_conjugate(self):
        g, b = self.pair((3, 4), (2, 4), "c8")
        self.assertEqual(self.judge(g, b, g @ b.T, "--adjoint-b"), ("fail", "conjugate"))

    def test_heads_split_by_a_reshape(self):
        q, k = self.pair((2, 5, 12), (2, 7, 12))
        wrong = joined(q.reshape(2, 3, 5, 4) @ turned(k.reshape(2, 3, 7, 4)))
        options = ("--heads", 3, "--transpose-b")
        self.assertEqual(self.judge(q, k, wrong, *options), ("fail", "head-split"))

    def test_tiled_key_value_heads(self):
        q, k = self.pair((5, 16), (7, 8))
        wrong = joined(split(q, 4) @ turned(np.tile(split(k, 2), (2, 1, 1))))
        options = ("--heads", 4, "--kv-heads", 2, "--transpose-b")
        self.assertEqual(self.judge(q, k, wrong, *options), ("fail", "kv-heads"))

    def test_a_fault_in_a_later_item(self):
        a, b = self.pair((6, 4, 5), (6, 5, 3))
        for item in range(1, 6):
            wrong = spoiled(a @ b, (item, 2, 1), lambda x: x + 1e-3)
            self.assertEqual(self.judge(a, b, wrong), ("fail", "isolated"))

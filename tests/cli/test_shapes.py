"""Dialects, unknown sizes, fixes and gradients, as a script sees them."""

import shlex

import numpy as np
from harness import ProgramTest


class ShapesTest(ProgramTest):
    def test_unknown_sizes_are_strings(self):
        answer = self.cli("shape", "B,T,E", "768,N", "--heads", 12, "--dim", "B=8")
        self.assertEqual(answer["shape"], [8, "T", "12*N"])
        self.assertEqual(answer["conditions"], ["E = 768"])
        self.assertIsNone(answer["flop"])
        self.assertEqual(self.cli("shape", "-1,4", "4,5")["shape"], ["?", 5])

    def test_running_needs_every_size(self):
        for command in ("run", "grad"):
            error = self.cli(command, "B,T,4", "4,5", "--dim", "B=2", code=2)["error"]
            self.assertIn("T has no size", error["message"])

    def test_frameworks_are_listed_even_for_a_clash(self):
        answer = self.cli("shape", "2,3,4,5", "6,5,7", "--frameworks", code=1)
        accepted = {row["dialect"]: row["shape"] for row in answer["frameworks"] if row["shape"]}
        self.assertEqual(accepted, {"paddle-v1": [2, 3, 4, 7]})

    def test_every_fix_is_a_command_that_works(self):
        fixes = self.cli("shape", "n=8,12,4,5", "n,5,6", code=1)["error"]["fixes"]
        self.assertTrue(fixes)
        for fix in fixes:
            self.cli("shape", *shlex.split(fix.rpartition("]: ")[2]))

    def test_a_dialect_decides_the_result(self):
        a, b = self.normal((2, 3, 4, 5), "f4"), self.normal((3, 2, 5, 7), "f4")
        out = self.product(a, b, "--dialect", "paddle-v1", "--backend", "all")
        np.testing.assert_allclose(out, a @ b.reshape(2, 3, 5, 7), atol=1e-5)

    def test_a_dialect_refuses_mixed_files_until_they_are_cast(self):
        a, b = self.save("a.npy", np.ones((2, 3), "f2")), self.save("b.npy", np.ones(3, "f4"))
        error = self.cli("run", a, b, "--dialect", "torch", code=2)["error"]
        self.assertIn("does not mix types", error["message"])
        self.cli("run", a, b, "--dialect", "torch", "--dtype", "f32", "--repeat", 1)


class GradTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.a, self.b = self.normal((4, 3, 5), "c16"), self.normal((6, 5), "c16")
        self.dout = self.normal((4, 3, 6), "c16")
        files = [self.save(f"{name}.npy", getattr(self, name)) for name in ("a", "b", "dout")]
        self.command = ["grad", *files, "--transpose-b", "--repeat", 1]

    def test_writes_both_gradients(self):
        answer = self.cli(*self.command, "--out-a", "da.npy", "--out-b", "db.npy")
        self.assertEqual(
            [answer[key] for key in ("shape_a", "shape_b", "verdict")], [[4, 3, 5], [6, 5], "pass"]
        )
        np.testing.assert_allclose(np.load(self.folder / "da.npy"), self.dout @ self.b.conj())
        expected = np.einsum("pmn,pmk->nk", self.dout, self.a.conj())
        np.testing.assert_allclose(np.load(self.folder / "db.npy"), expected)

    def test_judges_a_foreign_gradient(self):
        self.cli(*self.command, "--check-a", self.save("da.npy", self.dout @ self.b.conj()))
        answer = self.cli(
            *self.command, "--check-a", self.save("da.npy", self.dout @ self.b), code=1
        )
        self.assertEqual(answer["verdict"], "fail")
        self.assertEqual(answer["grad_a"]["checked"]["diagnoses"][0]["id"], "conjugate")

    def test_does_not_write_one_over_the_other(self):
        self.cli(*self.command, "--out-a", "d.npy", "--out-b", "./d.npy", code=2)

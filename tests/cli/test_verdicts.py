"""Outputs that are hard to judge: faults as small as rounding, and right ones that look wrong."""

import numpy as np
import verdict_corpus
from harness import NEEDS_PYTORCH, SANITIZED, ProgramTest
from simulated import as_stored, flushed, on_unit, rounded


class VerdictsTest(ProgramTest):
    def judge(self, a, b, out, *options, types=("f32",) * 3, addend=None):
        tensors = [
            x if isinstance(x, str) else as_stored(rounded(x, name), name)
            for x, name in zip((a, b, out), types, strict=True)
        ]
        return self.answer(verdict_corpus.Case("", tensors, options=list(options), addend=addend))

    def answer(self, case):
        return self.cli(*verdict_corpus.arguments(case, self.folder), code=None)

    def assert_verdict(self, answer, verdict, first=None, words=""):
        ids = [one["id"] for one in answer["diagnoses"][:1]]
        self.assertEqual((answer["verdict"], ids), (verdict, [first] if first else []), answer)
        self.assertIn(words, (answer["diagnoses"][0] if first else answer)["message"])

    def pair(self, m, k, n, name, draw=None):
        draw = draw or self.random.standard_normal
        return rounded(draw((m, k)), name), rounded(draw((k, n)), name)

    def judges_all(self, families):
        for family in families:
            for seed in range(3 if SANITIZED else 10):
                case = verdict_corpus.make(family, seed)
                with self.subTest(case.label, family=family.__name__, seed=seed):
                    answer = self.answer(case)
                    self.assertEqual(verdict_corpus.outcome(case, answer), "right", answer)

    def test_right_outputs(self):
        self.judges_all(verdict_corpus.RIGHT)

    def test_one_element_is_not_taken_for_a_lost_term(self):
        case = verdict_corpus.make(verdict_corpus.three_tf32_products, 10249)
        self.assertIn("1x4096x1", case.label)
        self.assertEqual(self.answer(case)["verdict"], "imprecise")

    def test_lower_precisions(self):
        self.judges_all(verdict_corpus.LOWER)

    def test_faint_faults(self):
        self.judges_all(verdict_corpus.FAULTY)

    def test_subnormals_may_not_vanish(self):
        half = ("f16",) * 3
        a, b = np.full((3, 20000), 2.0**-15), rounded(self.random.random((20000, 5)), "f16")
        answer = self.judge(a, b, np.zeros((3, 5)), types=half)
        self.assert_verdict(answer, "fail", "unwritten")
        self.assertIn("subnormal", answer["diagnoses"][1]["message"])
        a, b = (rounded(x / 400, "f16") for x in self.pair(20, 48, 21, "f32"))
        self.assert_verdict(self.judge(a, b, a @ b, types=half), "pass")
        self.assert_verdict(
            self.judge(a, b, flushed(rounded(a @ b, "f16"), "f16"), types=half),
            "imprecise",
            "rounding",
        )
        self.assert_verdict(
            self.judge(a, b, a @ b * (np.arange(21) < 16), types=half), "fail", "unwritten"
        )

    def test_a_mask_hides_nothing(self):
        a, b = self.pair(7, 24, 7, "f32")
        masked = np.triu(np.ones((7, 7), bool), 1)
        for lowest in (float(np.finfo("f4").min), -1e9):
            c = np.where(masked, lowest, 0)
            for addend in (c.astype("f4"), verdict_corpus.text(c, "%.4e")):
                self.assert_verdict(self.judge(a, b, a @ b + c, addend=addend), "pass")
                wrong = [np.where(masked, value, a @ b) for value in (np.nan, np.inf)]
                for out in (*wrong, c, a[:, :-1] @ b[:-1] + c):
                    self.assertEqual(self.judge(a, b, out, addend=addend)["verdict"], "fail")
        out = np.where(masked, -np.inf, a @ b)
        lowest = np.where(masked, np.finfo("f4").min, 0).astype("f4")
        self.assertEqual(self.judge(a, b, out, addend=lowest)["verdict"], "fail")

    def test_printed_operands_hide_no_fault(self):
        a, b = self.pair(12, 4096, 12, "f32")
        coarse = verdict_corpus.text(a, "%.1f")
        self.assert_verdict(self.judge(coarse, b, a @ b), "pass", words="not printed")
        self.assertEqual(self.judge(coarse, b, (a @ b)[::-1])["verdict"], "fail")
        a[3, 7] = b[9, 2] = 5000
        answer = self.judge(verdict_corpus.text(a, "%g"), b, a[:, 2:] @ b[2:])
        self.assert_verdict(answer, "fail", "k-tail", "last 4,094")

    def test_a_gradient_may_be_printed(self):
        a, b = self.pair(6, 9, 5, "f32")
        dout = self.normal((6, 5), "f4")
        files = [
            self.save(f"{name}.npy", x.astype("f4"))
            for name, x in zip("abg", (a, b, dout), strict=True)
        ]
        for error, code in [(0, 0), (1e-3, 1)]:
            np.savetxt(self.folder / "da.csv", dout @ b.T + error * np.eye(6, 9), "%.4f", ",")
            self.cli("grad", *files, "--check-a", "da.csv", code=code)
        self.save("db.npy", (a[:4].T @ dout[:4]).astype("f4"))
        answer = self.cli("grad", *files, "--check-b", "db.npy", code=1)["grad_b"]["checked"]
        self.assert_verdict(answer, "fail", "k-tail", "first 4 of 6")

    def test_the_stored_type_is_the_type(self):
        a, b = self.pair(9, 70, 8, "bf16")
        out = rounded(a @ b, "bf16")
        self.assert_verdict(self.judge(a, b, out), "pass", words="bfloat16 values saved as float32")
        self.assert_verdict(
            self.judge(a, b, out, "--dtype", "f32"), "imprecise", "narrow-accumulator"
        )
        mixed = ("bf16", "bf16", "f32")
        self.assert_verdict(
            self.judge(a, b, out, types=mixed), "imprecise", "narrow-accumulator", "--dtype bf16"
        )
        self.assert_verdict(self.judge(a, b, out, "--dtype", "bf16", types=mixed), "pass")
        # Whole numbers and short fractions fit bfloat16 by chance.
        a, b = (np.rint(x * 40) / 64 for x in (a, b))
        self.assertEqual(self.judge(a, b, rounded(a @ b, "bf16"))["verdict"], "imprecise")

    def test_sums_that_cannot_round_must_be_exact(self):
        a, b = np.full((4, 20016), 0.5), np.full((20016, 4), 0.125)
        answer = self.judge(a, b, a[:, 3:] @ b[3:], types=("f16", "f16", "f32"))
        self.assert_verdict(answer, "fail", "k-tail", "first 20,013")

    def test_says_how_large_a_fault_could_hide(self):
        a, b = np.full((2, 9001), rounded(0.1, "f16")), np.full((9001, 2), rounded(0.3, "f16"))
        answer = self.judge(a, b, a[:, 1:] @ b[1:], types=("f16", "f16", "f32"))
        self.assert_verdict(answer, "pass")
        # The tolerance is K·2⁻²⁴ + 16·√K·2⁻²⁴ of the sum, which is 5.7 of its 9,001 terms.
        self.assertIn("6 average terms", answer["blind_spots"][0])

    def test_tensor_cores_on_long_sums(self):
        a, b = self.pair(5, 12000, 6, "f16", self.random.random)
        # Terms just short of the sum's last place lose the most.
        absorbed = np.where(np.arange(12000) == 0, 1, 2.0**-13 * 0.98) * np.ones((5, 1))
        for x, y in [
            (a, b),
            (
                rounded(absorbed, "f16"),
                np.where(np.arange(12000)[:, None] == 0, 1, 2.0**-10) * np.ones(6),
            ),
        ]:
            for unit in ("v100", "h100"):
                answer = self.judge(x, y, on_unit(x, y, unit, "f16"), types=("f16", "f16", "f32"))
                self.assert_verdict(answer, "pass")

    def test_says_nothing_vacuous(self):
        a, b = self.pair(8, 50, 9, "f32")
        single = (a.astype("f4") @ b.astype("f4")).astype("f8")
        answer = self.judge(a, b, single, types=("f64",) * 3)
        self.assert_verdict(answer, "imprecise", "narrow-accumulator", "sums kept in float32")
        a, b = self.normal((3, 8, 50), "f8"), self.normal((3, 50, 9), "f8")
        for size in (1e-5, 1e-4, 1):
            noisy = rounded(a, "f32") @ rounded(b, "f32") + size * self.normal((3, 8, 9), "f8")
            self.assertEqual(self.judge(a, b, noisy)["diagnoses"], [])

    def test_names_an_activation(self):
        a, b = self.pair(9, 20, 11, "f32")
        x = a @ b
        for name, out in [("ReLU", np.maximum(x, 0)), ("SiLU", x / (1 + np.exp(-x)))]:
            answer = self.judge(a, b, out)
            self.assert_verdict(answer, "fail", "activation", name)
            self.assertEqual(len(answer["diagnoses"]), 1)

    @NEEDS_PYTORCH
    def test_pytorch_epilogues(self):
        import torch

        ways = [
            (1, 1, lambda a, b, c: a @ b + c),
            (1, 1, lambda a, b, c: torch.nn.functional.linear(a, b.T.contiguous(), c)),
            (0.3, 1.7, lambda a, b, c: torch.addmm(c, a, b, alpha=0.3, beta=1.7)),
            (0.3, 1.7, lambda a, b, c: 0.3 * (a @ b) + 1.7 * c),
            (80**-0.5, 1, lambda a, b, c: a @ b / 80**0.5 + c),
            (80**-0.5, 0, lambda a, b, c: (a * 80**-0.5) @ b),
            (80**-0.5, 0, lambda a, b, c: (a / 80**0.25) @ (b / 80**0.25)),
        ]
        for name, dtype in [("f16", torch.float16), ("bf16", torch.bfloat16)]:
            for k in (80, 1500):
                a, b = self.pair(40, k, 50, name)
                c = rounded(self.normal(50, "f8"), name)
                for number, (alpha, beta, way) in enumerate(ways):
                    out = way(*(torch.from_numpy(x).to(dtype) for x in (a, b, c))).double().numpy()
                    options = ("--alpha", alpha, "--beta", beta)
                    with self.subTest(name, k=k, way=number):
                        answer = self.judge(
                            a, b, out, *options, types=(name,) * 3, addend=as_stored(c, name)
                        )
                        self.assert_verdict(answer, "pass")

"""Gives A, B, C and Out their own types, with NumPy as the judge."""

import itertools
import json
import sys

import numpy as np
from harness import ProgramTest

FIELDS = ("dtype", "dtype_a", "dtype_b", "dtype_c", "out_dtype")
NUMPY = {"f16": "f2", "f32": "f4", "f64": "f8"}


class TypesTest(ProgramTest):
    def types(self, *arguments):
        answer = self.cli("shape", *arguments)
        return " ".join(answer[field] for field in FIELDS)

    def test_defaults(self):
        half, single = (self.save(f"{t}.npy", np.ones((2, 2), t)) for t in ("f2", "f4"))
        for arguments, expected in (
            ((half, single), "f32 f16 f32 f32 f32"),
            ((half, half, f"--addend={single}"), "f32 f16 f16 f32 f32"),
            ((half, half, f"--addend={single}", "--out-dtype=f32"), "f16 f16 f16 f32 f32"),
            ((half, single, "--dtype=bf16"), "bf16 bf16 bf16 bf16 bf16"),
            ((half, single, "--dtype-b=f16"), "f16 f16 f16 f16 f16"),
            (("2", "2", "--dtype-a=bf16"), "bf16 bf16 bf16 bf16 bf16"),
            (("2", "2", "--dtype=f16", "--dtype-b=bf16"), "f32 f16 bf16 f32 f32"),
            (("2", "2", "--addend=()", "--dtype-c=f16"), "f32 f32 f32 f16 f32"),
            (("2", "2", "--addend=()", "--dtype=f16", "--dtype-c=f64"), "f64 f16 f16 f64 f64"),
            ((half, "c64[2]"), "c64 c64 c64 c64 c64"),
        ):
            with self.subTest(arguments):
                self.assertEqual(self.types(*arguments), expected)
        self.assertEqual(self.cli("shape", half, single, "--out-dtype=f64")["bytes"], 8 + 16 + 32)

    def test_every_back_end_rounds_each_tensor_once(self):
        """Whole numbers with exact sums, of which float16 holds neither A nor Out."""
        a = self.random.integers(2000, 4000, (3, 5, 9)).astype("f8")
        b = self.random.integers(-2, 3, (9, 4)).astype("f8")
        c = self.random.integers(2000, 4000, 4).astype("f8")
        addend = f"--addend={self.save('c.npy', c)}"
        for i, types in enumerate(itertools.product(NUMPY, repeat=3)):
            of_a, of_c, of_out = types
            x, y = (v.astype(NUMPY[t]).astype("f8") for v, t in ((a, of_a), (c, of_c)))
            expected = (x @ b + y).astype(NUMPY[of_out])
            options = f"--dtype-a={of_a} --dtype-b=f16 --dtype-c={of_c} --out-dtype={of_out}"
            for backend in ("cpu", "eigen", "naive"):
                with self.subTest(options, backend=backend):
                    out = self.product(a, b, addend, *options.split(), f"--backend={backend}")
                    np.testing.assert_array_equal(out, expected, strict=True)
            if i % 4 == 1:
                code = self.cli("code", "a.npy", "b.npy", addend, *options.split())["code"]
                main = code.replace("print(matmul(a, b, c))", "np.save('o.npy', matmul(a, b, c))")
                self.start(sys.executable, "-c", main)
                np.testing.assert_array_equal(np.load(self.folder / "o.npy"), expected, strict=True)

    def test_check_judges_by_the_stated_type_of_out(self):
        a, b = self.normal((8, 50), "f4"), self.normal((50, 6), "f4")
        rounded = (a @ b).astype("f2").astype("f4")
        files = (self.save("a.npy", a), self.save("b.npy", b), self.save("out.npy", rounded))
        self.assertNotEqual(self.cli("check", *files, code=1)["verdict"], "pass")
        self.assertEqual(self.cli("check", *files, "--out-dtype=f16")["verdict"], "pass")
        np.savetxt(self.folder / "out.csv", rounded, delimiter=",")
        self.cli("check", *files[:2], "out.csv", "--out-dtype=f16")

    def test_gradients_start_from_the_rounded_operands(self):
        a, b, dout = (self.normal(shape, "f4") for shape in ((4, 5), (5, 3), (4, 3)))
        files = (self.save("a.npy", a), self.save("b.npy", b), self.save("dout.npy", dout))
        self.cli("grad", *files, "--dtype-a=f16", "--repeat=1", "--out-b=db.npy")
        expected = a.astype("f2").astype("f8").T @ dout
        np.testing.assert_allclose(np.load(self.folder / "db.npy"), expected, atol=2e-6)

    def test_a_document_keeps_them(self):
        options = ("--dtype-a=f16", "--dtype-b=bf16", "--out-dtype=f16", "--repeat=1")
        answer = self.cli("run", "3,4", "4,5", *options, "--save=work.matlens")
        self.assertIn("not timed", answer["runs"][0]["route"])
        self.assertIn("--dtype-a f16 --dtype-b bf16 --out-dtype f16", answer["command"])
        saved = json.loads((self.folder / "work.matlens").read_text())
        self.assertEqual([saved[field] for field in FIELDS], ["f32", "f16", "bf16", "f32", "f16"])

    def test_refusals(self):
        complex_file = self.save("z.npy", np.ones(2, "c8"))
        mixed = ("2,2", "2,2", "--dtype-a=f16", "--dtype-b=f32")
        for arguments, field, words in (
            (("run", "2", "2", "--dtype-b=f7"), "dtype-b", "not a type"),
            (("run", complex_file, "2", "--dtype-a=f32"), "dtype-a", "no imaginary part"),
            (("run", complex_file, "2", "--dtype-b=f32"), "dtype-b", "only complex"),
            (("run", complex_file, "2", "--out-dtype=f64"), "out-dtype", "only complex"),
            (("run", *mixed, "--dialect=torch"), "dtype", "does not mix types"),
            (("sweep", *mixed), None, "one type for all"),
        ):
            with self.subTest(arguments):
                error = self.cli(*arguments, code=2)["error"]
                self.assertEqual(error["field"], field)
                self.assertIn(words, error["message"])
        fixes = self.cli("shape", *mixed, "--dialect=torch", code=2)["error"]["fixes"]
        self.assertIn("Cast to float32", fixes[0])
        self.assertNotIn("--dtype-a", fixes[0])

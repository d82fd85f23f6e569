"""`check` on outputs that NumPy computes, rightly and with the faults that real kernels have."""

import importlib.util
import unittest

import numpy as np
from harness import SANITIZED, ProgramTest

TYPES = {"f32": "f4", "f64": "f8", "f16": "f2", "bf16": "f4", "c64": "c8", "c128": "c16"}


def stored(array, name):
    """Rounded to a type. NumPy has no bfloat16, so that is held in float32, as people save it."""
    array = np.ascontiguousarray(array, TYPES[name])
    if name != "bf16":
        return array
    bits = array.view("u4")
    return ((bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000).view("f4")


def wide(array):
    return array.astype("f4") if array.dtype == "f2" else array


def turned(array):
    return array.swapaxes(-1, -2)


def split(array, heads):
    return array.reshape(*array.shape[:-1], heads, -1).swapaxes(-2, -3)


def joined(array):
    return array.swapaxes(-2, -3).reshape(*array.shape[:-3], array.shape[-2], -1)


def spoiled(array, where, value):
    array[where] = value(array[where]) if callable(value) else value
    return array


def faults(random, k):
    """Rows of: the id, the shapes, the options, and the faulty kernel."""
    m, n = (int(size) for size in random.choice([9, 13, 18, 21, 35], 2, replace=False))
    plain = ((3, m, k), (3, k, n))
    scores = ((2, m, 4 * k), (2, n, 4 * k), "--heads", 4, "--transpose-b")
    grouped = ((2, m, 4 * k), (2, n, 2 * k), "--heads", 4, "--kv-heads", 2, "--transpose-b")

    def noise(part):
        return random.standard_normal(part.shape) * part.std() + part.mean()

    def scattered(a, b):
        out = a @ b
        places = tuple(random.integers(size - 1, size=3) for size in out.shape)
        return spoiled(out, places, lambda part: part + 2 * abs(out).max())

    def paired(order):
        return lambda a, b: joined(split(a, 4) @ turned(split(b, 2))[:, order])

    yield "k-tail", plain, lambda a, b: a[..., : k // 8 * 8] @ b[:, : k // 8 * 8]
    yield "k-tail", plain, lambda a, b: a[..., : k // 2] @ b[:, : k // 2]
    yield "strides", plain, lambda a, b: a @ turned(b.reshape(3, n, k))
    yield "strides", plain, lambda a, b: a.T.reshape(a.shape) @ b.T.reshape(b.shape)
    yield "strides", plain, lambda a, b: turned(a @ b).reshape(3, m, n)
    yield "strides", ((m, k), (n, k), "--transpose-b"), lambda a, b: a @ b.reshape(k, n)
    yield "transpose", ((2, m, k), (2, k, m)), lambda a, b: turned(a @ b)
    if k < 100:
        yield "transpose", ((k, k), (k, n)), lambda a, b: a.T @ b
        yield "transpose", ((m, k), (k, k), "--transpose-b"), lambda a, b: a @ b
        yield "transpose", ((k, k), (k, k)), lambda a, b: b @ a
    yield "batch-pairing", plain, lambda a, b: a @ b[0]
    yield "batch-pairing", plain, lambda a, b: a @ b[[0, 1, 0]]
    yield "batch-pairing", plain, lambda a, b: (a @ b)[::-1]
    crossed = ((3, 1, m, k), (1, 2, k, n))
    wrapped = np.arange(6).reshape(3, 2) % 3
    yield "batch-pairing", crossed, lambda a, b: a[wrapped, 0] @ b
    yield "head-split", scores, lambda a, b: joined(a.reshape(2, 4, m, k) @ turned(split(b, 4)))
    yield "head-split", scores, lambda a, b: (split(a, 4) @ turned(split(b, 4))).reshape(2, m, -1)
    yield "kv-heads", grouped, paired([0, 1, 0, 1])
    yield "kv-heads", grouped, paired([1, 1, 0, 0])
    yield "unwritten", plain, lambda a, b: spoiled(a @ b, np.s_[..., n // 8 * 8 :], 0)
    yield "unwritten", plain, lambda a, b: spoiled(a @ b, 2, np.nan)
    yield "unwritten", plain, lambda a, b: spoiled(a @ b, np.s_[:, m // 8 * 8 :], -1234)
    yield "edge-tile", plain, lambda a, b: spoiled(a @ b, np.s_[..., n // 8 * 8 :], noise)
    yield "edge-tile", plain, lambda a, b: spoiled(a @ b, np.s_[:, m // 8 * 8 :], noise)
    yield "offset", plain, lambda a, b: (out := a @ b) + abs(out).mean()
    yield None, plain, lambda a, b: (out := a @ b) + noise(out) / 2
    yield "terms", plain, lambda a, b: a @ b - a[..., 5:8] @ b[:, 5:8]
    yield "terms", plain, lambda a, b: a @ b + a[..., :8] @ b[:, :8]
    yield "scale", plain, lambda a, b: a @ b / k**0.5
    yield "scale", (*plain, "--alpha", 0.125), lambda a, b: a @ b
    yield "isolated", plain, scattered


class CheckTest(ProgramTest):
    def check(self, a, b, out, *options, code=1):
        files = [self.save(f"{name}.npy", x) for name, x in zip("abo", (a, b, out), strict=True)]
        return self.cli("check", *files, *options, code=code)

    def assert_names(self, wanted, answer, evidence=""):
        self.assertEqual([one["id"] for one in answer["diagnoses"][:1]], [wanted], answer)
        self.assertIn(evidence, answer["diagnoses"][0]["message"])

    def operand(self, shape, name, kind="normal"):
        values = self.normal(shape, "c16" if name[0] == "c" else "f8")
        if kind == "heavy-tailed":
            values /= np.maximum(self.random.random(shape), 0.05)
        return stored(self.random.random(shape) if kind == "same-sign" else values, name)

    def test_names_faults_in_every_type(self):
        outputs, misnamed = 0, []
        for name in list(TYPES)[:: 3 if SANITIZED else 1]:
            for k, kind in [(19, "normal"), (43, "same-sign"), (259, "heavy-tailed")]:
                for wanted, (shape_a, shape_b, *options), kernel in faults(self.random, k):
                    a, b = self.operand(shape_a, name, kind), self.operand(shape_b, name, kind)
                    answer = self.check(a, b, stored(kernel(wide(a), wide(b)), name), *options)
                    self.assertEqual(answer["verdict"], "fail", (name, k, wanted, answer))
                    outputs += 1
                    if (ids := [one["id"] for one in answer["diagnoses"]])[:1] != (
                        [wanted] if wanted else []
                    ):
                        misnamed.append((name, k, wanted, ids))
        print(f"{outputs - len(misnamed)} of {outputs} faults named first; not: {misnamed}")
        self.assertEqual(misnamed, [])

    def passes_all(self, multiply):
        for name in TYPES:
            for k in (1, 64, 259, 4100, 65536):
                for kind in ("normal", "same-sign", "heavy-tailed", "constant"):
                    a, b = self.operand((6, k), name, kind), self.operand((k, 7), name, kind)
                    if kind == "constant":
                        a[:], b[:] = a.flat[0], b.flat[0]
                    with np.errstate(over="ignore"):
                        self.check(a, b, multiply(a, b, name), "--dtype", name, code=0)

    def test_passes_numpy(self):
        self.passes_all(lambda a, b, name: stored(a @ b, name))

    @unittest.skipUnless(importlib.util.find_spec("torch"), "needs PyTorch")
    def test_passes_pytorch(self):
        import torch

        def multiply(a, b, name):
            a, b = torch.from_numpy(a), torch.from_numpy(b)
            return ((a.bfloat16() @ b.bfloat16()).float() if name == "bf16" else a @ b).numpy()

        self.passes_all(multiply)

    def test_gives_the_evidence(self):
        a, b = self.operand((3, 5, 259), "f32"), self.operand((3, 259, 7), "f32")
        answer = self.check(a, b, a[..., :256] @ b[:, :256])
        self.assert_names("k-tail", answer, "first 256 of 259 terms")
        answer = self.check(a, b, a @ b[[0, 1, 0]])
        self.assert_names("batch-pairing", answer, "Item 2 used B's item 0")
        self.assertEqual(answer["region"], [[2, 3], [0, 5], [0, 7]])
        answer = self.check(a, b, spoiled(a @ b, np.s_[1, 1:3], lambda part: part[:, ::-1]))
        self.assertEqual(answer["diagnoses"], [])
        self.assertIn("Out[1, 1:3, :]", answer["message"])

    def test_takes_outputs_of_other_types(self):
        a, b = self.operand((9, 70), "f16"), self.operand((70, 8), "f16")
        out = wide(a) @ wide(b)
        self.check(a, b, out, code=0)
        self.check(a, b, spoiled(out.copy(), (3, 3), lambda x: x + 1e-3))
        answer = self.check(a, b, wide(out.astype("f2")), "--dtype", "f16", code=0)
        self.assertIn("saved as", answer["message"])
        a, b = self.operand((9, 70), "f32"), self.operand((70, 8), "f32")
        self.check(a, b, (a @ b).astype("f8"), code=0)
        self.assertEqual(self.check(a, b, stored(a @ b, "bf16"))["verdict"], "imprecise")
        autocast = stored(stored(a, "bf16") @ stored(b, "bf16"), "bf16")
        self.assert_names("narrow-inputs", self.check(a, b, autocast), "bfloat16")
        self.check(a, b, autocast, "--arithmetic", "bf16-inputs", code=0)
        whole = np.ones((2, 2), "c8") * 1j
        self.check(whole, whole.imag, np.zeros((2, 2), "f4"))

    def test_allows_for_printed_digits_and_no_more(self):
        a, b = self.operand((2, 3, 5), "f32"), self.operand((5, 4), "f32")
        for error, code in [(0, 0), (2e-3, 1)]:
            rows = spoiled(a @ b, (1, 1, 1), lambda x, e=error: x + e).reshape(6, 4)
            np.savetxt(self.folder / "out.csv", rows, "%.4f", ",")
            self.cli("check", self.save("a.npy", a), self.save("b.npy", b), "out.csv", code=code)
        printed = [np.array_repr(x, precision=4) for x in (a[0], b, a[0] @ b)]
        self.assertIn("printed", self.cli("check", *printed)["message"])

    def test_says_what_a_wrong_shape_looks_like(self):
        a, b = self.operand((2, 3, 8), "f32"), self.operand((8, 5), "f32")
        self.assert_names("transpose", self.check(a, b, turned(a @ b)))
        self.assert_names("shape", self.check(a, b, (a @ b).reshape(6, 5)), "values are right")
        self.assert_names("shape", self.check(a, b, np.zeros((2, 4, 8), "f4")), "padded")
        heads = split(a, 2) @ b.reshape(2, 4, 5)
        self.assert_names("head-split", self.check(a, b, heads, "--heads", 2))

    def test_warns_of_what_the_data_cannot_show(self):
        ones = np.ones((16, 16), "f4")
        spots = " ".join(self.check(ones, ones, ones * 16, code=0)["blind_spots"])
        for part in ("transpose", "TF32", "single batch item", "square", "remainders"):
            self.assertIn(part, spots)
        a, b = self.operand((3, 5, 19), "f32"), self.operand((3, 19, 7), "f32")
        self.assertEqual(self.check(a, b, a @ b, code=0)["blind_spots"], [])

    def test_shows_what_lower_precisions_cost(self):
        answer = self.cli("precision", "4,4096", "4096,4", "--dtype", "f16", "--fill", "ones")
        errors = {one["name"]: one["here"]["relative"] for one in answer["what_ifs"]}
        wanted = {"float32 sums, as asked": 0, "float16 sums": 0.5, "bfloat16 sums": 15 / 16}
        self.assertEqual(errors, wanted)

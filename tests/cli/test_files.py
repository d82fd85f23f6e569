"""Tensors in every format, as NumPy, spreadsheets and people write them."""

import importlib.util
import json
import pickle
import struct
import sys
import unittest
import zipfile
from typing import Any

import numpy as np
from harness import ProgramTest

MATRIX = np.array([[1.5, -2, 1234.25], [0.125, 5, 6]], "f4")


def safetensors(header: dict[str, Any], data: bytes = b"") -> bytes:
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


def entry(dtype: str, shape: tuple[int, ...], start: int, end: int) -> dict[str, Any]:
    return {"dtype": dtype, "shape": shape, "data_offsets": [start, end]}


class FilesTest(ProgramTest):
    def write(self, name: str, contents: str | bytes) -> str:
        data = contents.encode() if isinstance(contents, str) else contents
        (self.folder / name).write_bytes(data)
        return name

    def assert_reads(self, operand: str, expected: Any) -> None:
        """Multiplies by the identity, which changes nothing."""
        size = expected.shape[-1]
        options = ("--fill", "identity", "--repeat", 1, "--no-verify", "--out", "read.npy")
        self.cli("run", operand, f"{size},{size}", *options)
        actual = np.load(self.folder / "read.npy")
        self.assertEqual((actual.shape, actual.dtype), (expected.shape, expected.dtype))
        np.testing.assert_array_equal(actual, expected)

    def assert_refuses(self, operand: str, cause: str) -> None:
        self.assertIn(cause, self.cli("run", operand, "3", code=2)["error"]["message"])

    def test_reads_archives(self) -> None:
        large = self.normal((70, 5, 61), "f8")
        for save in (np.savez, np.savez_compressed):
            save(self.folder / "d.npz", q=MATRIX, **{"layer:0/k": np.asfortranarray(large)})
            self.assert_reads("d.npz:q", MATRIX)
            self.assert_reads("d.npz:layer:0/k", large)
            self.assert_refuses("d.npz", "q [2, 3], layer:0/k [70, 5, 61]")
            self.assert_refuses("d.npz:v", "no tensor named 'v'")
            save(self.folder / "one.npz", MATRIX.astype(">f2"))
            self.assert_reads("one.npz", MATRIX.astype("f2"))

    def test_reads_zip64(self) -> None:
        self.addCleanup(setattr, zipfile, "ZIP64_LIMIT", zipfile.ZIP64_LIMIT)
        zipfile.ZIP64_LIMIT = 10
        np.savez(self.folder / "d.npz", first=MATRIX, second=2 * MATRIX)
        self.assertIn(b"PK\6\6", (self.folder / "d.npz").read_bytes())
        self.assert_reads("d.npz:second", 2 * MATRIX)

    def test_notices_a_damaged_archive(self) -> None:
        np.savez(self.folder / "d.npz", a=MATRIX)
        whole = (self.folder / "d.npz").read_bytes()
        self.assert_refuses(self.write("cut.npz", whole[:-30]), "cut short")
        flipped = whole.replace(MATRIX.tobytes(), (-MATRIX).tobytes())
        self.assert_refuses(self.write("flipped.npz", flipped), "damaged")

    def test_reads_one_tensor_of_a_huge_file(self) -> None:
        gap = 2**36
        header = {
            "__metadata__": {"format": "pt"},
            "huge": entry("U8", (gap,), 0, gap),
            "w": entry("F32", (2, 3), gap, gap + 24),
        }
        with (self.folder / "m.safetensors").open("wb") as file:
            file.write(safetensors(header))
            file.seek(gap, 1)
            file.write(MATRIX.tobytes())
        self.assert_reads("m.safetensors:w", MATRIX)

    def test_reads_narrow_floats(self) -> None:
        high = (np.array([[1.5, -2, 2**100]], "f4").view("u4") >> 16).astype("u2")
        self.assert_reads(self.save("b.npy", high.view("V2")), np.array([[1.5, -2, 2**100]], "f4"))
        for dtype, data, values in (
            ("F8_E4M3", [0x01, 0xB8, 0x7E], [2**-9, -1, 448]),
            ("F8_E5M2", [0x01, 0xBC, 0x7B], [2**-16, -1, 57344]),
        ):
            self.write("m.safetensors", safetensors({"w": entry(dtype, (1, 3), 0, 3)}, bytes(data)))
            self.assert_reads("m.safetensors", np.array([values], "f4"))

    def test_reads_raw_bytes(self) -> None:
        self.write("a.bin", MATRIX.tobytes())
        self.assert_reads("a.bin:f32:2,3", MATRIX)
        self.assert_reads("a.bin:3x2:float32", MATRIX.reshape(3, 2))
        self.assert_reads("a.bin:int32:2,3", MATRIX.view("i4").astype("f8"))
        self.assert_refuses("a.bin:f16:2,3", "needs 12 bytes, but it holds 24")
        self.assert_refuses("a.bin", "a.bin:f32:8,128")

    def test_refuses_headers_that_lie(self) -> None:
        for contents, cause in (
            (safetensors({"w": entry("F32", (2**20, 3), 0, 12 * 2**20)}), "cut short"),
            (safetensors({"w": entry("F32", (2, 3), 0, 4)}, bytes(24)), "the header gives it 4"),
            (safetensors({"w": entry("F32", (2**50, 2**50), 0, 0)}), "limit"),
            (safetensors({"w": entry("F4", (3,), 0, 2)}, bytes(2)), "'F4' is not supported"),
            (struct.pack("<Q", 2**60) + b"{}", "claims to be"),
            (struct.pack("<Q", 1000) + b"{}", "ends inside its header"),
            (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ):
            with self.subTest(cause):
                self.assert_refuses(self.write("m.safetensors", contents), cause)

    def test_tells_how_to_convert_a_pickle(self) -> None:
        with zipfile.ZipFile(self.folder / "m.pt", "w") as archive:
            archive.writestr("m/data.pkl", pickle.dumps([1]))
        self.assert_refuses("m.pt", "torch.load('m.pt'")
        self.convert(self.write("it's.pkl", pickle.dumps(MATRIX)))
        self.assert_reads("it's.pkl.npy", MATRIX)
        self.convert(self.write("n.pkl", pickle.dumps({"step": 3, "x": (-MATRIX, {1: MATRIX})})))
        self.assert_reads("n.pkl.npz:x.1.1", MATRIX)

    def convert(self, name: str, setup: str = "") -> None:
        line = self.cli("shape", name, 3, code=2)["error"]["message"].split("Python: ")[1]
        self.start(sys.executable, "-c", setup + line)

    def test_the_conversion_finds_nested_tensors(self) -> None:
        """On a stand-in for PyTorch, whose tensors are arrays."""
        setup = """
import pickle, sys, numpy
class Tensor(numpy.ndarray):
    detach = to_dense = contiguous = clone = lambda self: self
w = numpy.ones((2, 3), "f4").view(Tensor)
load = lambda *_, **__: {"epoch": 3, "model": {"w": w}, "pair": (w, [None, 2 * w])}
save_file = lambda tensors, path: numpy.savez(open(path, "wb"), **tensors)
torch = sys.modules["torch"] = sys.modules["__main__"]
sys.modules["safetensors"] = sys.modules["safetensors.torch"] = torch
"""
        self.convert(self.write("m.pt", pickle.dumps(0)), setup)
        self.assert_refuses("m.pt.safetensors", "model.w [2, 3], pair.0 [2, 3], pair.1.1 [2, 3]")

    @unittest.skipUnless(importlib.util.find_spec("safetensors"), "needs PyTorch and safetensors")
    def test_the_conversion_works_in_pytorch(self) -> None:
        import torch

        w = torch.nn.Parameter(torch.from_numpy(MATRIX.T.copy()).T)
        for saved, name in (
            (w, "x"),
            ((w, w[0], 0.5), "0"),
            (
                {"epoch": 3, "model": {"a": w, "tied": w}, "state": {0: [w.to_sparse()]}},
                "state.0.0",
            ),
        ):
            torch.save(saved, self.folder / "m.pt")
            self.convert("m.pt")
            self.assert_reads(f"m.pt.safetensors:{name}", MATRIX)

    def test_reads_tables_as_they_are_saved(self) -> None:
        for text in (
            "1.5,-2,1234.25\n0.125,5,6",
            "\ufeffWeights of layer 2\r\n\r\na,b,c\r\n1.5,-2,1234.25\r\n,,\r\n0.125,5,6\r\n",
            "a,b,c,state\n1.5,-2,1234.25,checked\n0.125,5,6,\n",
            ",10,20,30\nx,1.5,-2,1234.25\ny,0.125,5,6\n",
            "sep=;\n1,5;-2;1.234,25;\n0,125;5;6;\nSource: a test;;;\n",
            '1.5,\u22122,"1,234.25"\r0.125,5,6\r',
            '"1,5","-2","1 234,25"\n"0,125","5","6"\n',
            "\tx\ty\tz\nfirst\t1.5\t-2\t1234.25\nsecond\t.125\t5.\t+6\n".encode("utf-16"),
            ",0,1,2\n0,1.5,-2.0,1234.25\n1,0.125,5.0,6.0\n",
            ",a,b,c\n0,1.5,-2.0,1234.25\n1,0.125,5.0,6.0\n",
            "# a comment, 1, 2\n  1.5e0   -2\t1.23425E+03\n1.25e-1 5 6\n",
            "\n,1.5, -2, 1234.25\n,0.125, 5, 6\n",
            "[[1.5, -2, 1234.25],\n [0.125, 5, 6]]\n",
            "Weights\n,0,1,2\n0,1.5,-2.0,1234.25\n1,0.125,5.0,6.0\n",
            "id,0,1,2\n7,1.5,-2.0,1234.25\n9,0.125,5.0,6.0\n",
            "Unnamed: 0,a,b,c\n0,1.5,-2.0,1234.25\n1,0.125,5.0,6.0\n",
            '"V1" "V2" "V3"\n"1" 1.5 -2 1234.25\n"2" 0.125 5 6\n',
            "Two words\n1.5 -2 1234.25\n0.125 5 6\n",
            "   Two words\n1.5 -2 1234.25\n0.125 5 6\n",
        ):
            with self.subTest(text):
                self.assert_reads(self.write("a.csv", text), MATRIX)

    def test_refuses_tables_that_could_be_misread(self) -> None:
        for text, cause in (
            ("1,2,3\n4,5\n", "line 2 has 2 cells, but line 1 has 3"),
            ("1,2,3\n4,,6\n", "line 2, column 2 is empty"),
            ("1,2,x3\n4,5,6\n", "line 1, column 3 holds 'x3'"),
            ("1,2,3\n#N/A,#N/A,#N/A\n", "'#N/A'"),
            ("1,2,3\nNA,NA,NA\n", "'NA'"),
            ("1,2,3\n4,(5),6\n", "'(5)'"),
            ("1,2,3\n4,5,6\nTotal,7,9\n", "'Total'"),
            ("1,234\t2\t3\n", "decimals or thousands"),
            ("1,5;2.5;3\n", "mixes decimal points"),
            ("0,1,2\n1.5,2.0,3.0\n", "header=False"),
            ("0,1,2\n4,5,6\n7,8,9\n", "line 1 counts from 0"),
            ("Title\n\n0\t1\t2\n4\t5\t6\n", "line 3 counts from 0"),
            ("name,0,1,2\nx,4,5,6\n", "line 1 counts from 0"),
            ("0\n1.5\n2.5\n", "# shape [3x1]"),
            ("0,7,5\n1,3,3\n2,9,4\n", "column 1 counts from 0"),
            ("0,1.5,2.0\n1,3.0,4.0\n", "column 1 counts from 0"),
            ("# shape [1x3]\n0,1,2\n4,5,6\n", "line 2 counts from 0"),
            ("1;20\n4.000;5\n", "the point in '4.000' could mark decimals or thousands"),
            ("1.250;2.125\n", "the point in '1.250'"),
            ("1\t20\n-4.125\t5\n", "the point in '-4.125'"),
            ("20\n4.000\n", "the point in '4.000'"),
            ("1,250;4.000\n", "decimals or thousands"),
            ("     0  ...    9\n0  1.5  ...  2.5\n\n[1 rows x 10 columns]\n", "to_string"),
            ("     a  \\\n0  1.5\n\n     b    c\n0  2.5  1.0\n", "to_string"),
            ("a,b,c\n", "no numbers"),
        ):
            with self.subTest(text):
                self.assert_refuses(self.write("a.csv", text), cause)

    def test_reads_tables_that_settle_the_doubt(self) -> None:
        for text, values in (
            ("0.0,1,2\n4,5,6\n", [[0, 1, 2], [4, 5, 6]]),
            ("a,b,c\n0,1,2\n1,5,6\n2,0,0\n", [[0, 1, 2], [1, 5, 6], [2, 0, 0]]),
            ("# shape [2x3]\r\n0,1,2\r\n4,5,6\r\n", [[0, 1, 2], [4, 5, 6]]),
            (",0,1\n0,0,1\n1,4,5\n", [[0, 1], [4, 5]]),
            ("0,1,2\n", [[0, 1, 2]]),
            ("0,5\n1,3\n", [[0, 5], [1, 3]]),
            ("1;20\n4.1250;5\n", [[1, 20], [4.125, 5]]),
            ("1;20\n4.000;0,5\n", [[1, 20], [4000, 0.5]]),
            ("1.000.000;4.000\n", [[1e6, 4000]]),
            ("1,000,000\t4,000\n", [[1e6, 4000]]),
            ("1,20\n4.125,5\n", [[1, 20], [4.125, 5]]),
            ("1.125\t4.000\n", [[1.125, 4]]),
        ):
            with self.subTest(text):
                self.assert_reads(self.write("a.csv", text), np.array(values, "f4"))

    def test_reads_what_pandas_prints(self) -> None:
        for text in (
            "       0    1        2\n0  1.500 -2.0  1234.25\n1  0.125  5.0     6.00\n",
            "       a    b        c\n0  1.500 -2.0  1234.25\n1  0.125  5.0     6.00\n",
            "   col 1  col 2  my column\n7  1.500   -2.0    1234.25\n9  0.125    5.0       6.00\n",
            "        a    b        c\n17  1.500 -2.0  1234.25\n4   0.125  5.0     6.00\n",
            "       0    1        2\nx  1.500 -2.0  1234.25\ny  0.125  5.0     6.00\n",
            "        a    b        c\nid\n7   1.500 -2.0  1234.25\n9   0.125  5.0     6.00\n",
            "        0    1        2\nid\n7   1.500 -2.0  1234.25\n9   0.125  5.0     6.00\n",
        ):
            with self.subTest(text):
                self.assert_reads(self.write("a.txt", text), MATRIX)
                self.assert_reads(text.strip(), MATRIX)
        self.assert_reads("   0  1\n0  0  1\n1  2  3", np.array([[0, 1], [2, 3]], "f4"))
        for text in ("0    1.5\n1    2.0\ndtype: float64", "     0\n0  1.5\n1  2.0"):
            self.assert_reads(text, np.array([[1.5], [2]], "f4"))

    def test_digits_decide_the_type(self) -> None:
        for dtype in ("f4", "f8", "c8", "c16"):
            values = self.normal((4, 3), dtype)
            np.savetxt(self.folder / "a.txt", values)
            self.assert_reads("a.txt", values)
            self.assert_reads(str(values.tolist()), values)
        self.assert_reads("[[0.1, 0.2]]", np.array([[0.1, 0.2]], "f4"))
        self.assert_reads("[[16777217]]", np.array([[16777217]], "f8"))

    def test_reads_typed_and_printed_values(self) -> None:
        for text in (
            "[[1.5,-2,1234.25],[.125,5,6,],]",
            "{{1.5, -2, 1234.25}, {0.125, 5, 6}}",
            "[1.5 -2 1234.25; 0.125 5 6]",
            "1.5\t-2\t1234.25\n0.125\t5\t6\n",
            str(MATRIX),
            repr(MATRIX),
            "tensor([[ 1.5000, -2.0000, 1234.2500],\n [0.1250, 5.0000, 6.0000]], device='cuda:0')",
            f"tf.Tensor(\n{MATRIX}, shape=(2, 3), dtype=float32)",
            f"<tf.Tensor: shape=(2, 3), dtype=float32, numpy=\n{MATRIX!r}>",
            f"Tensor(shape=[2, 3], dtype=float32, place=Place(cpu),\n {MATRIX.tolist()})",
        ):
            with self.subTest(text):
                self.assert_reads(text, MATRIX)
        padded = np.array([[1.5 + 2j, 1 - 10.25j], [-3j, 4]], "c8")
        self.assert_reads(str(padded), padded)
        self.assert_reads("tensor([[0.1]], dtype=torch.float16)", np.array([[0.1]], "f2"))
        for text, shape in (("[8, 3]", [8]), ("array([8, 3, 1])", []), ("[0.5, 1, 2]", [])):
            self.assertEqual(self.cli("shape", text, 3)["shape"], shape)
        self.assert_refuses(repr(np.zeros((100, 100))), "leaves values out")
        self.assert_refuses("[[1, 2, 3], [4, 5]]", "differ in length")
        self.assert_refuses("[[1, 2, 3], 4]", "mixed")
        self.assert_refuses("[[1, 2, 3]", "']' is missing")

    def test_reads_lists_of_wrapped_values(self) -> None:
        def spell(form: str) -> str:
            rows = (", ".join(form.format(float(x)) for x in row) for row in MATRIX)
            return "[[" + "], [".join(rows) + "]]"

        braces = spell("{}f").replace("[", "{").replace("]", "}")
        for text in (
            spell("np.float32({})"),
            spell("tensor({}, device='cuda:0', grad_fn=<SelectBackward0>)"),
            braces,
            f"static const float a[2][3] = {braces};",
            "{ // Row 0\n {1.5F, -2.f, 1.23425e3f}, /* Row 1 */ {.125f, 5, 6}}",
            repr(list(MATRIX)),
            repr(tuple(MATRIX)),
            spell("np.float32({})").replace("[n", "(n").replace(")]", "))"),
            f"np.array({list(MATRIX)!r})",
            repr([tuple(row) for row in MATRIX.tolist()]),
            "[tensor([1.5, -2, 1234.25], place=Place(cpu)), tensor([0.125, 5, 6])]",
            str([f"<tf.Tensor: shape=(3,), numpy={row!r}>" for row in MATRIX]).replace("'", ""),
        ):
            with self.subTest(text):
                self.assert_reads(text, MATRIX)
                self.assert_reads(self.write("a.txt", text), MATRIX)
        for text, values, dtype in (
            ("[np.float16(0.1), np.float16(2.0)]", [0.1, 2], "f2"),
            ("[[np.float64(0.1)]]", [[0.1]], "f8"),
            ("[[np.complex64(1+2j)]]", [[1 + 2j]], "c8"),
            ("[[np.int64(3), np.True_]]", [[3, 1]], "f4"),
            ("{3.14159265358979f, 2.0f}", [np.pi, 2], "f4"),
            ("[[-np.inf], [float('nan')]]", [[-np.inf], [np.nan]], "f4"),
            (
                "[array([0.5], dtype=float16), array([0.123456789012])]",
                [[0.5], [0.123456789012]],
                "f8",
            ),
        ):
            with self.subTest(text):
                self.assert_reads(text, np.array(values, dtype))
        self.assert_refuses("[[np.sqrt(2), 1, 1]]", "Expected a number at 'np.sqrt")
        self.assert_refuses("[[np.complex64(1, 2), 1, 1]]", "Expected ')'")
        self.assert_refuses("[array([1, 2, 3]), array([4, 5])]", "differ in length")
        self.assert_refuses("array([1, 2, 3])\narray([4, 5, 6])", "follows the closing bracket")

    def test_notes_the_shape_where_its_own_table_would_be_doubted(self) -> None:
        for values, noted in (
            ([[0, 1, 2], [3, 4, 5]], True),
            ([[0, 7], [1, 7], [2, 7]], True),
            ([[0], [5]], True),
            ([[1], [2.125]], True),
            ([[0, 2, 1], [3, 4, 5]], False),
            ([[1], [0.5]], False),
        ):
            with self.subTest(values):
                matrix = np.array(values, "f4")
                identity = self.save("b.npy", np.eye(matrix.shape[1], dtype="f4"))
                self.cli("run", self.save("a.npy", matrix), identity, "--repeat=1", "--out=o.csv")
                self.assertEqual((self.folder / "o.csv").read_text().startswith("# shape"), noted)
                self.assert_reads("o.csv", matrix)

    def test_writes_what_it_reads(self) -> None:
        for dtype in ("f4", "f8", "c8"):
            values = self.normal((2, 3, 4), dtype)
            for name in ("out.npz", "out.safetensors", "out.csv"):
                with self.subTest(dtype=dtype, name=name):
                    source = self.save("a.npy", values)
                    self.cli("run", source, "4,4", "--fill=identity", "--repeat=1", "--out", name)
                    self.assert_reads(name, values)
            np.testing.assert_array_equal(np.load(self.folder / "out.npz")["out"], values)
            table = np.loadtxt(self.folder / "out.csv", dtype, delimiter=",")
            np.testing.assert_array_equal(table, values.reshape(6, 4))

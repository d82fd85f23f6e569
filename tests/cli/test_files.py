"""Tensors in every format, as NumPy, spreadsheets and people write them."""

import json
import pickle
import struct
import sys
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
        name = self.write("it's.pkl", pickle.dumps(MATRIX))
        conversion = self.cli("shape", name, 3, code=2)["error"]["message"].split("Python: ")[1]
        self.start(sys.executable, "-c", conversion)
        self.assert_reads(f"{name}.npy", MATRIX)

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
            ("a,b,c\n", "no numbers"),
        ):
            with self.subTest(text):
                self.assert_refuses(self.write("a.csv", text), cause)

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

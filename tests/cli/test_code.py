"""Runs the programs that `matlens-cli code` writes, and compares them with the engine.

NumPy, einsum and the C++ targets need nothing more. Each other target needs its library in this
interpreter, or in the one named by MATLENS_PYTHON_TORCH, MATLENS_PYTHON_TENSORFLOW or
MATLENS_PYTHON_PADDLE.
"""

import ctypes
import importlib.util
import os
import re
import sys
import unittest
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from harness import BUILD, SANITIZED, ProgramTest

TYPES = {"f32": "f4", "f64": "f8", "f16": "f2", "bf16": "f4", "c64": "c8", "c128": "c16"}
# Each type, vectors, empty axes, paddle-v1's pairing, and every way to cut heads.
FIXED = (
    ("f32", [(2, 1, 3, 8), (3, 4, 5), (20,)], "--heads=4 --kv-heads=2 --alpha=0.5 --beta=-2"),
    (
        "c64",
        [(2, 8, 3), (2, 10, 2), (3, 1)],
        "--heads=4 --kv-heads=2 --adjoint-a --adjoint-b --alpha=1-2j --beta=2j",
    ),
    ("bf16", [(3, 24), (5, 24), ()], "--heads=4 --transpose-b --alpha=0.25"),
    ("f16", [(4,), (2, 5, 4)], "--transpose-a --transpose-b"),
    ("c128", [(4,), (4,)], "--adjoint-a"),
    ("f64", [(2, 3, 4), (4,), (3,)], "--beta=0"),
    ("f32", [(3, 0), (0, 2)], ""),
    ("f32", [(0, 3, 4), (4, 2)], ""),
    ("f32", [(2, 3, 4, 5), (6, 5, 7)], "--dialect=paddle-v1"),
    ("f32", [(3,), (4,)], "--dialect=paddle-v1 --transpose-a --transpose-b"),
)


@dataclass
class Case:
    dtype: str
    inputs: list[Any]
    arguments: list[str]
    expected: Any


class CodeTest(ProgramTest):
    def seeded_problems(self, count: int) -> Iterator[tuple[str, list[tuple[int, ...]], str]]:
        def pick(*choices: Any) -> Any:
            return choices[self.random.integers(len(choices))]

        for _ in range(count):
            rows, depth, columns = self.random.integers(1, 5, 3).tolist()
            groups, heads = pick((1, 1), (1, 1), (3, 3), (2, 6), (1, 2))
            split = pick("rows", "columns")
            batch = self.random.integers(1, 4, pick(0, 1, 2)).tolist()
            options = [
                f"--heads={heads} --kv-heads={groups} --split={split} --alpha={pick(1, -0.5)}"
            ]
            cut = (groups * depth, columns) if split == "rows" else (depth, groups * columns)
            shapes = []
            for name, matrix in (("a", (rows, heads * depth)), ("b", cut)):
                own = [pick(size, size, 1) for size in batch[pick(0, 0, 1) :]]
                flag = pick("", "transpose", "adjoint")
                shapes.append((*own, *(matrix[::-1] if flag else matrix)))
                options += [f"--{flag}-{name}"] if flag else []
            if pick(False, True):
                shapes.append(pick((heads * columns,), (rows, 1), (rows, heads * columns)))
                options.append(f"--beta={pick(1, 3)}")
            yield pick(*TYPES), shapes, " ".join(options)

    def cases(self, seeded: int, fixed: Any = FIXED) -> list[Case]:
        """Small whole numbers, so that every order of summation gives the same bits."""
        found = []
        for i, (dtype, shapes, options) in enumerate((*fixed, *self.seeded_problems(seeded))):
            inputs = [
                np.asarray(np.round(self.normal(shape, TYPES[dtype]) * 2)) for shape in shapes
            ]
            names = [self.save(f"{i}{name}.npy", x) for name, x in zip("abc", inputs, strict=False)]
            arguments = [
                *names[:2],
                *(f"--addend={c}" for c in names[2:]),
                f"--dtype={dtype}",
                *options.split(),
            ]
            self.cli("run", *arguments, "--repeat=1", "--out=out.npy")
            read = inputs[:2] if "--beta=0" in options else inputs
            found.append(Case(dtype, read, arguments, np.load(self.folder / "out.npy")))
        return found

    def code(self, target: str, *arguments: Any) -> str:
        return str(self.cli("code", *arguments, "--for", target)["code"])

    def check_python(self, target: str, python: str, seeded: int) -> None:
        cases = self.cases(seeded)
        programs = [self.code(target, *case.arguments) for case in cases]
        for i, program in enumerate(programs):
            (self.folder / f"program{i}.py").write_text(program)
        self.start(python, Path(__file__).with_name("run_programs.py"), len(cases))
        for i, case in enumerate(cases):
            with self.subTest(programs[i], arguments=case.arguments):
                out = np.load(self.folder / f"out{i}.npy")
                np.testing.assert_array_equal(out, case.expected, strict=True)

    def test_numpy_and_einsum(self) -> None:
        for target in ("numpy", "einsum"):
            self.check_python(target, sys.executable, 20)

    def check_framework(self, target: str, title: str) -> None:
        python = os.environ.get(f"MATLENS_PYTHON_{target.upper()}")
        if not python and not importlib.util.find_spec(target):
            self.skipTest(f"needs {title}")
        self.check_python(target, python or sys.executable, 60)

    def test_pytorch(self) -> None:
        self.check_framework("torch", "PyTorch")

    def test_tensorflow(self) -> None:
        self.check_framework("tensorflow", "TensorFlow")

    def test_paddle(self) -> None:
        self.check_framework("paddle", "Paddle")

    def test_programs_run_by_themselves(self) -> None:
        name = self.save('a "b" \\ c.npy', np.eye(2, dtype="f4"))
        for arguments, printed in (
            (("2,3,24", "24,4", "--heads=4", "--addend=16", "--dtype=c64"), "(2, 3, 16)"),
            ((name, "array([3, inf])"), "[nan inf]"),
            (
                ("B,T,H*D", "B,S,H*D", "--transpose-b", "--heads=2", "--dim=B=2,T=3,S=5,H=2,D=4"),
                "(2, 3, 10)",
            ),
        ):
            done = self.start(sys.executable, "-c", self.code("numpy", *arguments))
            self.assertEqual(done.stdout.strip(), printed)

    def build(self, target: str, cases: list[Case], *flags: Any) -> ctypes.CDLL:
        """One library for all, since compilers are slow to start."""
        source = ""
        for i, case in enumerate(cases):
            code = self.code(target, *case.arguments)
            source += "".join(re.findall(r"#include.*\n", code)) + f"namespace case{i} {{\n"
            code = re.sub(r"#include.*\n", "", code).replace(
                "int main() {", 'extern "C" int main() {'
            )
            code = code.replace("void matmul", 'extern "C" void matmul').rstrip().removesuffix("}")
            source += re.sub(r"(main|matmul)\(", rf"\g<1>{i}(", code) + "return 0; } }\n"
        return self.compile(source, *flags)

    @unittest.skipIf(SANITIZED, "compiles slowly, and gains nothing from sanitizers")
    def test_eigen(self) -> None:
        thorough = bool(os.environ.get("MATLENS_ALL_EIGEN"))
        cases = self.cases(30, FIXED) if thorough else self.cases(0, FIXED[:2])
        include = self.start("pkg-config", "--cflags", "eigen3").stdout.strip().removeprefix("-I")
        library = self.build("eigen", cases, "-isystem", include)
        for i, case in enumerate(cases):
            with self.subTest(arguments=case.arguments):
                tensors = [*case.inputs, np.full_like(case.expected, np.nan)]
                if case.dtype == "bf16":
                    tensors = [np.asarray(x.view("u4") >> 16, "u2") for x in tensors]
                library[f"matmul{i}"](*(ctypes.c_void_p(x.ctypes.data) for x in tensors))
                out = (
                    (tensors[-1].astype("u4") << 16).view("f4")
                    if case.dtype == "bf16"
                    else tensors[-1]
                )
                np.testing.assert_array_equal(out, case.expected)
                self.assertEqual(library[f"main{i}"](), 0)

    @unittest.skipUnless(
        os.environ.get("MATLENS_CUDA_INCLUDE") and not SANITIZED, "needs the CUDA headers"
    )
    def test_cublas(self) -> None:
        """test_cublas_listing.py judges the calls. This runs the program around them."""
        cases = self.cases(0)
        for case in cases:
            self.assertIn(
                self.cli("calls", *case.arguments)["code"], self.code("cublas", *case.arguments)
            )
        stand_in = (BUILD / "lib" / "libcuda_stand_in.so", f"-Wl,-rpath,{BUILD / 'lib'}")
        self.build("cublas", cases, "-isystem", os.environ["MATLENS_CUDA_INCLUDE"], *stand_in)
        calls = "".join(f"assert library.main{i}() == 0\n" for i in range(len(cases)))
        script = "import ctypes\nlibrary = ctypes.CDLL('./all.so')\n" + calls
        printed = re.findall(r"= (\S+)", self.start(sys.executable, "-c", script).stdout)
        self.assertEqual(printed, ["-1", "(2,-2)", "2.5", "4", "(4,0)", "4", "0", "5", "1"])

    def test_refuses_what_it_cannot_write(self) -> None:
        self.assertIn("numpy", self.cli("code", 3, 3, "--for=rust", code=2)["error"]["message"])
        self.assertNotIn("code", self.cli("code", 3, 4, code=1))

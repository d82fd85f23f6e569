"""Compiles the calls that `matlens-cli calls` shows, and runs them on the stand-in for CUDA."""

import ctypes
import os
import re
import unittest

import numpy as np
from harness import BUILD, SANITIZED, ProgramTest

PROBLEMS = (
    ("f4", (3, 4), (4,), None, []),
    ("c16", (4,), (5, 4), None, ["--adjoint-b", "--alpha", "1-2j"]),
    ("f2", (2, 3, 32), (2, 16, 8), None, ["--heads", 4, "--kv-heads", 2]),
    ("f4", (5, 3, 24), (5, 24, 4), (3, 1), ["--heads", 4, "--beta", 2]),
    ("f8", (3, 1, 2, 4), (5, 4, 2), (3, 5, 2, 2), []),
    ("c8", (3, 0), (0, 2), None, []),
    ("f4", (2, 70000, 1, 4), (70000, 4, 4), None, []),
)


@unittest.skipUnless(
    os.environ.get("MATLENS_CUDA_INCLUDE") and not SANITIZED, "needs the CUDA headers"
)
class ListingTest(ProgramTest):
    def whole_numbers(self, shape, dtype):
        return np.round(self.normal(shape, dtype))

    def upload(self, library, array):
        address = ctypes.c_void_p()
        library.cudaMalloc(ctypes.byref(address), ctypes.c_size_t(max(array.nbytes, 1)))
        ctypes.memmove(address, array.ctypes.data, array.nbytes)
        return address

    def test_every_listing_gives_the_product(self):
        cases = []
        for dtype, left, right, addend, options in PROBLEMS:
            tensors = [self.whole_numbers(shape, dtype) for shape in (left, right, addend) if shape]
            arguments = [
                *options,
                *(["--addend", self.save("c.npy", tensors[2])] if addend else []),
            ]
            expected = self.product(*tensors[:2], *arguments)
            answer = self.cli("calls", "a.npy", "b.npy", *arguments)
            cases += [
                (each["code"], tensors, expected) for each in answer["strategies"] or [answer]
            ]

        source = "".join(
            code.replace("void matmul", f'extern "C" void matmul{i}')
            for i, (code, _, _) in enumerate(cases)
        )
        library = self.compile(
            source,
            "-isystem",
            os.environ["MATLENS_CUDA_INCLUDE"],
            BUILD / "lib" / "libcuda_stand_in.so",
            f"-Wl,-rpath,{BUILD / 'lib'}",
        )
        handle = ctypes.c_void_p()
        library.cublasCreate_v2(ctypes.byref(handle))
        self.assertGreater(len(cases), len(PROBLEMS))
        for i, (code, tensors, expected) in enumerate(cases):
            with self.subTest(code):
                ones = [
                    np.ones(int(count), expected.dtype)
                    for count in re.findall(r"`ones` holds (\d+)", code)
                ]
                out = np.full_like(expected, np.nan)
                addresses = [self.upload(library, array) for array in (*tensors, *ones, out)]
                library[f"matmul{i}"](handle, *addresses)
                ctypes.memmove(out.ctypes.data, addresses[-1], out.nbytes)
                np.testing.assert_array_equal(out, expected)

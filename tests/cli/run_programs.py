"""Runs program0.py, program1.py, ... in one interpreter, and saves what each `matmul` gives."""

import runpy
import sys

import numpy as np

for i in range(int(sys.argv[1])):
    program = runpy.run_path(f"program{i}.py", run_name="__main__")
    out = program["matmul"](*(program[name] for name in "abc" if name in program))
    assert out.dtype == program["a"].dtype
    if "bfloat16" in str(out.dtype):
        is_paddle = "paddle" in program
        out = (
            out.float()
            if "torch" in program
            else (out if is_paddle else out.numpy()).astype("float32")
        )
    np.save(f"out{i}.npy", out.numpy() if hasattr(out, "numpy") else out)

"""Records PyTorch's autograd on seeded random problems, for gradient_test to replay.

Run it with a Python that has PyTorch: python tests/frameworks/record_gradients.py
"""

import json
import math
import random
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch

RECORDINGS = Path(__file__).parent / "gradients"


def pattern(shape: list[int], salt: int, is_complex: bool) -> Any:
    """Small whole numbers, so that every sum is exact. gradient_test makes the same ones."""
    index = torch.arange(math.prod(shape), dtype=torch.int64)
    real, imaginary = (((index + salt) ** 2 % prime - 5).double() for prime in (11, 13))
    return (torch.complex(real, imaginary) if is_complex else real).reshape(shape)


def random_problem(pick: random.Random) -> dict[str, Any]:
    """In the fields of a .matlens file, but with shapes as lists."""
    kv_heads = pick.choice((1, 1, 2, 3))
    heads = kv_heads * pick.choice((1, 1, 2))
    split = pick.choice(("rows", "columns")) if heads > 1 else "rows"
    m, k, n = (pick.randint(1, 3) for _ in range(3))
    is_complex = pick.random() < 0.5
    problem: dict[str, Any] = {
        "heads": str(heads),
        "kv-heads": str(kv_heads),
        "split": split,
        "dtype": "c128" if is_complex else "f64",
        "alpha": pick.choice(("1", "-2", "2-3j" if is_complex else "3")),
    }
    batch = [pick.randint(2, 3) for _ in range(2)]
    matrices = {
        "a": [m, heads * k],
        "b": [kv_heads * k, n] if split == "rows" else [k, kv_heads * n],
    }
    for name, matrix in matrices.items():
        flag = pick.choice(("", "transpose", "adjoint"))
        if flag:
            problem[f"{flag}-{name}"] = True
        leading = [pick.choice((size, 1)) for size in batch[pick.randint(0, 2) :]]
        is_vector = heads == 1 and pick.random() < 0.3
        problem[name] = [k] if is_vector else leading + (matrix[::-1] if flag else matrix)
    return problem


def forward(problem: dict[str, Any], a: Any, b: Any) -> Any:
    def op(name: str, x: Any) -> Any:
        adjoint = f"adjoint-{name}" in problem
        x = x.conj() if adjoint else x
        return x.mT if x.ndim > 1 and (adjoint or f"transpose-{name}" in problem) else x

    a, b = op("a", a), op("b", b)
    heads, kv_heads = int(problem["heads"]), int(problem["kv-heads"])
    alpha = complex(problem["alpha"]) if a.is_complex() else float(problem["alpha"])
    if heads == 1:
        return alpha * (a @ b)
    slices = b.chunk(kv_heads, dim=-2 if problem["split"] == "rows" else -1)
    parts = [x @ slices[h * kv_heads // heads] for h, x in enumerate(a.chunk(heads, dim=-1))]
    return alpha * torch.cat(parts, dim=-1)


def record(problem: dict[str, Any]) -> dict[str, Any]:
    is_complex = problem["dtype"] == "c128"
    a = pattern(problem["a"], 1, is_complex).requires_grad_()
    b = pattern(problem["b"], 4, is_complex).requires_grad_()
    out = forward(problem, a, b)
    gradients = torch.autograd.grad(out, (a, b), pattern(list(out.shape), 7, is_complex))
    parts = [torch.view_as_real(x.resolve_conj()) if is_complex else x for x in gradients]
    return {
        "problem": {**problem, "a": str(problem["a"]), "b": str(problem["b"])},
        "gradients": [x.flatten().long().tolist() for x in parts],
    }


if __name__ == "__main__":
    seeded = random.Random(1)
    lines = [json.dumps(record(random_problem(seeded)), separators=(",", ":")) for _ in range(150)]
    (RECORDINGS / f"torch-{version('torch')}.jsonl").write_text("\n".join(lines) + "\n")

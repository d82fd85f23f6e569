"""The speed workloads, and how Matlens and PyTorch each run one."""

import csv
import json
import math
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Workload:
    family: str
    name: str
    dtype: str
    a: tuple[int, ...]
    b: tuple[int, ...]
    transpose_b: bool = False
    heads: int = 1
    kv_heads: int = 1

    def arguments(self) -> list[str]:
        shapes = [",".join(map(str, shape)) for shape in (self.a, self.b)]
        options = [
            "--dtype",
            self.dtype,
            "--heads",
            str(self.heads),
            "--kv-heads",
            str(self.kv_heads),
        ]
        return shapes + options + ["--transpose-b"] * self.transpose_b

    def request(self) -> str:
        """The line that has a contestant load it."""
        a, b = self.arguments()[:2]
        fields = f"a={a} b={b} dtype={self.dtype} heads={self.heads} kv-heads={self.kv_heads}"
        return "\t".join(["load", *fields.split(), *["transpose-b"] * self.transpose_b])

    @staticmethod
    def from_request(line: str) -> "Workload":
        fields = dict(field.partition("=")[::2] for field in line.split())
        a, b = (parse_shape(fields[name]) for name in "ab")
        heads = int(fields["heads"]), int(fields["kv-heads"])
        return Workload("", "", fields["dtype"], a, b, "transpose-b" in fields, *heads)

    def flop(self) -> int:
        pairs = zip_longest(self.a[-3::-1], self.b[-3::-1], fillvalue=1)
        terms, columns = self.b[:-3:-1] if self.transpose_b else self.b[-2:]
        if terms * self.heads != self.a[-1] * self.kv_heads:
            columns //= self.kv_heads
        products = math.prod(map(max, pairs)) * self.a[-2] * self.a[-1] * columns
        return products * (8 if self.dtype.startswith("c") else 2)


def parse_shape(text: str) -> tuple[int, ...]:
    return tuple(int(size) for size in text.split(","))


def read_workloads() -> list[Workload]:
    with (Path(__file__).parents[1] / "data" / "workloads.tsv").open() as table:
        return [
            Workload(
                row["family"],
                row["name"],
                row["dtype"],
                parse_shape(row["a"]),
                parse_shape(row["b"]),
                row["transpose_b"] == "1",
                int(row["heads"]),
                int(row["kv_heads"]),
            )
            for row in csv.DictReader(table, delimiter="\t")
        ]


def run_matlens(build: Path, workload: Workload, *options: str) -> dict[str, Any]:
    """The report. Any verdict but `pass` ends the benchmark."""
    command = [str(build / "bin" / "matlens-cli"), "run", *workload.arguments(), *options, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    report: dict[str, Any] = json.loads(done.stdout)
    if done.returncode != 0:
        reason = (
            report["error"]["message"]
            if "error" in report
            else [run["message"] for run in report["runs"]]
        )
        raise SystemExit(f"{workload.name}: {reason}")
    return report


def head_views(workload: Workload, a: Any, b: Any) -> tuple[Any, Any]:
    """NumPy's or PyTorch's views of the operands, with two more batch axes for any heads."""
    if workload.transpose_b:
        b = b.swapaxes(-1, -2)
    if workload.heads == 1:
        return a, b
    slices, group = workload.kv_heads, workload.heads // workload.kv_heads
    queries = a.reshape(*a.shape[:-1], slices, group, -1).swapaxes(-4, -3).swapaxes(-3, -2)
    if b.shape[-2] * group == a.shape[-1]:
        keys = b.reshape(*b.shape[:-2], slices, -1, b.shape[-1])
    else:
        keys = b.reshape(*b.shape[:-1], slices, -1).swapaxes(-2, -3)
    return queries, keys[..., None, :, :]


def torch_views(workload: Workload, device: str) -> tuple[Any, Any]:
    import torch

    types = {
        "f32": "float32",
        "f64": "float64",
        "f16": "float16",
        "bf16": "bfloat16",
        "c64": "complex64",
        "c128": "complex128",
    }
    dtype = getattr(torch, types[workload.dtype])
    a, b = (torch.randn(shape, dtype=dtype, device=device) for shape in (workload.a, workload.b))
    return head_views(workload, a, b)


def torch_matmul(workload: Workload, left: Any, right: Any) -> Any:
    """The product of head_views as a PyTorch user writes it; `matmul` may copy the views."""
    return left @ right if workload.heads == 1 else (left @ right).movedim(-2, -4).flatten(-3)


def torch_product(workload: Workload, device: str) -> Callable[[], Any]:
    left, right = torch_views(workload, device)
    return lambda: torch_matmul(workload, left, right)


def print_means(ratios: Iterable[tuple[Workload, float]]) -> None:
    rows = list(ratios)
    for family in [*dict.fromkeys(workload.family for workload, _ in rows), "all"]:
        own = [ratio for workload, ratio in rows if family in (workload.family, "all")]
        mean = math.exp(sum(map(math.log, own)) / len(own))
        print(f"{family:10} geometric mean {mean:.2f}×, lowest {min(own):.2f}×")

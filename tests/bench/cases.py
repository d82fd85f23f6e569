"""The speed workloads, and how Matlens and PyTorch each run one."""

import csv
import json
import math
import subprocess
from collections.abc import Callable, Iterable
from dataclasses import dataclass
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


def read_workloads() -> list[Workload]:
    def shape(text: str) -> tuple[int, ...]:
        return tuple(int(size) for size in text.split(","))

    with (Path(__file__).parents[1] / "data" / "workloads.tsv").open() as table:
        return [
            Workload(
                row["family"],
                row["name"],
                row["dtype"],
                shape(row["a"]),
                shape(row["b"]),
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


def torch_product(workload: Workload, device: str) -> Callable[[], Any]:
    """The product as a PyTorch user writes it: heads are views, and `matmul` may copy them."""
    import torch

    types = {
        "f32": "float32",
        "f64": "float64",
        "f16": "float16",
        "bf16": "bfloat16",
        "c64": "complex64",
        "c128": "complex128",
    }
    a, b = (
        torch.randn(shape, dtype=getattr(torch, types[workload.dtype]), device=device)
        for shape in (workload.a, workload.b)
    )
    if workload.transpose_b:
        b = b.mT
    if workload.heads == 1:
        return lambda: torch.matmul(a, b)

    slices, group = workload.kv_heads, workload.heads // workload.kv_heads
    by_rows = b.shape[-2] * group == a.shape[-1]
    queries = a.unflatten(-1, (slices, group, -1)).movedim(-4, -2)
    keys = (
        b.unflatten(-2, (slices, -1)) if by_rows else b.unflatten(-1, (slices, -1)).movedim(-2, -3)
    )
    keys = keys.unsqueeze(-3)
    return lambda: torch.matmul(queries, keys).movedim(-2, -4).flatten(-3)


def print_means(ratios: Iterable[tuple[Workload, float]]) -> None:
    rows = list(ratios)
    for family in [*dict.fromkeys(workload.family for workload, _ in rows), "all"]:
        own = [ratio for workload, ratio in rows if family in (workload.family, "all")]
        mean = math.exp(sum(map(math.log, own)) / len(own))
        print(f"{family:10} geometric mean {mean:.2f}×, lowest {min(own):.2f}×")

"""Times NumPy or PyTorch for workloads.py, in the protocol of tests/kernels/contestant.cpp."""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

from cases import Workload, head_views, torch_matmul, torch_views

Ways = dict[str, Callable[[], Any]]


def time_turn(compute: Callable[[], Any]) -> float:
    samples: list[float] = []
    for seconds in (0.003, 0.01):
        samples.clear()
        end = time.perf_counter() + seconds
        while (start := time.perf_counter()) < end:
            compute()
            samples.append(time.perf_counter() - start)
    return statistics.median(samples)


def numpy_ways(workload: Workload) -> Ways:
    import numpy as np

    types = {"f16": "f2", "f32": "f4", "f64": "f8", "c64": "c8", "c128": "c16"}
    if workload.dtype not in types:
        return {}
    chance = np.random.default_rng(0)
    a, b = (
        chance.standard_normal(shape, "f4").astype(types[workload.dtype])
        for shape in (workload.a, workload.b)
    )
    a, b = head_views(workload, a, b)
    batch = np.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    out = np.empty((*batch, a.shape[-2], b.shape[-1]), a.dtype)
    if workload.heads > 1:
        joined = np.empty((*batch[:-2], a.shape[-2], *batch[-2:], b.shape[-1]), a.dtype)
        out = np.moveaxis(joined, -4, -2)
    if workload.dtype == "f16":
        # Its own float16 product is a plain loop, a hundred times slower.
        return {"through f32": lambda: np.copyto(out, a.astype("f4") @ b.astype("f4"))}
    ways: Ways = {"matmul": lambda: np.matmul(a, b, out=out)}
    if b.ndim == 2 and a.ndim > 2 and a.flags.c_contiguous:
        rows, flat = a.reshape(-1, a.shape[-1]), out.reshape(-1, b.shape[-1])
        ways["matmul, folded"] = lambda: np.matmul(rows, b, out=flat)
    return ways


def torch_ways(workload: Workload) -> Ways:
    import torch

    a, b = torch_views(workload, "cpu")
    ways: Ways = {}
    if a.element_size() == 2:
        ways["through f32"] = lambda: torch_matmul(workload, a.float(), b.float()).to(a.dtype)
        # Without the processor's help, its float16 product takes seconds.
        if a.dtype == torch.float16 and not torch.ops.mkldnn._is_mkldnn_fp16_supported():
            return ways
    ways["matmul"] = lambda: torch_matmul(workload, a, b)
    if workload.heads == 1:
        out = ways["matmul"]().contiguous()
        ways["matmul, out="] = lambda: torch.matmul(a, b, out=out)
    return ways


def main() -> None:
    ways_of = {"numpy": numpy_ways, "torch": torch_ways}[sys.argv[1]]
    fastest: Callable[[], Any] = lambda: None  # noqa: E731
    for line in sys.stdin:
        if line == "time\n":
            print(time_turn(fastest), flush=True)
            continue
        ways = ways_of(Workload.from_request(line))
        if not ways:
            print("unable\tIt has no such type.", flush=True)
            continue
        name = min(ways, key=lambda name: time_turn(ways[name]))
        fastest = ways[name]
        print(f"ready\t{name}", flush=True)


if __name__ == "__main__":
    main()

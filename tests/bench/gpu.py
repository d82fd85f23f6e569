"""Times `cublas` beside `torch.matmul` on the workloads, scaled up to the size of a GPU."""

import argparse
import statistics
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from cases import Workload, print_means, read_workloads, run_matlens, torch_product


def scaled(workload: Workload, factor: int) -> Workload:
    """`factor` times the work: in the batch if there is one, and else in the matrices."""
    a, b = workload.a, workload.b
    if len(a) == len(b) == 2:
        side = round(factor ** (1 / 3))
        return replace(workload, a=(a[0] * side, a[1] * side), b=(b[0] * side, b[1] * side))
    grows_a = len(a) >= len(b)
    grows_b = len(b) > len(a) or (len(a) == len(b) and a[0] == b[0])
    return replace(
        workload,
        a=(a[0] * factor, *a[1:]) if grows_a else a,
        b=(b[0] * factor, *b[1:]) if grows_b else b,
    )


def seconds_per_call(product: Callable[[], Any], calls: int, on_gpu: bool) -> float:
    if on_gpu:
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        start.record()
    began = time.perf_counter()
    for _ in range(calls):
        product()
    if not on_gpu:
        return (time.perf_counter() - began) / calls
    stop.record()
    stop.synchronize()
    return float(start.elapsed_time(stop)) / 1e3 / calls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--factor", type=int, default=64)
    parser.add_argument("--gpu", type=int, default=0)
    parser.add_argument("--cpu", action="store_true", help="try the script out without a GPU")
    options = parser.parse_args()
    if not options.cpu:
        if not torch.cuda.is_available():
            raise SystemExit("PyTorch finds no GPU.")
        torch.cuda.set_device(options.gpu)
    # The same arithmetic on both sides.
    torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False
    torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False

    backend = ["--backend", "cpu" if options.cpu else "cublas", "--gpu", str(options.gpu)]
    print(f"{'µs':20}{'Matlens':>10}{'PyTorch':>10}{'ratio':>8}")
    ratios = []
    for workload in (scaled(each, options.factor) for each in read_workloads()):
        report = run_matlens(options.build, workload, *backend)
        (run,) = report["runs"]
        product = torch_product(workload, "cpu" if options.cpu else "cuda")
        assert list(product().shape) == report["shape"]
        samples = [
            seconds_per_call(product, run["calls_per_sample"], not options.cpu) for _ in range(35)
        ]
        ours, theirs = run["median_s"], statistics.median(samples[5:])
        ratios.append((workload, theirs / ours))
        print(
            f"{workload.name:20}{ours * 1e6:10.1f}{theirs * 1e6:10.1f}"
            f"{theirs / ours:7.2f}×  {run['route']}",
            flush=True,
        )
    print_means(ratios)
    print(f"{run['device']}; PyTorch {torch.__version__}")


if __name__ == "__main__":
    main()

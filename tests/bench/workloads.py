"""Times `cpu` beside `eigen` on the workloads, and on sizes drawn afresh from the same families."""

import argparse
import random
import statistics
from dataclasses import replace
from pathlib import Path

from cases import Workload, print_means, read_workloads, run_matlens


def redraw(workload: Workload, chance: random.Random) -> Workload:
    """The same kind of problem with every size changed by up to a half."""
    group = workload.heads // workload.kv_heads
    sizes: dict[int, int] = {1: 1}

    def draw(size: int) -> int:
        return sizes.setdefault(size, max(2, round(size * chance.uniform(0.5, 1.5))))

    a, b = workload.a, list(workload.b)
    summed = -1 if workload.transpose_b else -2
    depth = a[-1] // workload.heads
    cut = summed if b[summed] * group == a[-1] else -3 - summed
    b[cut] //= workload.kv_heads
    b = [draw(size) for size in b]
    b[cut] *= workload.kv_heads
    return replace(workload, a=(*map(draw, a[:-1]), draw(depth) * workload.heads), b=tuple(b))


def compare(build: Path, workloads: list[Workload], rounds: int) -> None:
    print(f"{'GFLOP/s':20}{'cpu':>8}{'eigen':>8}{'ratio':>8}")
    ratios = []
    for workload in workloads:
        # The contestants take turns, so that a noisy moment does not fall on one of them.
        reports = [run_matlens(build, workload, "--backend", "cpu,eigen") for _ in range(rounds)]
        ours, eigen = (
            statistics.median(report["runs"][i]["gflops"] for report in reports) for i in (0, 1)
        )
        ratios.append((workload, ours / eigen))
        print(
            f"{workload.name:20}{ours:8.1f}{eigen:8.1f}{ours / eigen:7.2f}× ",
            *workload.arguments()[:2],
            flush=True,
        )
    print_means(ratios)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--only", default="", help="part of a name or a family")
    options = parser.parse_args()
    workloads = [each for each in read_workloads() if options.only in each.name + each.family]
    compare(options.build, workloads, options.rounds)
    print(f"\nFresh sizes, seed {options.seed}")
    chance = random.Random(options.seed)
    compare(options.build, [redraw(each, chance) for each in workloads], options.rounds)


if __name__ == "__main__":
    main()

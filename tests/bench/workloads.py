"""Times `cpu` beside its peers on the workloads, and on sizes drawn afresh from the same families.

MKL and oneDNN take part if the build was configured with -DMATLENS_PEERS=PREFIX.
"""

import argparse
import os
import random
import signal
import statistics
import subprocess
import sys
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from cases import Workload, print_means, read_workloads


class Contestant:
    """A process that is stopped between its turns, so that its idle threads cannot spin."""

    def __init__(self, name: str, command: list[str], threads: int) -> None:
        self.name = name
        environment = {
            key: value for key, value in os.environ.items() if not key.startswith("OPENBLAS_")
        }
        self.process = subprocess.Popen(
            [*command, name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=environment | {"OMP_NUM_THREADS": str(threads)},
        )

    def ask(self, request: str) -> str:
        assert self.process.stdin and self.process.stdout
        self.process.send_signal(signal.SIGCONT)
        print(request, file=self.process.stdin, flush=True)
        answer: str = self.process.stdout.readline()
        self.process.send_signal(signal.SIGSTOP)
        if not answer:
            raise SystemExit(f"{self.name} ended without an answer.")
        return answer.strip()

    def load(self, workload: Workload) -> str | None:
        """How it will compute the product, if it can. A wrong result ends the benchmark."""
        state, _, detail = self.ask(workload.request()).partition("\t")
        if state == "failed":
            raise SystemExit(f"{self.name} on {workload.name}: {detail}")
        return detail if state == "ready" else None

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()


def find_contestants(options: argparse.Namespace) -> dict[str, list[str]]:
    programs = options.build / "tests"
    commands = {name: [str(programs / "contestant")] for name in ("cpu", "eigen")}
    if (programs / "library-contestant").exists():
        commands |= {name: [str(programs / "library-contestant")] for name in ("mkl", "onednn")}
    for name, python in (("torch", options.torch), ("numpy", options.numpy)):
        probe = f"import importlib.util as u; exit(u.find_spec('{name}') is None)"
        if subprocess.run([python, "-c", probe], check=False).returncode == 0:
            commands[name] = [python, "-B", str(Path(__file__).with_name("contestant.py"))]
    absent = [name for name in ("mkl", "onednn", "torch", "numpy") if name not in commands]
    if absent:
        print(f"Not found, so not compared: {', '.join(absent)}. See docs/performance.md.")
    return commands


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


def compare(
    contestants: list[Contestant], workloads: list[Workload], options: argparse.Namespace
) -> None:
    print(f"{'GFLOP/s':20}", *(f"{each.name:>7}" for each in contestants), f"{'ratio':>7}")
    ratios = []
    for workload in workloads:
        ways = {each: way for each in contestants if (way := each.load(workload))}
        # The contestants take turns, so that a noisy moment does not fall on one of them.
        rounds = [{each: float(each.ask("time")) for each in ways} for _ in range(options.rounds)]
        rates = {
            each: workload.flop() / statistics.median(turn[each] for turn in rounds) / 1e9
            for each in ways
        }
        ours, *peers = rates
        rival = max(peers, key=lambda each: rates[each])
        ratios.append((workload, rates[ours] / rates[rival]))
        cells = (f"{rates[each]:7.1f}" if each in rates else f"{'-':>7}" for each in contestants)
        shapes = workload.arguments()[:2]
        print(f"{workload.name:20}", *cells, f"{ratios[-1][1]:6.2f}× ", *shapes, flush=True)
        if options.routes:
            print(f"    {ways[ours]}\n    {rival.name}: {ways[rival]}")
    print_means(ratios)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--only", default="", help="parts of names or families, with commas")
    parser.add_argument("--sizes", choices=["listed", "fresh", "both"], default="both")
    parser.add_argument("--routes", action="store_true", help="say how the two fastest computed")
    parser.add_argument("--torch", default=sys.executable, help="a Python with PyTorch")
    parser.add_argument("--numpy", default=sys.executable, help="a Python with NumPy")
    options = parser.parse_args()

    def chosen(workloads: list[Workload]) -> list[Workload]:
        parts = options.only.split(",")
        return [each for each in workloads if any(p in each.name + each.family for p in parts)]

    with ExitStack() as stack:
        contestants = [
            stack.enter_context(closing(Contestant(name, command, options.threads)))
            for name, command in find_contestants(options).items()
        ]
        if options.sizes != "fresh":
            compare(contestants, chosen(read_workloads()), options)
        if options.sizes != "listed":
            print(f"\nFresh sizes, seed {options.seed}")
            chance = random.Random(options.seed)
            fresh = [redraw(each, chance) for each in read_workloads()]
            compare(contestants, chosen(fresh), options)


if __name__ == "__main__":
    main()

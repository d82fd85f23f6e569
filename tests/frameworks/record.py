"""Records what a real framework answers, for dialect_test to replay.

Run it with a Python that has the framework: python tests/frameworks/record.py torch
"""

import argparse
import json
import math
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import asdict
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
from libraries import LIBRARIES, Array, Library
from questions import Case, head_cases, shape_cases, type_cases

RECORDINGS = Path(__file__).parent / "recordings"


@cache
def load(name: str) -> Library:
    return LIBRARIES[name]()


def arange(shape: tuple[int, ...]) -> Array:
    """Matlens's `--fill arange`. The cases are small enough for every sum to be exact."""
    return np.arange(math.prod(shape), dtype=np.float32).reshape(shape)


def ask(name: str, dialect: str, case: Case) -> dict[str, Any]:
    library = load(name)
    try:
        out, kind = library.operators[dialect](case, arange(case.a), arange(case.b))
    except Exception:  # Each framework refuses in its own way.
        return {"shape": None}
    # Weighted by position, so that it changes if items or heads are paired in another way.
    checksum = float(np.real(out).astype(np.float64).ravel() @ np.arange(1, out.size + 1))
    answer = {
        "shape": list(out.shape),
        "type": kind,
        "checksum": checksum if math.isfinite(checksum) else None,
    }
    if library.declare and dialect == "paddle" and case.type_a == case.type_b == "float32":
        answer["declared"] = library.declare(case)
    return answer


def record(name: str) -> None:
    library = load(name)
    usual = asdict(Case((), ()))
    lines: list[dict[str, Any]] = []
    # Some kernels crash on some shapes, so they run in a process of their own.
    worker = ProcessPoolExecutor(1, get_context("fork"))
    for dialect in library.operators:
        heads = head_cases() if dialect == "paddle-v1" else []
        for case in shape_cases() + type_cases() + heads:
            try:
                answer = worker.submit(ask, name, dialect, case).result()
            except BrokenProcessPool:
                worker = ProcessPoolExecutor(1, get_context("fork"))
                answer = {"shape": None, "crashed": True}
            asked = {key: value for key, value in asdict(case).items() if value != usual[key]}
            lines.append({"dialect": dialect, "a": case.a, "b": case.b, **asked, **answer})
    worker.shutdown()
    path = RECORDINGS / f"{name}-{library.version}.jsonl"
    path.write_text("".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines))
    print(f"{library.name} {library.version}: {len(lines)} answers in {path.name}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("framework", choices=LIBRARIES)
    record(parser.parse_args().framework)

"""Outputs whose verdict is known, with their types, sizes, data and faults drawn at random.

    python3 tests/cli/verdict_corpus.py build/bin/matlens-cli FIRST_SEED COUNT [FAMILY...]

judges COUNT outputs of each family, lists those that were misjudged, and prints a table.
"""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from simulated import (
    FORMATS,
    KINDS,
    UNITS,
    VARIED,
    added_in_place,
    as_stored,
    flushed,
    in_parts,
    narrow_sums,
    on_unit,
    operands,
    right_kernel,
    rounded,
)

NARROW = ("f16", "bf16")
DEPTHS = (1, 2, 7, 19, 64, 259, 768, 2049, 4096, 8200, 16385)


@dataclass
class Case:
    """Tensors are arrays or text. `ids` are the first diagnoses that would be true."""

    label: str
    tensors: list
    verdicts: tuple = ("pass",)
    ids: tuple = ()
    options: list = field(default_factory=list)
    addend: object = None


class Draw:
    def __init__(self, random, types, kinds=KINDS, depths=DEPTHS, sides=(1, 3, 4, 9, 17, 33)):
        self.random = random
        self.name, kind, self.k = (random.choice(x).item() for x in (types, kinds, depths))
        m, n = random.choice(sides, 2)
        self.a, self.b = (rounded(x, self.name) for x in operands(random, kind, m, self.k, n))
        self.kernel, way = right_kernel(random, self.name)
        self.label = f"{self.name} {kind} {m}x{self.k}x{n} {way}"

    def pick(self, *choices):
        return choices[self.random.integers(len(choices))]

    def case(self, how, out, stored=None, **more):
        stored = stored or self.name
        tensors = [
            as_stored(self.a, self.name),
            as_stored(self.b, self.name),
            as_stored(rounded(out, stored), stored),
        ]
        return Case(f"{self.label}, to {stored}: {how}", tensors, **more)


def text(x, form):
    rows = "\n".join(",".join(form % value for value in row) for row in x)
    return f"# shape [{len(x)}x{x.shape[1]}]\n{rows}"


def right_sums(random):
    draw = Draw(random, ("f32", *NARROW))
    return draw.case("right", draw.kernel(draw.a, draw.b), draw.pick(draw.name, "f32"))


def right_sums_of_many(random):
    draw = Draw(random, ("f32", *NARROW), depths=(4, 64, 259, 1024), sides=(96, 200))
    return draw.case("right", draw.kernel(draw.a, draw.b), draw.pick(draw.name, draw.name, "f32"))


def stepwise_epilogues(random):
    draw = Draw(random, NARROW, depths=DEPTHS[:-1])
    a, b, name = draw.a, draw.b, draw.name
    alpha, beta = draw.pick(1, random.integers(2, 999) ** -0.5, -0.7), draw.pick(0, 1, 1, 1.3)
    c = rounded(random.standard_normal((draw.pick(1, len(a)), b.shape[1])), name)
    steps = {
        step for step in ("alpha", "beta", "sum", "product", "addend") if random.random() < 0.5
    }
    where = draw.pick("after", "after", "a", "b", "both")

    def step(which, x):
        return rounded(rounded(x, "f32"), name) if which in steps else rounded(x, "f32")

    def scaled(x, factor):
        return rounded(rounded(x * step("alpha", np.float64(factor)), "f32"), name)

    if where == "after" or alpha < 0:
        product = step("sum", draw.kernel(a, b)) * step("alpha", np.float64(alpha))
    elif where == "both":
        product = draw.kernel(scaled(a, alpha**0.5), scaled(b, alpha**0.5))
    else:
        product = (
            draw.kernel(scaled(a, alpha), b) if where == "a" else draw.kernel(a, scaled(b, alpha))
        )
    out = step("product", product) + step("addend", step("beta", np.float64(beta)) * c)
    options = ["--alpha", repr(float(alpha)), "--beta", beta]
    return draw.case(f"{where} {sorted(steps)}", out, options=options, addend=as_stored(c, name))


def printed_values(random):
    # Up to 36 short values count as typed, and so as exact.
    draw = Draw(random, ("f32",), depths=DEPTHS[2:-2], sides=(7, 9, 17))
    case = draw.case("printed", draw.kernel(draw.a, draw.b))
    form = draw.pick("%.2f", "%.4f", "%.6f", "%g", "%.3e", "%.18e")
    for i in draw.pick([0], [1], [2], [0, 1, 2]):
        case.tensors[i] = text(case.tensors[i], form)
        case.label += f" {i} as {form}"
    return case


def flushed_bfloat16(random):
    draw = Draw(random, ("bf16",), VARIED, DEPTHS[:7])
    draw.a, draw.b = rounded(draw.a * 2.0**-124, "bf16"), draw.b * 2.0**60
    return draw.case("as x86 does", draw.kernel(flushed(draw.a, "bf16"), draw.b))


def narrowing(draw):
    name, mode = draw.pick(
        ("tf32", "even"),
        ("tf32", "away"),
        ("tf32", "cut"),
        ("f16", "even"),
        ("bf16", "even"),
        ("bf16", "cut"),
    )
    sides = draw.pick("ab", "ab", "ab", "a", "b")
    a, b = (
        rounded(x, name, mode) if side in sides else x
        for side, x in zip("ab", (draw.a, draw.b), strict=True)
    )
    on_gpu = sides == "ab" and draw.pick(True, False)
    out = on_unit(a, b, draw.pick("a100", "h100"), name) if on_gpu else draw.kernel(a, b)
    return name, f"{sides} {mode} to {name}{' on a GPU' if on_gpu else ''}", out


def declared_inputs(random):
    draw = Draw(random, ("f32",))
    name, how, out = narrowing(draw)
    return draw.case(
        how, out, options=["--arithmetic", name if name == "tf32" else f"{name}-inputs"]
    )


def summed_in_16_bits(draw):
    a, b, name = draw.a, draw.b, draw.name
    way = draw.pick("lanes", "unit", "parts", "uneven", "atomic") if draw.k > 64 else "lanes"
    if way == "lanes":
        lanes = draw.pick(1, 1, 2, 4, 32)
        return f"{lanes} lanes", narrow_sums(a, b, name, lanes, draw.pick(True, False))
    if way == "unit":
        return way, on_unit(a, b, draw.pick(*UNITS), name, name)
    count, tile = draw.pick(2, 3, 5, 7, 12), draw.pick(1, 32, 64)
    cuts = list(range(length := -(-draw.k // count // tile) * tile, draw.k, length))
    if way == "uneven":
        cuts = sorted(draw.random.choice(np.arange(8, draw.k, 8), count - 1, replace=False))
    parts = np.array(in_parts(draw.kernel, a, b, cuts))
    if way == "atomic":
        parts = draw.random.permuted(rounded(parts, name), axis=0)
    return f"{way} {len(parts)}", added_in_place(parts, name)


def declared_sums(random):
    draw = Draw(random, NARROW, depths=DEPTHS[:-2])
    how, out = summed_in_16_bits(draw)
    return draw.case(how, out, options=["--arithmetic", f"{draw.name}-sums"])


def three_tf32_products(random):
    draw = Draw(random, ("f32",), depths=DEPTHS[:-2])
    high_a, high_b = rounded(draw.a, "tf32", "cut"), rounded(draw.b, "tf32", "cut")
    low_a, low_b = (
        rounded(draw.a - high_a, "tf32", "away"),
        rounded(draw.b - high_b, "tf32", "away"),
    )
    order = np.argsort(np.tile(np.arange(draw.k) // 8, 3), kind="stable")
    a, b = np.hstack([low_a, high_a, high_a])[:, order], np.vstack([high_b, low_b, high_b])[order]
    return draw.case(
        "3xTF32", on_unit(a, b, draw.pick("a100", "h100"), "tf32"), verdicts=("pass", "imprecise")
    )


def lower(case, *ids):
    case.verdicts, case.ids = ("imprecise",), ids
    return case


def narrow_inputs(random):
    draw = Draw(random, ("f32",), VARIED, DEPTHS[:-1], (5, 9, 17, 33))
    _, how, out = narrowing(draw)
    return lower(draw.case(how, out), "narrow-inputs")


def narrow_accumulators(random):
    draw = Draw(random, NARROW, VARIED, DEPTHS[3:-2], (9, 17, 33))
    how, out = summed_in_16_bits(draw)
    return lower(draw.case(how, out), "narrow-accumulator")


def bad_stores(random):
    draw = Draw(random, NARROW, VARIED, DEPTHS[2:-1], (17, 33))
    mode = draw.pick("cut", "cut", "outward", "down")
    return lower(draw.case(mode, rounded(draw.kernel(draw.a, draw.b), draw.name, mode)), "rounding")


def flushed_float16(random):
    draw = Draw(random, ("f16",), VARIED, DEPTHS[3:-2], (9, 17))
    draw.a = rounded(draw.a * 1e-4, "f16")
    return lower(draw.case("flushed", draw.kernel(flushed(draw.a, "f16"), draw.b)), "narrow-inputs")


def with_wrong_terms(draw):
    """Operands with a run of terms dropped or doubled, and the id that says so."""
    length = min(draw.pick(1, 1, 3, 8, 16, 32, 40), draw.k // 2)
    first = draw.pick(
        0, draw.k - length, draw.k - length, draw.random.integers(draw.k // length) * length
    )
    times = draw.pick(0, 0, 0, 2)
    terms = np.repeat(
        np.arange(draw.k), [times if first <= k < first + length else 1 for k in range(draw.k)]
    )
    wanted = "k-tail" if times == 0 and first in (0, draw.k - length) else "terms"
    return f"{length} from {first} {times} times", draw.a[:, terms], draw.b[terms], wanted


def wrong_terms(random):
    draw = Draw(random, ("f32", *NARROW), VARIED, DEPTHS[2:], (17, 33, 48))
    how, a, b, wanted = with_wrong_terms(draw)
    return draw.case(
        how, draw.kernel(a, b), draw.pick(draw.name, "f32"), verdicts=("fail",), ids=(wanted,)
    )


def wrong_terms_in_a_tile(random):
    draw = Draw(random, ("f32", *NARROW), VARIED, DEPTHS[4:], (33, 48))
    how, a, b, wanted = with_wrong_terms(draw)
    out = draw.kernel(draw.a, draw.b)
    out[16:32, :16] = draw.kernel(a[16:32], b[:, :16])
    return draw.case(how, out, "f32", verdicts=("fail",), ids=(wanted,))


def wrong_terms_in_narrow_sums(random):
    draw = Draw(
        random, NARROW, ("normal", "relu", "heavy-tailed"), (259, 768, 2049, 4096), (17, 33)
    )
    first = random.integers(1, draw.k // 32 - 1) * 32
    a, b = (
        np.delete(draw.a, np.s_[first : first + 32], 1),
        np.delete(draw.b, np.s_[first : first + 32], 0),
    )
    out = draw.pick(draw.kernel, lambda a, b: narrow_sums(a, b, draw.name, 1, True))(a, b)
    options = draw.pick([], ["--arithmetic", f"{draw.name}-sums"])
    return draw.case(
        f"32 from {first} {options}", out, verdicts=("fail",), ids=("terms",), options=options
    )


def slight_factors(random):
    draw = Draw(random, ("f32", *NARROW), VARIED, DEPTHS[2:-2], (17, 33))
    # Half a last place in 16 bits. Below that, the bias of tensor cores is no different.
    size = 1e-5 if draw.name == "f32" else 2.0 ** -FORMATS[draw.name][0] * draw.pick(1, 4)
    factor = 1 + size * (draw.pick(1, -1) if draw.name != "f16" or draw.k < 1000 else 1)
    out = draw.kernel(draw.a, draw.b) * factor
    return draw.case(
        f"times {factor}", out, verdicts=("fail", "imprecise"), ids=("scale", "narrow-accumulator")
    )


RIGHT = (
    right_sums,
    right_sums_of_many,
    stepwise_epilogues,
    printed_values,
    flushed_bfloat16,
    declared_inputs,
    declared_sums,
    three_tf32_products,
)
LOWER = (narrow_inputs, narrow_accumulators, bad_stores, flushed_float16)
FAULTY = (wrong_terms, wrong_terms_in_a_tile, wrong_terms_in_narrow_sums, slight_factors)
FAMILIES = {family.__name__: family for family in RIGHT + LOWER + FAULTY}


def make(family, seed):
    with np.errstate(all="ignore"):
        return family(np.random.default_rng([seed, *family.__name__.encode()]))


def arguments(case, folder):
    def saved(name, tensor):
        if isinstance(tensor, str):
            path = folder / f"{name}.csv"
            path.write_text(tensor)
        else:
            np.save(path := folder / f"{name}.npy", tensor)
        return str(path)

    words = [saved(*pair) for pair in zip(("a", "b", "out"), case.tensors, strict=True)]
    addend = [] if case.addend is None else ["--addend", saved("c", case.addend)]
    return ["check", *words, *addend, *map(str, case.options)]


def outcome(case, answer):
    if answer["verdict"] not in case.verdicts:
        return "wrong verdict"
    first = [one["id"] for one in answer["diagnoses"][:1]]
    return (
        "right"
        if not case.ids or set(first) & set(case.ids)
        else "misnamed"
        if first
        else "unnamed"
    )


def main(program, first, count, *names):
    for name in names or FAMILIES:
        outcomes = Counter()
        for seed in range(int(first), int(first) + int(count)):
            case = make(FAMILIES[name], seed)
            with tempfile.TemporaryDirectory() as folder:
                command = [program, *arguments(case, Path(folder)), "--json"]
                answer = json.loads(
                    subprocess.run(command, capture_output=True, check=False).stdout
                )
            outcomes[result := outcome(case, answer)] += 1
            if result != "right":
                said = (
                    answer["diagnoses"][0]["message"] if answer["diagnoses"] else answer["message"]
                )
                print(f"  {result}: {name} {seed}: {case.label}\n      {answer['verdict']}: {said}")
        print(name, dict(outcomes), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

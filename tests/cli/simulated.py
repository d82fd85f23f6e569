"""Data and kernels as the field has them, in NumPy. Values are float64 arrays of short numbers."""

import numpy as np

# Significant bits, and the exponents of the least and the largest normal number.
FORMATS = {
    "f64": (53, -1022, 1023),
    "f32": (24, -126, 127),
    "tf32": (11, -126, 127),
    "f16": (11, -14, 15),
    "bf16": (8, -126, 127),
    "e4m3": (4, -6, 8),
}
MODES = {
    "even": np.rint,
    "away": lambda x: np.trunc(x + np.copysign(0.5, x)),
    "cut": np.trunc,
    "outward": lambda x: np.copysign(np.ceil(abs(x)), x),
    "down": np.floor,
}
# The terms of one step, and the fraction bits that they keep beside the largest.
UNITS = {"v100": (4, 23), "a100": (8, 24), "h100": (16, 25)}


def exponent(x, least):
    return np.maximum(np.frexp(x)[1] - 1, least)


def rounded(x, name, mode="even"):
    digits, least, largest = FORMATS[name]
    step = np.ldexp(1.0, exponent(x, least) + 1 - digits)
    result = MODES[mode](x / step) * step
    return np.where(abs(result) >= 2.0**largest * 2, np.copysign(np.inf, x), result)


def flushed(x, name):
    return np.where(abs(x) < 2.0 ** FORMATS[name][1], 0, x)


def as_stored(x, name):
    """The array that a file of this type holds. NumPy saves bfloat16 as raw bytes."""
    if name == "bf16":
        return (x.astype("f4").view("u4") >> 16).astype("u2").view("V2")
    return x.astype({"f16": "f2", "f32": "f4", "f64": "f8"}[name])


def softmax(x):
    weights = np.exp(x - x.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)


def operands(random, kind, m, k, n):
    def normal():
        return random.standard_normal((m, k)), random.standard_normal((k, n))

    def uniform():
        return random.random((m, k)), random.random((k, n))

    def outliers():
        a, b = normal()
        a[:, random.integers(k, size=2)] *= 100
        return a, b / 8

    def attention(values):
        scores = random.standard_normal((m, k)) * random.choice([1, 3, 6])
        scores[:, 0] += random.choice([0, 15])
        return softmax(scores), values

    def low_rank():
        t = np.linspace(0, 1, k)
        return 0.5 + random.random((m, 1)) * t, 0.5 + t[:, None] ** 2 * random.random(n)

    return {
        "normal": normal,
        "one-sign": uniform,
        "shifted": lambda: tuple(x / 2 + random.choice([-0.3, 0.5]) for x in normal()),
        "outliers": outliers,
        "relu": lambda: (np.maximum(normal()[0], 0), normal()[1] / k**0.5),
        "softmax": lambda: attention(normal()[1]),
        "softmax-one-sign": lambda: attention(uniform()[1]),
        "heavy-tailed": lambda: tuple(
            x / 4 / np.maximum(random.random(x.shape), 0.03) for x in normal()
        ),
        "small": lambda: tuple(x / 500 for x in normal()),
        "low-rank": low_rank,
        "constant": lambda: (np.full((m, k), random.random()), np.full((k, n), random.random())),
        "constant-lines": lambda: (
            random.random((m, 1)) * np.ones(k),
            np.ones((k, 1)) * random.random(n),
        ),
        "mean": lambda: (np.full((m, k), 1 / k), normal()[1] + 1),
        "whole": lambda: tuple(np.rint(x * 2) for x in normal()),
    }[kind]()


VARIED = ("normal", "one-sign", "shifted", "outliers", "relu", "heavy-tailed")
KINDS = (
    *VARIED,
    "softmax",
    "softmax-one-sign",
    "small",
    "low-rank",
    "constant",
    "constant-lines",
    "mean",
    "whole",
)


def in_lanes(a, b, lanes):
    """Float32 sums, with term k in running sum k % lanes."""
    a, b = a.astype("f4"), b.astype("f4")
    total = np.zeros((len(a), b.shape[1]), "f4")
    for lane in range(min(lanes, len(b))):
        for row, out in zip(a, total, strict=True):
            out += np.cumsum(row[lane::lanes, None] * b[lane::lanes], axis=0)[-1]
    return total.astype("f8")


def on_unit(a, b, unit, name, sums="f32"):
    """NVIDIA's tensor cores: align a step's terms, cut them, add them exactly, and round once."""
    block, fraction = UNITS[unit]
    block //= 2 if name == "tf32" and unit != "v100" else 1
    of_a, of_b = (np.where(x == 0, -2000, exponent(x, FORMATS[name][1])) for x in (a, b))
    total = np.zeros((len(a), b.shape[1]))
    for k in range(0, len(b), block):
        step = slice(k, k + block)
        largest = (of_a.T[step, :, None] + of_b[step, None]).max(0)
        largest = np.maximum(largest, np.where(total == 0, -150, exponent(total, -126)))
        place = np.ldexp(1.0, largest - fraction)
        terms = np.trunc(a.T[step, :, None] * b[step, None] / place).sum(0)
        total = rounded(
            (terms + np.trunc(total / place)) * place, sums, "cut" if sums == "f32" else "even"
        )
    return total


def in_parts(kernel, a, b, cuts):
    """Split-K: the sum of each part."""
    return [kernel(x, y) for x, y in zip(np.split(a, cuts, 1), np.split(b, cuts), strict=True)]


def right_kernel(random, name):
    """One that sums in float32, with its description."""
    ways = ["blas", "lanes", "lanes"] + (list(UNITS) if name != "f32" else [])
    way, lanes = random.choice(ways), random.choice([1, 1, 2, 8, 16, 64])
    parts = random.choice([1, 1, 1, 2, 5, 16])

    def whole(a, b):
        if way in UNITS:
            return on_unit(a, b, way, name)
        return (
            in_lanes(a, b, lanes)
            if way == "lanes"
            else (a.astype("f4") @ b.astype("f4")).astype("f8")
        )

    def kernel(a, b):
        cuts = range(length := -(-len(b) // parts), len(b), length)
        return np.cumsum(np.array(in_parts(whole, a, b, list(cuts)), "f4"), axis=0)[-1].astype("f8")

    return kernel, f"{way if way != 'lanes' else f'{lanes} lanes'} in {parts}"


def narrow_sums(a, b, name, lanes, fused):
    sums = np.zeros((lanes, len(a), b.shape[1]))
    for k in range(len(b)):
        term = np.outer(a[:, k], b[k])
        sums[k % lanes] = rounded(sums[k % lanes] + (term if fused else rounded(term, name)), name)
    return added_in_place(sums, name)


def added_in_place(parts, name):
    total = 0
    for part in parts:
        total = rounded(total + part, name)
    return total

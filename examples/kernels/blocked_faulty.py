"""blocked.py with a wrong bound on its loop: it leaves out a last block that is not whole."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]
BLOCK = 16


def matmul(a: Array, b: Array) -> Array:
    def part(start: int) -> Array:
        terms = slice(start, start + BLOCK)
        return a[..., terms] @ (b[terms] if b.ndim == 1 else b[..., terms, :])

    out = part(0)
    for start in range(BLOCK, a.shape[-1] // BLOCK * BLOCK, BLOCK):
        out += part(start)
    return out

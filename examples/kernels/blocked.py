"""A correct kernel in Python: matlens-cli sweep --kernel blocked.py:matmul"""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]
BLOCK = 16


def matmul(a: Array, b: Array) -> Array:
    """Sums over K in blocks. The last block may be shorter."""

    def part(start: int) -> Array:
        terms = slice(start, start + BLOCK)
        return a[..., terms] @ (b[terms] if b.ndim == 1 else b[..., terms, :])

    out = part(0)
    for start in range(BLOCK, a.shape[-1], BLOCK):
        out += part(start)
    return out

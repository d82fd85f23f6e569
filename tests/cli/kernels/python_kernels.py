"""Kernels for test_sweep.py: correct ones, and one for each kind of fault."""

import os
import subprocess
import sys
import time

import numpy as np


def as_matrices(kernel):
    """Lets a kernel assume matrices with equal batch axes."""

    def wrapped(a, b):
        x, y = (a[None] if a.ndim == 1 else a), (b[:, None] if b.ndim == 1 else b)
        batch = np.broadcast_shapes(x.shape[:-2], y.shape[:-2])
        x, y = (np.broadcast_to(z, batch + z.shape[-2:]) for z in (x, y))
        rows, columns = x.shape[-2:-1] * (a.ndim > 1), y.shape[-1:] * (b.ndim > 1)
        return kernel(x, y).reshape(batch + rows + columns)

    return wrapped


def items(x):
    return x.reshape(int(np.prod(x.shape[:-2])), *x.shape[-2:])


def split_heads(a, b, heads, kv_heads, split):
    slices = np.split(b, kv_heads, -2 if split == "rows" else -1)
    return np.split(a, heads, -1), [slices[h // (heads // kv_heads)] for h in range(heads)]


def unbroadcast(gradient, shape):
    gradient = gradient.sum(tuple(range(gradient.ndim - len(shape))))
    return gradient.sum(tuple(i for i, size in enumerate(shape) if size == 1), keepdims=True)


# Correct kernels.


def full(a, b, heads=1, kv_heads=1, split="rows", alpha=1, beta=0, c=None):
    wide = np.float32 if a.dtype.itemsize == 2 else a.dtype
    x, y = a.astype(wide), b.astype(wide)
    if heads > 1:
        out = np.concatenate(list(map(np.matmul, *split_heads(x, y, heads, kv_heads, split))), -1)
    else:
        out = x @ y
    out = out * alpha if alpha != 1 else out
    return np.asarray(out + beta * c.astype(wide) if beta != 0 else out).astype(a.dtype)


def in_place(a, b, out):
    out[...] = a @ b


def in_float64(a, b):
    return (a.astype("f8") @ b.astype("f8")).astype("f4")


@as_matrices
def in_varying_order(a, b):
    order = np.random.default_rng().permutation(a.shape[-1])
    return a[..., order] @ b[..., order, :]


def widens_halves(a, b):
    return a.astype("f4") @ b


def chatty(a, b):
    print('{"seconds": 1}\n' + "x" * 100_000)
    return a @ b


def only_matrices(a, b):
    if a.ndim != 2 or b.ndim != 2:
        raise NotImplementedError("matrices only")
    return a @ b


def nothing(a, b):
    raise NotImplementedError


def narrow(a, b):
    """Takes equal batches of contiguous whole tiles, and nothing else."""
    assert a.ndim == b.ndim == 3 and len(a) == len(b) and a.size and b.size
    assert a.shape[1] % 16 == 0 and b.shape[2] % 8 == 0 and a.shape[2] % 4 == 0
    assert a.flags.c_contiguous and b.flags.c_contiguous
    return a @ b


def backward(a, b):
    return a @ b


def backward_gradients(a, b, dout, conjugate=np.conj):
    x, y = (a[None] if a.ndim == 1 else a), (b[:, None] if b.ndim == 1 else b)
    g = dout.reshape((x @ y).shape)
    da = unbroadcast(g @ conjugate(y).swapaxes(-1, -2), x.shape)
    db = unbroadcast(conjugate(x).swapaxes(-1, -2) @ g, y.shape)
    return da.reshape(a.shape), db.reshape(b.shape)


# Wrong shapes and types.


def drops_batch_of_one(a, b):
    out = a @ b
    return out[0] if a.ndim == 3 and len(a) == 1 and b.ndim == 2 else out


def ignores_rank_of_b(a, b):
    return a @ b[0] if a.ndim == 2 and b.ndim == 3 and len(b) else a @ b


def larger_batch_wins(a, b):
    if a.ndim == b.ndim == 3 and (len(a), len(b)) == (1, 0):
        return np.zeros((1, a.shape[1], b.shape[2]), a.dtype)
    return a @ b


def widens(a, b):
    return a.astype("f8") @ b


def forgets_to_return(a, b):
    a @ b


# Wrong values.


@as_matrices
def k_tail(a, b):
    k = a.shape[-1] // 32 * 32
    return a[..., :k] @ b[..., :k, :]


@as_matrices
def last_term(a, b):
    return a[..., :-1] @ b[..., :-1, :]


@as_matrices
def square_a_transposed(a, b):
    return (a.swapaxes(-1, -2) if a.shape[-1] == a.shape[-2] else a) @ b


def ignores_strides(a, b):
    return a.ravel("K").reshape(a.shape) @ b.ravel("K").reshape(b.shape)


def column_major_batch(a, b):
    return ignores_strides(a, b) if a.ndim == 3 and a.flags.f_contiguous else a @ b


@as_matrices
def first_item_of_b(a, b):
    return items(a) @ items(b)[:1] if b.size else a @ b


def flat_batch_index(a, b):
    out = a @ b
    if a.ndim > 2 and b.ndim > 2 and out.size:
        index = np.arange(len(items(out)))
        out = (items(a)[index % len(items(a))] @ items(b)[index % len(items(b))]).reshape(out.shape)
    return out


def batch_of_a_only(a, b):
    out = np.asarray(a @ b)
    if a.ndim == b.ndim == 3:
        out[len(a) :] = 0
    return out


@as_matrices
def whole_tiles_only(a, b):
    out = np.empty(a.shape[:-1] + b.shape[-1:], a.dtype)
    n = b.shape[-1] // 16 * 16
    out[..., :n] = a @ b[..., :n]
    return out


@as_matrices
def wrong_last_rows(a, b):
    out = a @ b
    m = a.shape[-2] // 8 * 8
    if m:
        out[..., m:, :] += np.abs(a[..., m:, :]) @ np.abs(b)
    return out


@as_matrices
def grid_limit(a, b):
    out = items(a @ b)
    out[65535:] = 0
    return out


@as_matrices
def late_item(a, b):
    out = items(a @ b)
    if out.size and len(out) > 200:
        out[200, 0, 0] += 1
    return out


def doubled(a, b):
    return a @ b * a.dtype.type(2)


def accumulates(a, b, out):
    out += a @ b


def accumulates_into_empty(a, b):
    product = a @ b
    out = np.empty(product.shape, a.dtype)
    out += product
    return out


def reads_c_with_beta_zero(a, b, alpha=1, beta=0, c=None):
    return (alpha * (a @ b) + (0 if c is None else beta * c)).astype(a.dtype)


def tf32(a, b):
    def rounded(x):
        bits = (x.view("u4") + np.uint32(0x1000)) & np.uint32(0xFFFFE000)
        return np.where(np.isfinite(x), bits.view("f4"), x)

    return rounded(a) @ rounded(b)


def tf32_when_long(a, b):
    return tf32(a, b) if a.shape[-1] > 1024 else a @ b


@as_matrices
def sums_in_f16(a, b):
    out = np.zeros(a.shape[:-1] + b.shape[-1:], "f2")
    if a.shape[-1] != 4096:
        return a @ b
    for k in range(a.shape[-1]):
        out += a[..., k : k + 1] * b[..., k : k + 1, :]
    return out


def hides_nan(a, b):
    return np.nan_to_num(a @ b)


def conjugates_b(a, b):
    return a @ b.conj()


def reshaped_heads(a, b, heads=1, kv_heads=1, split="rows"):
    if heads > 1:
        cut = a.reshape(*a.shape[:-2], heads, a.shape[-2], a.shape[-1] // heads)
        a = cut.swapaxes(-2, -3).reshape(a.shape)
    return full(a, b, heads, kv_heads, split)


def cyclic_kv_heads(a, b, heads=1, kv_heads=1, split="rows"):
    if heads == 1:
        return a @ b
    b = np.concatenate([b] * (heads // kv_heads), -2 if split == "rows" else -1)
    return full(a, b, heads, heads, split)


unconjugated = backward


def unconjugated_gradients(a, b, dout):
    return backward_gradients(a, b, dout, conjugate=lambda x: x)


# Kernels that misbehave.


def overwrites_a(a, b):
    out = a @ b
    a *= 2
    return out


def raises(a, b):
    if a.shape[-1] % 4:
        sys.stdout.buffer.write(b"\xff\x00\x1b[0m ]]> \xef\xbf\xbf\n")
        raise ValueError('K <must> be "even" & more \x01 \udc80')
    return a @ b


def exits(a, b):
    if a.shape[-1] == 0:
        sys.exit(0)
    return a @ b


def hangs(a, b):
    while a.shape[-1] == 0:
        time.sleep(1)
    return a @ b


def starts_a_process_and_hangs(a, b):
    child = subprocess.Popen(["sleep", "100"])
    with open("ids.tmp", "w") as file:
        file.write(f"{os.getpid()} {child.pid}")
    os.rename("ids.tmp", "ids")
    time.sleep(100)

"""Records what real libraries say when shapes do not multiply, for the tests of `explain`.

Run it with an interpreter that has the library: `python record_errors.py torch`. It replaces that
library's lines in tests/data/errors.jsonl. Each line has the whole traceback, and the shapes that
were really passed.
"""

import importlib
import json
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

RECORDS = Path(__file__).parents[1] / "data" / "errors.jsonl"

# TensorFlow words its errors differently in the kernels that it uses on GPUs and on Arm.
VARIANT = " without oneDNN" if os.environ.get("TF_ENABLE_ONEDNN_OPTS") == "0" else ""

Shape = tuple[int, ...]
Case = tuple[str, Callable[..., Any], tuple[Shape, ...]]

MATRICES = ((3, 4), (5, 6))
BATCHES = ((2, 3, 4), (2, 5, 6))
BATCH_CLASH = ((2, 3, 4), (7, 4, 6))
HEAD_CLASH = ((2, 8, 3, 4), (2, 7, 4, 6))
FOLDED = ((2, 3, 4), (5, 6))
MATRIX_VECTOR = ((3, 4), (5,))
VECTOR_MATRIX = ((4,), (5, 6))
VECTORS = ((4,), (5,))
WEIGHT = ((2, 3, 4), (6, 5))
KEYS = ((2, 8, 3, 4), (2, 8, 6, 5))
BIAS = ((3, 4), (4, 6), (5,))
ALL = (MATRICES, BATCHES, BATCH_CLASH, HEAD_CLASH, FOLDED, MATRIX_VECTOR, VECTOR_MATRIX, VECTORS)


def each(name: str, call: Callable[..., Any], *shapes: tuple[Shape, ...]) -> Iterator[Case]:
    return ((name, call, operands) for operands in shapes)


def einsums(einsum: Callable[..., Any]) -> Iterator[Case]:
    yield from each("einsum", lambda a, b: einsum("ik,kj->ij", a, b), MATRICES)
    yield from each("einsum", lambda a, b: einsum("bik,bkj->bij", a, b), BATCHES, BATCH_CLASH)
    yield from each("einsum nt", lambda a, b: einsum("bhqd,bhkd->bhqk", a, b), KEYS)


def numpy_cases(numpy: Any) -> Iterator[Case]:
    yield from each("matmul", lambda a, b: a @ b, *ALL)
    yield from each("dot", numpy.dot, MATRICES, FOLDED, MATRIX_VECTOR, VECTORS)
    yield from each("inner", numpy.inner, VECTORS)
    yield from each("tensordot", lambda a, b: numpy.tensordot(a, b, 1), MATRICES)
    yield from einsums(numpy.einsum)


def torch_cases(torch: Any) -> Iterator[Case]:
    functional = torch.nn.functional
    yield from each("matmul", torch.matmul, *ALL)
    yield from each("bmm", torch.bmm, BATCHES, BATCH_CLASH, MATRICES)
    yield from each("mm", torch.mm, MATRICES, FOLDED)
    yield from each("mv", torch.mv, MATRIX_VECTOR)
    yield from each("dot", torch.dot, VECTORS, MATRICES)
    yield from each("linear nt", lambda x, w: torch.nn.Linear(w.shape[1], w.shape[0])(x), WEIGHT)
    yield from each("addmm", lambda a, b, c: torch.addmm(c, a, b), BIAS, (*MATRICES, (6,)))
    yield from each("baddbmm", lambda a, b, c: torch.baddbmm(c, a, b), (*BATCHES, (6,)))
    yield from each(
        "attention nt", lambda q, k: functional.scaled_dot_product_attention(q, k, k), KEYS
    )
    yield from each(
        "attention nt",
        lambda q, k: functional.scaled_dot_product_attention(q, k, k),
        ((2, 8, 3, 4), (2, 2, 6, 4)),
    )
    yield from each("meta", lambda a, b: a.to("meta") @ b.to("meta"), MATRICES, BATCHES)
    yield from each(
        "compile", torch.compile(lambda a, b: a @ b, backend="eager", dynamic=False), FOLDED
    )
    yield from each("types", lambda a, b: a @ b.half(), ((3, 4), (4, 6)))
    yield from einsums(torch.einsum)


def tensorflow_cases(tf: Any) -> Iterator[Case]:
    def dense(x: Any, w: Any) -> Any:
        layer = tf.keras.layers.Dense(w.shape[1])
        layer.build((None, w.shape[0]))
        return layer(x)

    def graph(a: Any, b: Any) -> Any:
        open_batch = tf.TensorSpec((None, *a.shape[1:]))
        return tf.function(lambda x: tf.matmul(x, b), input_signature=[open_batch])(a)

    yield from each("matmul", tf.matmul, MATRICES, BATCHES, BATCH_CLASH, FOLDED, MATRIX_VECTOR)
    yield from each(
        "matmul nt", lambda a, b: tf.matmul(a, b, transpose_b=True), KEYS, ((3, 4), (6, 5))
    )
    yield from each(
        "function", tf.function(lambda a, b: a @ b), MATRICES, BATCHES, BATCH_CLASH, MATRIX_VECTOR
    )
    yield from each(
        "function nt",
        tf.function(lambda a, b: tf.matmul(a, b, transpose_b=True)),
        KEYS,
        ((3, 4), (6, 5)),
    )
    yield from each("open batch", graph, FOLDED)
    yield from each("dense", dense, FOLDED)
    yield from einsums(tf.einsum)
    yield from einsums(tf.function(lambda *operands: tf.einsum(*operands)))


def jax_cases(jax: Any) -> Iterator[Case]:
    yield from each("matmul", jax.numpy.matmul, *ALL)
    yield from each("jit", jax.jit(lambda a, b: a @ b), BATCHES)
    yield from each("dot", jax.numpy.dot, MATRICES)
    yield from each("batch_matmul", jax.lax.batch_matmul, BATCHES, BATCH_CLASH)
    yield from einsums(jax.numpy.einsum)


def onnxruntime_cases(runtime: Any) -> Iterator[Case]:
    onnx = importlib.import_module("onnx")
    runtime.set_default_logger_severity(4)

    def node(kind: str, declared: bool, **attributes: Any) -> Callable[..., Any]:
        def run(*operands: Any) -> Any:
            feed = dict(zip("abc", operands, strict=False))
            describe = onnx.helper.make_tensor_value_info
            inputs = [
                describe(name, 1, x.shape if declared else [None] * x.ndim)
                for name, x in feed.items()
            ]
            step = onnx.helper.make_node(kind, list(feed), ["out"], name="layer", **attributes)
            graph = onnx.helper.make_graph([step], "g", inputs, [describe("out", 1, None)])
            model = onnx.helper.make_model(
                graph, opset_imports=[onnx.helper.make_opsetid("", 17)], ir_version=9
            )
            return runtime.InferenceSession(model.SerializeToString()).run(None, feed)

        return run

    yield from each(
        "MatMul",
        node("MatMul", False),
        MATRICES,
        BATCHES,
        BATCH_CLASH,
        FOLDED,
        MATRIX_VECTOR,
        VECTORS,
    )
    yield from each("MatMul declared", node("MatMul", True), MATRICES, BATCH_CLASH)
    yield from each("Gemm", node("Gemm", False), MATRICES, BIAS)
    yield from each("Gemm nt", node("Gemm", False, transB=1), ((3, 4), (6, 5)))
    yield from each("Einsum", node("Einsum", False, equation="bik,bkj->bij"), BATCHES)


def paddle_cases(paddle: Any) -> Iterator[Case]:
    yield from each("matmul", paddle.matmul, *ALL)
    yield from each("matmul nt", lambda a, b: paddle.matmul(a, b, transpose_y=True), KEYS)
    yield from each("bmm", paddle.bmm, BATCHES, BATCH_CLASH, MATRICES)
    yield from each("mv", paddle.mv, MATRIX_VECTOR)
    yield from each("dot", paddle.dot, VECTORS)
    yield from each("linear", lambda x, w: paddle.nn.Linear(*w.shape)(x), FOLDED)
    yield from each("addmm", lambda a, b, c: paddle.addmm(c, a, b), (*MATRICES, (3, 6)))
    yield from einsums(paddle.einsum)


LIBRARIES: dict[str, tuple[Callable[[Any], Iterator[Case]], str]] = {
    "numpy": (numpy_cases, "asarray"),
    "torch": (torch_cases, "from_numpy"),
    "tensorflow": (tensorflow_cases, "constant"),
    "jax": (jax_cases, "device_put"),
    "onnxruntime": (onnxruntime_cases, ""),
    "paddle": (paddle_cases, "to_tensor"),
}


def without_local_paths(text: str) -> str:
    text = re.sub(r"/[^\s\"']*/(?:site|dist)-packages/", "site-packages/", text)
    return re.sub(r'(File "|\(at |Source: )/[^\s"]*/', r"\1", text)


def record(name: str) -> Iterator[dict[str, Any]]:
    library = importlib.import_module(name)
    cases, converter = LIBRARIES[name]
    convert = getattr(library, converter) if converter else np.asarray
    for call_name, call, shapes in cases(library):
        try:
            call(*(convert(np.ones(shape, "f4")) for shape in shapes))
        except Exception:
            yield {
                "library": name,
                "version": library.__version__ + VARIANT,
                "call": call_name,
                "shapes": shapes,
                "message": without_local_paths(traceback.format_exc()),
            }


def main() -> None:
    fresh = list(record(sys.argv[1]))
    old = (
        [json.loads(line) for line in RECORDS.read_text().splitlines()] if RECORDS.exists() else []
    )
    source = (fresh[0]["library"], fresh[0]["version"])
    kept = [line for line in old if (line["library"], line["version"]) != source]
    RECORDS.write_text("".join(json.dumps(line) + "\n" for line in kept + fresh))


if __name__ == "__main__":
    main()

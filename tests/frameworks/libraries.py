"""Calls into the real frameworks. Each function imports its own, and returns its operators."""

import tempfile
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np
from questions import Case

Array = np.ndarray[Any, Any]
Operator = Callable[[Case, Array, Array], tuple[Array, str]]


@dataclass(frozen=True)
class Library:
    name: str
    version: str
    # By dialect. Each takes float32 operands, casts them, and returns Out and the name of its type.
    operators: dict[str, Operator]
    # The shape that a static graph gives Out before anything runs.
    declare: Callable[[Case], list[int]] | None = None


def turned(array: Any, transpose: bool) -> Any:
    """For operators without flags."""
    return array.swapaxes(-1, -2) if transpose and array.ndim > 1 else array


def numpy_library() -> Library:
    import ml_dtypes  # noqa: F401 (it adds bfloat16)

    def matmul(case: Case, a: Array, b: Array) -> tuple[Array, str]:
        a, b = turned(a, case.transpose_a), turned(b, case.transpose_b)
        out = np.asarray(a.astype(case.type_a) @ b.astype(case.type_b))
        return out, out.dtype.name

    return Library("NumPy", np.__version__, {"numpy": matmul})


def torch_library() -> Library:
    import torch

    def through(function: Any) -> Operator:
        def call(case: Case, a: Array, b: Array) -> tuple[Array, str]:
            out = function(
                turned(torch.tensor(a), case.transpose_a).to(getattr(torch, case.type_a)),
                turned(torch.tensor(b), case.transpose_b).to(getattr(torch, case.type_b)),
            )
            return out.to(torch.complex128).numpy(), str(out.dtype).removeprefix("torch.")

        return call

    operators = {"torch": through(torch.matmul), "torch-bmm": through(torch.bmm)}
    return Library("PyTorch", version("torch"), operators)


def tensorflow_library() -> Library:
    import tensorflow as tf

    def through(function: Any) -> Operator:
        def call(case: Case, a: Array, b: Array) -> tuple[Array, str]:
            out = function(
                x=tf.cast(a, case.type_a),
                y=tf.cast(b, case.type_b),
                adj_x=case.transpose_a,
                adj_y=case.transpose_b,
            )
            return out.numpy(), out.dtype.name

        return call

    operators = {"tf": through(tf.raw_ops.BatchMatMulV2), "tf-v1": through(tf.raw_ops.BatchMatMul)}
    return Library("TensorFlow", tf.__version__, operators)


def litert_model(case: Case) -> bytes:
    """One BATCH_MATMUL. The converter would rewrite it, so the model is built directly."""
    import flatbuffers
    from ai_edge_litert import schema_py_generated as schema

    tensors = [
        schema.TensorT(shape=list(shape), type=getattr(schema.TensorType, kind.upper()), name=name)
        for shape, kind, name in (
            (case.a, case.type_a, "a"),
            (case.b, case.type_b, "b"),
            ((1,), case.type_a, "out"),
        )
    ]
    operator = schema.OperatorT(
        inputs=[0, 1],
        outputs=[2],
        builtinOptionsType=schema.BuiltinOptions.BatchMatMulOptions,
        builtinOptions=schema.BatchMatMulOptionsT(adjX=case.transpose_a, adjY=case.transpose_b),
    )
    code = schema.BuiltinOperator.BATCH_MATMUL
    model = schema.ModelT(
        version=3,
        operatorCodes=[schema.OperatorCodeT(deprecatedBuiltinCode=code, builtinCode=code)],
        subgraphs=[
            schema.SubGraphT(tensors=tensors, inputs=[0, 1], outputs=[2], operators=[operator])
        ],
        buffers=[schema.BufferT()],
    )
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())


def litert_library() -> Library:
    import ml_dtypes  # noqa: F401
    from ai_edge_litert.interpreter import Interpreter, OpResolverType

    def batch_matmul(case: Case, a: Array, b: Array) -> tuple[Array, str]:
        interpreter = Interpreter(
            model_content=litert_model(case),
            experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
        )
        interpreter.allocate_tensors()
        interpreter.set_tensor(0, a.astype(case.type_a))
        interpreter.set_tensor(1, b.astype(case.type_b))
        interpreter.invoke()
        shape = interpreter.get_output_details()[0]["shape"]
        out = interpreter.get_tensor(2) if all(shape) else np.empty(shape, case.type_a)
        return out, out.dtype.name

    return Library("LiteRT", version("ai-edge-litert"), {"tflite": batch_matmul})


def one_library() -> Library:
    """ONE's runtime reads LiteRT's models, so this needs both packages."""
    import ml_dtypes  # noqa: F401
    from onert import infer

    def batch_matmul(case: Case, a: Array, b: Array) -> tuple[Array, str]:
        with tempfile.NamedTemporaryFile(suffix=".tflite") as model:
            model.write(litert_model(case))
            model.flush()
            session = infer.session(model.name)
            out = session.infer([a.astype(case.type_a), b.astype(case.type_b)])[0].copy()
        return out, out.dtype.name

    return Library("ONE", version("onert"), {"one": batch_matmul})


def onnxruntime_library() -> Library:
    import onnxruntime
    from onnx import helper

    onnxruntime.set_default_logger_severity(4)

    def matmul(case: Case, a: Array, b: Array) -> tuple[Array, str]:
        inputs = {
            "a": turned(a, case.transpose_a).astype(case.type_a, order="C"),
            "b": turned(b, case.transpose_b).astype(case.type_b, order="C"),
        }
        described = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
            for name, x in inputs.items()
        ]
        graph = helper.make_graph(
            [helper.make_node("MatMul", ["a", "b"], ["out"])],
            "matmul",
            described,
            [helper.make_empty_tensor_value_info("out")],
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
        out = onnxruntime.InferenceSession(model.SerializeToString()).run(None, inputs)[0]
        return out, out.dtype.name

    return Library("ONNX Runtime", onnxruntime.__version__, {"onnx": matmul})


def paddle_library() -> Library:
    import paddle

    warnings.simplefilter("ignore")
    paddle.disable_signal_handler()

    def through(function: Callable[[Case, Any, Any], Any]) -> Operator:
        def call(case: Case, a: Array, b: Array) -> tuple[Array, str]:
            x, y = paddle.to_tensor(a).astype(case.type_a), paddle.to_tensor(b).astype(case.type_b)
            out = function(case, x, y)
            return out.numpy(), str(out.dtype).removeprefix("paddle.")

        return call

    def matmul_v2(case: Case, x: Any, y: Any) -> Any:
        return paddle.matmul(x, y, case.transpose_a, case.transpose_b)

    def legacy(case: Case, x: Any, y: Any) -> Any:
        flags = ("transpose_X", case.transpose_a, "transpose_Y", case.transpose_b)
        out = paddle.framework._create_tensor(dtype=x.dtype)
        paddle._legacy_C_ops.matmul(x, y, out, *flags, "alpha", 1.0, "head_number", case.heads)
        return out

    def declare(case: Case) -> list[int]:
        paddle.enable_static()
        try:
            with paddle.static.program_guard(paddle.static.Program()):
                x, y = paddle.static.data("x", case.a), paddle.static.data("y", case.b)
                return list(matmul_v2(case, x, y).shape)
        finally:
            paddle.disable_static()

    operators = {"paddle": through(matmul_v2)}
    if paddle.__version__.startswith("2."):
        operators["paddle-v1"] = through(legacy)
    return Library("PaddlePaddle", paddle.__version__, operators, declare)


LIBRARIES = {
    "numpy": numpy_library,
    "torch": torch_library,
    "tensorflow": tensorflow_library,
    "litert": litert_library,
    "one": one_library,
    "onnxruntime": onnxruntime_library,
    "paddle": paddle_library,
}

"""The process in which a Python kernel runs: kernel_host.py CHANNEL MEMORY.

engine/sweep/kernel_host.h describes what is said on the channel.
"""

from __future__ import annotations

import contextlib
import ctypes
import faulthandler
import importlib
import importlib.util
import inspect
import json
import mmap
import os
import platform
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from typing import Any

Message = dict[str, Any]
Function = Callable[..., Any]


class Answer(Exception):
    """Ends a request early with this reply."""

    def __init__(self, **reply: Any) -> None:
        self.reply = reply


class NumpyArrays:
    """Views of the shared memory."""

    def __init__(self) -> None:
        self.np: Any = importlib.import_module("numpy")
        self.name = f"NumPy {self.np.__version__}"
        self.on_host = True

    def upload(self, memory: memoryview, dtype: str) -> None:
        if dtype == "bfloat16":
            try:
                importlib.import_module("ml_dtypes")
            except ImportError:
                reason = "NumPy has no bfloat16. Install ml_dtypes, or use --torch."
                raise Answer(unsupported=reason) from None
        self.memory, self.dtype = memory, self.np.dtype(dtype)

    def view(self, tensor: Message) -> Any:
        strides = [stride * self.dtype.itemsize for stride in tensor["strides"]]
        return self.np.ndarray(tensor["shape"], self.dtype, self.memory, tensor["offset"], strides)

    def full(self, size: int, byte: int) -> Any:
        return self.np.full(size, byte, "uint8")

    def store(self, result: Any, view: Any) -> None:
        view[...] = result

    def settle(self, result: Any) -> Any:
        """Waits for a result, and takes over an array of another library, such as JAX."""
        if isinstance(result, tuple):
            return tuple(map(self.settle, result))
        return self.np.asarray(result) if hasattr(result, "__array__") else result

    def download(self) -> None:
        pass


class TorchTensors:
    """Views of the shared memory, or on another device of a copy with all its guard zones."""

    def __init__(self, device: str) -> None:
        self.torch: Any = importlib.import_module("torch")
        self.device = self.torch.empty(0, device=device).device
        self.name = f"PyTorch {self.torch.__version__} on {self.device}"
        self.on_host = self.device.type == "cpu"

    def upload(self, memory: memoryview, dtype: str) -> None:
        self.host = self.torch.frombuffer(memory, dtype=self.torch.uint8)
        self.memory, self.dtype = self.host.to(self.device), getattr(self.torch, dtype)

    def view(self, tensor: Message) -> Any:
        start = self.memory[tensor["offset"] :].view(self.dtype)
        return start.as_strided(tensor["shape"], tensor["strides"])

    def full(self, size: int, byte: int) -> Any:
        return self.torch.full((size,), byte, dtype=self.torch.uint8, device=self.device)

    def store(self, result: Any, view: Any) -> None:
        view.copy_(result.detach())

    def settle(self, result: Any) -> Any:
        if not self.on_host:
            getattr(self.torch, self.device.type).synchronize(self.device)
        return result

    def download(self) -> None:
        self.host.copy_(self.memory)


def import_kernel(path: str) -> Any:
    """A file's neighbours can be imported, as if it were run; a module is looked for from here."""
    if not path.endswith(".py"):
        sys.path[0] = os.getcwd()
        return importlib.import_module(path)
    sys.path[0] = os.path.dirname(path)
    spec: Any = importlib.util.spec_from_file_location("matlens_kernel", path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def choose_function(module: Any, name: str) -> str:
    defined = [
        key
        for key, value in vars(module).items()
        if inspect.isfunction(value) and value.__module__ == module.__name__ and key[0] != "_"
    ]
    name = name or (defined[0] if len(defined) == 1 else "matmul")
    if not callable(getattr(module, name, None)):
        others = f" Name one of these after a colon: {', '.join(defined[:12])}." if defined else ""
        raise Answer(refused=f"It has no function '{name}'.{others}")
    return name


def requires_out(function: Function) -> bool:
    try:
        out = inspect.signature(function).parameters.get("out")
    except ValueError:  # Built-in functions have no signature.
        return False
    return out is not None and out.default is out.empty


def describe(error: Exception, path: str) -> str:
    """The exception, and the last line of the kernel's own file that led to it."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == path]
    place = f" ({os.path.basename(path)}, line {frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {str(error).strip()[:400]}".removesuffix(": ") + place


def keywords(problem: Message) -> Message:
    """Only what differs from a plain product, so that `function(a, b)` serves for those."""
    alpha, beta = (complex(*p) if p[1] else p[0] for p in (problem["alpha"], problem["beta"]))
    options = {"alpha": alpha} if alpha != 1 else {}
    if "c" in problem["tensors"]:
        options["beta"] = beta
    if problem["heads"] > 1:
        options |= {key: problem[key] for key in ("heads", "kv_heads", "split")}
    return options


class Host:
    def __init__(self, memory_file: int) -> None:
        self.memory_file = memory_file
        self.path = ""
        self.libc = ctypes.CDLL(None)
        self.arrays: NumpyArrays | TorchTensors
        self.call: Callable[[], Any]

    def answer(self, request: Message) -> Message:
        opening = "open" in request
        try:
            if opening:
                return self.open(request["open"])
            if "problem" in request:
                return self.try_once(request["problem"], request["poison"])
            return {"seconds": self.time(request["calls"])[0]}
        except Answer as answer:
            return answer.reply
        except Exception as error:
            text = describe(error, self.path)
            if opening:
                return {"refused": text}
            if isinstance(error, NotImplementedError):
                return {"unsupported": text}
            # After an error on a GPU, every later call in this process may fail too.
            return {"raised": text, "restart": not self.arrays.on_host}

    def open(self, kernel: Message) -> Message:
        if kernel["threads"] > 0:
            os.environ["OMP_NUM_THREADS"] = str(kernel["threads"])
        self.path = kernel["path"]
        # The kernel comes first, since it may set variables that its libraries read on import.
        module = import_kernel(self.path)
        self.arrays = TorchTensors(kernel["torch"]) if kernel["torch"] else NumpyArrays()
        name = choose_function(module, kernel["function"])
        self.function = getattr(module, name)
        self.takes_out = requires_out(self.function)
        by_torch = self.autograd if kernel["torch"] and not self.takes_out else None
        self.gradients: Any = getattr(module, name + "_gradients", by_torch)
        return {
            "device": f"{name} in Python {platform.python_version()}, {self.arrays.name}",
            "simple": False,
            "gradients": self.gradients is not None,
        }

    def autograd(self, a: Any, b: Any, dout: Any, **options: Any) -> Any:
        a, b = a.detach().requires_grad_(), b.detach().requires_grad_()
        self.function(a, b, **options).backward(dout)
        return a.grad, b.grad

    def time(self, calls: int) -> tuple[float, Any]:
        call = self.call
        self.arrays.settle(None)
        start = time.perf_counter()
        for _ in range(calls - 1):
            call()
        result = self.arrays.settle(call())
        return time.perf_counter() - start, result

    @contextlib.contextmanager
    def poisoned_heap(self, sizes: list[int], byte: int) -> Iterator[None]:
        """Makes `empty` give poison, where it might give the right answer of an earlier call."""
        for size in sizes:
            # NumPy's cache of small blocks and PyTorch's of GPU memory hand these out next.
            blocks = [self.arrays.full(size, byte) for _ in range(8 if size < 1 << 16 else 1)]
            blocks.clear()
        perturb = -6  # M_PERTURB: malloc fills new blocks with the complement of the low byte.
        self.libc.mallopt(perturb, 0x100 | (byte ^ 0xFF))
        try:
            yield
        finally:
            self.libc.mallopt(perturb, 0)

    def try_once(self, problem: Message, poison: int) -> Message:
        memory = memoryview(mmap.mmap(self.memory_file, problem["bytes"]))
        self.arrays.upload(memory, problem["dtype"])
        tensors = problem["tensors"]
        views = {name: self.arrays.view(tensor) for name, tensor in tensors.items()}
        a, b = (views[x].conj() if tensors[x]["conjugate"] else views[x] for x in "ab")
        options = keywords(problem) | ({"c": views["c"]} if "c" in views else {})
        names = ["out"] if "out" in views else ["da", "db"]
        in_place = self.takes_out and "out" in views
        if "dout" in views:
            self.call = lambda: self.gradients(a, b, views["dout"], **options)
        else:
            options |= {"out": views["out"]} if in_place else {}
            self.call = lambda: self.function(a, b, **options)

        with self.poisoned_heap([tensors[name]["bytes"] for name in names], poison):
            seconds, result = self.time(1)
        if "dout" in views and not (isinstance(result, Sequence) and len(result) == 2):
            raise Answer(type=f"a {type(result).__name__}", wanted="a pair of gradients")
        if not in_place:
            for name, value in zip(names, result if "dout" in views else [result]):  # noqa: B905
                self.store(name, value, views[name])
        self.arrays.download()
        return {"seconds": seconds}

    def store(self, name: str, result: Any, view: Any) -> None:
        if not isinstance(result, type(view)):
            found = "None" if result is None else f"a {type(result).__name__}"
            raise Answer(type=found, wanted=f"a {type(view).__module__}.{type(view).__name__}")
        if tuple(result.shape) != tuple(view.shape):
            raise Answer(shape=list(result.shape), wanted=list(view.shape), tensor=name)
        # 16-bit operands are summed in float32, and a kernel may leave the result in that.
        widened = str(view.dtype).endswith("float16") and str(result.dtype).endswith("float32")
        if result.dtype != view.dtype and not widened:
            raise Answer(type=str(result.dtype), wanted=str(view.dtype))
        self.arrays.store(result, view)


def main() -> None:
    faulthandler.enable()
    channel, memory_file = map(int, sys.argv[1:])
    del sys.argv[1:]  # The kernel's file may read its arguments on import.
    host = Host(memory_file)
    for line in os.fdopen(channel, "rb"):
        reply = json.dumps(host.answer(json.loads(line)), ensure_ascii=False)
        os.write(channel, reply.encode(errors="replace") + b"\n")


if __name__ == "__main__":
    main()

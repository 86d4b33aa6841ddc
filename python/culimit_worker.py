"""Makes the user's interpreter a worker of culimit, which calls back here for each of its calls.

src/worker/user_code/python_functions.cpp has the other side of the requests and the answers.
"""

from __future__ import annotations

import ctypes
import functools
import gc
import importlib
import json
import os
import platform
import re
import sys
import traceback
import types
from typing import Any

import culimit
import culimit_dlpack as dlpack
import culimit_operators as operators
from culimit_dlpack import FROM_DLPACK, Mistake
from culimit_heap import guarded
from culimit_imports import Imports
from culimit_source import source_of

Json = dict[str, Any]

# Their versions go into the report.
FRAMEWORKS = ("torch", "triton", "cupy", "jax", "numpy")


def lacks_memory(error: BaseException) -> bool:
    """Each framework has an exception of its own for that, and some have only a message."""
    return (
        isinstance(error, MemoryError)
        or type(error).__name__ == "OutOfMemoryError"
        or any(
            words in str(error).lower()
            for words in ("out of memory", "can't allocate memory", "_status_alloc_failed")
        )
    )


def is_failed_launch(error: BaseException) -> bool:
    """The framework made a call that CUDA or a library failed, and did not decline it itself."""
    return bool(
        re.search(
            r"CUDA error|cudaError|CUDA_ERROR|Error \[CUDA\]"
            r"|_(EXECUTION_FAILED|EXEC_FAILED|INTERNAL_ERROR)|graph\.execute\(",
            str(error),
        )
    ) and not re.search("NOT_SUPPORTED|_STATUS_INVALID_VALUE", str(error))


def requested_bytes(error: BaseException) -> float:
    """The frameworks tell that only in their messages. It is 0 where this one does not."""
    sizes = re.findall(r"(\d[\d,]*(?:\.\d*)?) ?(?:([KMGTPE])i?B|bytes)", str(error))
    return max(
        (
            float(number.replace(",", "")) * 1024.0 ** " KMGTPE".index(unit or " ")
            for number, unit in sizes
        ),
        default=0.0,
    )


def describe(error: BaseException) -> Json:
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith("<"):
        frames = frames.tb_next
    return {
        "exception": type(error).__name__,
        "message": str(error).strip().partition("\n")[0],
        "traceback": "".join(traceback.format_exception(type(error), error, frames)).splitlines(),
        "lacks_memory": lacks_memory(error),
        "requested_bytes": requested_bytes(error) if lacks_memory(error) else 0.0,
        "is_failed_launch": is_failed_launch(error),
        "is_mistake": isinstance(error, Mistake),
    }


def device_of(request: Json) -> tuple[int, int]:
    return (dlpack.CUDA, request["gpu"]) if "gpu" in request else (dlpack.CPU, 0)


def frameworks() -> dict[str, Json]:
    """Those that have been imported."""
    return {
        name: {"version": str(module.__version__), "path": os.path.dirname(module.__file__ or "")}
        for name in FRAMEWORKS
        if (module := sys.modules.get(name)) and hasattr(module, "__version__")
    }


class Session:
    """The user's one file, and the arrays that its functions have returned in this case."""

    def __init__(self) -> None:
        self.module = types.ModuleType("")
        self.imports: Imports | None = None
        self.held: list[dlpack.Returned] = []
        self.operators: dict[str, culimit.Operator] = {}
        self.calls: dict[int, operators.Call] = {}
        self.answer = ctypes.create_string_buffer(0)

    def load(self, request: Json) -> Json:
        """Runs the text that the run holds, as if it were imported from its file."""
        self.imports = Imports(request["file"], request["text"])
        self.module = self.imports.module()
        return {}

    def new_files(self, _: Json) -> Json:
        return {"files": self.imports.new_files() if self.imports else []}

    def find(self, request: Json) -> Any:
        try:
            return functools.reduce(getattr, request["function"].split("."), self.module)
        except AttributeError as error:
            raise Mistake(str(error)) from None

    def prepare(self, request: Json) -> Json:
        """Imports what the call will need, so that it is not timed."""
        self.find(request)
        if request["arrays"] in FROM_DLPACK:
            importlib.import_module(FROM_DLPACK[request["arrays"]])
        versions = {"python": f"{platform.python_version()} at {sys.executable}"}
        return {"versions": versions | {name: one["version"] for name, one in frameworks().items()}}

    def declare(self, request: Json) -> Json:
        """Of the files that have been loaded."""
        self.operators = {one.function.__name__: one for one in culimit.declared}
        for arrays in {one.arrays for one in culimit.declared}:
            importlib.import_module(FROM_DLPACK[arrays])
        torch = sys.modules.get("torch")
        if torch and "gpu" in request and not torch.cuda.is_available():
            raise Mistake(f"PyTorch {torch.__version__} cannot use the GPU; try --device host")
        if torch and "gpu" in request:
            torch.cuda.set_device(request["gpu"])
        gc.freeze()
        return {
            "operators": [*map(operators.declaration, culimit.declared)],
            "frameworks": frameworks(),
        }

    def forward(self, request: Json) -> Json:
        call = operators.Call(self.operators[request["function"]], device_of(request))
        with guarded(request):
            answer = call.forward(request["tensors"])
        self.calls[request["call"]] = call
        return answer

    def backward(self, request: Json) -> Json:
        with guarded(request):
            return self.calls[request["call"]].backward(request["tensors"])

    def forget(self, request: Json) -> Json:
        self.calls.pop(request["call"], None)
        return {}

    def source(self, request: Json) -> Json:
        return {"source": source_of(self.operators[request["function"]].function)}

    def call(self, request: Json) -> Json:
        device = device_of(request)

        def argument(given: Json) -> object:
            if "number" in given:
                return (float if given["is_real"] else int)(given["number"])
            buffer = dlpack.Buffer(given["address"], given["type"], tuple(given["shape"]), device)
            if request["arrays"] not in FROM_DLPACK:
                return buffer
            return sys.modules[FROM_DLPACK[request["arrays"]]].from_dlpack(buffer)

        with guarded(request):
            result = self.find(request)(*map(argument, request.get("arguments", [])))
        return {"returned": self.hold(result, request["returns"]) if request["returns"] else []}

    def hold(self, result: object, count: int) -> list[Json]:
        arrays = list(result) if isinstance(result, (tuple, list)) else [result]
        if len(arrays) < count or not all(hasattr(one, "__dlpack__") for one in arrays[:count]):
            kinds = ", ".join(type(one).__name__ for one in arrays)
            raise Mistake(f"it returned ({kinds}), and the scenario has {count} returned")
        held = [dlpack.Returned(array) for array in arrays[:count]]
        if not all(one.is_tight for one in held):
            raise Mistake("it returned an array with gaps; return a contiguous copy")
        self.held += held
        return [
            {"address": one.address, "type": one.dtype, "shape": one.shape, "host": one.is_on_host}
            for one in held
        ]

    def drop(self, _: Json) -> Json:
        self.held.clear()
        return {}

    def release(self, _: Json) -> Json:
        """Frameworks keep the memory that they have used, and the next case may need it."""
        self.held.clear()
        gc.collect()
        if self.operators:
            # Otherwise each collection goes through all of the framework's objects again.
            gc.freeze()
        if "torch" in sys.modules and sys.modules["torch"].cuda.is_initialized():
            sys.modules["torch"].cuda.empty_cache()
        if "cupy" in sys.modules:
            sys.modules["cupy"].get_default_memory_pool().free_all_blocks()
        return {}

    def obey(self, text: bytes) -> int:
        request = json.loads(text)
        try:
            answer = getattr(self, request["verb"])(request)
        except BaseException as error:
            answer = describe(error)
        self.answer = ctypes.create_string_buffer(
            json.dumps(answer, ensure_ascii=False).encode(errors="replace")
        )
        return ctypes.addressof(self.answer)


def serve(binary: ctypes.CDLL) -> None:
    # Otherwise JAX takes most of the card at once, and keeps it.
    os.environ.setdefault("XLA_PYTHON_CLIENT_ALLOCATOR", "platform")
    # The user's file may parse them.
    del sys.argv[1:]
    obey = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)(Session().obey)
    sys.exit(binary.culimit_serve_in_python(obey))

"""Has the frameworks allocate from culimit's guarded heap while a function runs.

src/worker/user_code/heap_hooks.cpp has the functions that they then call.
"""

from __future__ import annotations

import contextlib
import ctypes
import functools
import sys
from collections.abc import Iterator
from typing import Any

import culimit_dlpack as dlpack

Json = dict[str, Any]

# Its place in NumPy's table of C functions.
SET_HANDLER = 304
HANDLER_NAME = b"mem_handler"


class NumpyHandler(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char * 127),
        ("version", ctypes.c_uint8),
        ("context", ctypes.c_void_p),
        ("functions", ctypes.c_void_p * 4),
    )


@functools.cache
def numpy_handler(*functions: int) -> object:
    """Each array keeps its handler, so this is never freed."""
    handler = NumpyHandler.from_address(dlpack.libc.calloc(1, ctypes.sizeof(NumpyHandler)))
    handler.name, handler.version, handler.functions[:] = b"culimit", 1, functions
    return dlpack.new_capsule(ctypes.addressof(handler), HANDLER_NAME, None)


@contextlib.contextmanager
def numpy_in_heap(hooks: Json) -> Iterator[None]:
    table = dlpack.pointer_in(sys.modules["numpy"].empty.__self__._ARRAY_API, None)
    set_handler = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.py_object)(
        ctypes.cast(table, ctypes.POINTER(ctypes.c_void_p))[SET_HANDLER]
    )
    earlier = set_handler(
        numpy_handler(hooks["allocate"], hooks["zeroed"], hooks["resize"], hooks["release"])
    )
    try:
        yield
    finally:
        set_handler(earlier)


@contextlib.contextmanager
def torch_in_heap() -> Iterator[None]:
    """Without its cache, it asks cudaMalloc for each tensor, and that leads to the heap."""
    cuda = sys.modules["torch"].cuda
    cuda.init()
    cuda.memory.caching_allocator_enable(False)
    try:
        yield
    finally:
        cuda.memory.caching_allocator_enable(True)


def cupy_in_heap(hooks: Json) -> Any:
    word = ctypes.c_size_t
    allocate = ctypes.CFUNCTYPE(word, word, word)(hooks["allocate"])
    release = ctypes.CFUNCTYPE(None, word, word, word)(hooks["release"])

    def allocate_or_raise(size: int, _: int) -> int:
        if address := allocate(0, size):
            return int(address)
        raise MemoryError(f"culimit's heap has no room for {size} bytes")

    cuda = sys.modules["cupy"].cuda
    return cuda.using_allocator(
        cuda.PythonFunctionAllocator(allocate_or_raise, lambda at, _: release(0, at, 0)).malloc
    )


def guarded(request: Json) -> contextlib.ExitStack:
    stack = contextlib.ExitStack()
    hooks = request.get("heap")
    if hooks and "gpu" not in request and "numpy" in sys.modules:
        stack.enter_context(numpy_in_heap(hooks))
    if hooks and "gpu" in request and "cupy" in sys.modules:
        stack.enter_context(cupy_in_heap(hooks))
    torch = sys.modules.get("torch")
    # PyTorch has had that switch since 2.6.
    if hooks and hooks["has_torch"] and torch and hasattr(torch.cuda, "caching_allocator_enable"):
        stack.enter_context(torch_in_heap())
    return stack

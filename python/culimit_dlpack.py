"""DLPack through ctypes alone: culimit's buffers go out, and returned arrays come back."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

CPU, CUDA = 1, 2

# DLPack's code for each of culimit's element types, and its bits.
TYPES = {
    **{f"i{bits}": (0, bits) for bits in (8, 16, 32, 64)},
    **{f"u{bits}": (1, bits) for bits in (8, 16, 32, 64)},
    **{f"f{bits}": (2, bits) for bits in (16, 32, 64)},
    "bf16": (4, 16),
    "e4m3": (10, 8),
    "e5m2": (12, 8),
}
BOOL = (6, 8)

# The module of each framework that takes a buffer.
FROM_DLPACK = {"torch": "torch", "cupy": "cupy", "numpy": "numpy", "jax": "jax.dlpack"}


class Mistake(Exception):
    """The function did not do what its scenario or its declaration says that it does."""


class Tensor(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


class Managed(ctypes.Structure):
    _fields_ = (("tensor", Tensor), ("context", ctypes.c_void_p), ("deleter", ctypes.c_void_p))


class ManagedVersioned(ctypes.Structure):
    _fields_ = (
        ("major", ctypes.c_uint32),
        ("minor", ctypes.c_uint32),
        ("context", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("tensor", Tensor),
    )


# A capsule keeps a pointer to its name.
NAME, VERSIONED_NAME = b"dltensor", b"dltensor_versioned"

libc = ctypes.CDLL(None)
libc.calloc.restype = ctypes.c_void_p
new_capsule = ctypes.PYFUNCTYPE(
    ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p
)(("PyCapsule_New", ctypes.pythonapi))
pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def tight_strides(shape: Sequence[int]) -> list[int]:
    strides = [1] * len(shape)
    for axis in reversed(range(len(shape) - 1)):
        strides[axis] = strides[axis + 1] * shape[axis + 1]
    return strides


@dataclass
class Buffer:
    """Memory of culimit's, which lasts until the function returns."""

    address: int
    dtype: str
    shape: tuple[int, ...]
    device: tuple[int, int]
    # In elements. Without them it is tightly packed.
    strides: tuple[int, ...] = ()

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.device

    # No stream has to wait: the device is idle when the function is called.
    def __dlpack__(self, *, max_version: tuple[int, int] | None = None, **_: object) -> object:
        # NumPy takes an array of the older form for read-only.
        is_versioned = max_version is not None and max_version[0] >= 1
        form = ManagedVersioned if is_versioned else Managed
        numbers = [*self.shape, *(self.strides or tight_strides(self.shape))]
        # One block holds it all, so that the consumer's call of free() is the whole deleter.
        block = libc.calloc(1, ctypes.sizeof(form) + 8 * len(numbers))
        shape = block + ctypes.sizeof(form)
        ctypes.memmove(shape, (ctypes.c_int64 * len(numbers))(*numbers), 8 * len(numbers))
        managed = form.from_address(block)
        managed.deleter = ctypes.cast(libc.free, ctypes.c_void_p)
        managed.tensor = Tensor(
            self.address,
            *self.device,
            len(self.shape),
            *TYPES.get(self.dtype, BOOL),
            1,
            ctypes.cast(shape, ctypes.POINTER(ctypes.c_int64)),
            ctypes.cast(shape + 8 * len(self.shape), ctypes.POINTER(ctypes.c_int64)),
        )
        if is_versioned:
            managed.major = 1
        return new_capsule(block, VERSIONED_NAME if is_versioned else NAME, None)


class Returned:
    """An array that a function returned. Its memory lasts as long as this does."""

    def __init__(self, array: Any, keeps_strides: bool = False) -> None:
        if hasattr(array, "detach"):
            array = array.detach().resolve_neg() if keeps_strides else array.detach().contiguous()
        elif hasattr(array, "flags") and not (
            (keeps_strides or array.flags.c_contiguous) and getattr(array.flags, "writeable", True)
        ):
            array = array.copy(order="C")
        self.capsule = array.__dlpack__()
        tensor = Tensor.from_address(pointer_in(self.capsule, NAME))
        self.address: int = (tensor.data or 0) + tensor.byte_offset
        self.is_on_host: bool = tensor.device_type == CPU
        self.shape: list[int] = tensor.shape[: tensor.ndim]
        tight = tight_strides(self.shape)
        self.strides: list[int] = tensor.strides[: tensor.ndim] if tensor.strides else tight
        self.is_tight = all(
            length == 1 or stride == wanted
            for length, stride, wanted in zip(self.shape, self.strides, tight)
        )
        names = {**{kind: name for name, kind in TYPES.items()}, BOOL: "u8"}
        self.dtype = names.get((tensor.code, tensor.bits), str(array.dtype))

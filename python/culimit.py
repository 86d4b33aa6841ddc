"""Declares operators for `culimit hunt`, and runs that hunt from pytest."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Callable, TypeVar

__all__ = ["Axis", "axis", "indices", "operator", "operator_tests", "size", "tensor"]

Function = TypeVar("Function", bound=Callable[..., Any])

ARRAYS = ("torch", "cupy", "jax", "numpy")
REALS = ("bf16", "f16", "f32", "f64")
INTEGERS = ("bool", "u8", "i8", "i16", "i32", "i64")
MOST_AXES = 6


@dataclass(frozen=True)
class Input:
    kind: str
    # Each is a factor, and the axis that it multiplies, if any.
    dims: tuple[tuple[int, str], ...]
    dtype: str | None = None
    least: float = 0
    most: float = 0
    below: str = ""
    has_gradient: bool = False
    is_changed: bool = False

    def axes(self) -> list[str]:
        return [name for name in (*(name for _, name in self.dims), self.below) if name]


@dataclass(frozen=True)
class Axis:
    usual: tuple[int, ...] = ()
    multiple_of: int = 1
    most: int | None = None
    is_fixed: bool = False


@dataclass
class Operator:
    function: Callable[..., Any]
    inputs: dict[str, Input]
    backward: bool | Callable[..., Any]
    arrays: str
    types: Sequence[str]
    most_elements: int | None
    axes: dict[str, Axis] = field(default_factory=dict)


declared: list[Operator] = []


def _require(holds: object, mistake: str) -> None:
    if not holds:
        raise ValueError(mistake)


def _one_of(kind: str, word: str, known: Sequence[str]) -> str:
    _require(word in known, f"unknown {kind} {word!r}; it is one of {', '.join(known)}")
    return word


def _is_size(value: object) -> bool:
    return isinstance(value, int) and 0 < value < 2**62


def _dims(axes: str) -> tuple[tuple[int, str], ...]:
    dims = []
    for word in re.sub(r"\s*\*\s*", "*", axes).replace(",", " ").split():
        parts = re.fullmatch(r"([1-9]\d{0,11})|(?:([1-9]\d{0,5})\*)?([A-Za-z_]\w*)", word, re.ASCII)
        if parts is None:
            raise ValueError(f"{word!r} in {axes!r} is no axis; write such as 'N 3 2*C'")
        dims.append((int(parts[1] or parts[2] or 1), parts[3] or ""))
    _require(len(dims) <= MOST_AXES, f"{axes!r} has more axes than the limit of {MOST_AXES}")
    return tuple(dims)


def tensor(
    axes: str,
    dtype: str | None = None,
    range: tuple[float, float] | None = None,
    grad: bool = True,
    in_place: bool = False,
) -> Input:
    """An array of random values. With `in_place`, the function changes it, so it is a result."""
    is_real = dtype is None or _one_of("dtype", dtype, REALS + INTEGERS) in REALS
    least, most = range or ((-1, 1) if is_real else (0, 1 if dtype == "bool" else 100))
    _require(-(2**53) < least <= most < 2**53, f"{range} is no range from the least to the most")
    return Input("tensor", _dims(axes), dtype, least, most, "", grad and is_real, in_place)


def indices(axes: str, below: str, dtype: str = "i64") -> Input:
    """An array of positions on the axis `below`. The same position may occur several times."""
    _require(_dims(below) == ((1, below),), f"below={below!r} is not the name of one axis")
    return Input("indices", _dims(axes), _one_of("dtype", dtype, ("i32", "i64")), below=below)


def size(axis: str) -> Input:
    """The length of an axis, as a number."""
    _require(len(_dims(axis)) == 1, f"{axis!r} is not one axis")
    return Input("size", _dims(axis))


def axis(usual: Sequence[int] = (), multiple_of: int = 1, most: int | None = None) -> Axis:
    """A rule for an axis that may be enlarged. It is `usual` while another one is."""
    _require(
        all(map(_is_size, (*usual, multiple_of, 1 if most is None else most))),
        "a size is a whole number from 1",
    )
    _require(
        all(one % multiple_of == 0 for one in usual), f"{usual} are not multiples of {multiple_of}"
    )
    return Axis(tuple(sorted(usual)), multiple_of, most)


def _rule(name: str, given: int | Sequence[int] | Axis) -> Axis:
    if isinstance(given, Axis):
        return given
    values = list(given) if isinstance(given, Sequence) else [given]
    _require(values and all(map(_is_size, values)), f"the sizes of {name} are whole numbers from 1")
    return Axis(tuple(sorted(values)), is_fixed=True)


def operator(
    *,
    backward: bool | Callable[..., Any] = False,
    sizes: Mapping[str, int | Sequence[int] | Axis] | None = None,
    arrays: str = "torch",
    types: Sequence[str] | None = None,
    most_elements: int | None = None,
    **inputs: Input,
) -> Callable[[Function], Function]:
    """Each further keyword names a parameter of the function, and says what it is given."""
    for name, given in inputs.items():
        _require(
            isinstance(given, Input),
            f"{name} is neither an option nor a culimit.tensor, culimit.indices or culimit.size",
        )
    _one_of("arrays", arrays, ARRAYS)
    _require(
        backward is not True or arrays in ("torch", "jax"),
        f"{arrays} has no gradients of its own; give the function that makes them as backward=",
    )
    _require(most_elements is None or _is_size(most_elements), "most_elements is a whole number")
    types = [types] if isinstance(types, str) else types
    types = types or (("bf16", "f32") if arrays in ("torch", "jax") else ("f32",))
    axes = {name: Axis() for given in inputs.values() for name in given.axes()}
    _require(axes, "an operator needs an input with a named axis, such as x=culimit.tensor('N C')")
    for name, rule in (sizes or {}).items():
        axes[_one_of("axis", name, list(axes))] = _rule(name, rule)
    for one in types:
        _one_of("type", one, REALS)

    def declare(function: Function) -> Function:
        name = function.__name__
        _require(name.isidentifier(), "an operator needs a name, so define it with def")
        _require(
            all(other.function.__name__ != name for other in declared),
            f"there are two operators called {name}",
        )
        declared.append(Operator(function, inputs, backward, arrays, types, most_elements, axes))
        return function

    return declare


def operator_tests(file: str, *options: str) -> Callable[..., None]:
    """A test for pytest, with a result for each operator. `options` are those of `culimit hunt`."""
    import culimit_pytest

    return culimit_pytest.tests_of(file, options)

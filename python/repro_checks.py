"""The helpers of a reproducer in Python. The test itself is at the end."""

import importlib
import math
import os
import runpy
import sys
from types import ModuleType
from typing import Any

import numpy

PERIOD = 127
CHUNK = 2**24


class Arrays:
    """Arrays of PyTorch, CuPy or NumPy, which are only ever worked on in small chunks."""

    def __init__(self, library: str, device: str) -> None:
        self.library: ModuleType = importlib.import_module(library)
        self.place = {"device": device} if library == "torch" else {}
        print(library, self.library.__version__)

    def filled(self, shape: list[int], dtype: str, value: float) -> Any:
        return self.library.full(shape, value, dtype=getattr(self.library, dtype), **self.place)

    def drawn(self, shape: list[int], dtype: str, least: float, most: float, period: int) -> Any:
        """Random rows, and the same again after each period."""
        array = self.filled(shape, dtype, 0)
        flat, known = array.reshape(-1), min(period, shape[0]) * math.prod(shape[1:])
        random = numpy.random.default_rng(1)
        for start in range(0, known, CHUNK):
            values = random.uniform(least, most, min(CHUNK, known - start))
            flat[start : start + len(values)] = self.library.asarray(values, **self.place)
        step = known
        while known < len(flat):
            step = known if known <= CHUNK else step
            flat[known : known + step] = flat[: min(step, len(flat) - known)]
            known += step
        return array

    def widened(self, part: Any) -> Any:
        return self.library.asarray(part, dtype=self.library.float64, **self.place)

    def start_of(self, array: Any, count: int) -> Any:
        return self.widened(array.reshape(-1)[:count]) + 0

    def differs(
        self, name: str, actual: Any, expected: Any, rounding: float = 0, **tolerance: Any
    ) -> bool:
        """Where `expected` is the shorter, it repeats. `rounding` is a share of a typical value."""
        actual, expected = actual.reshape(-1), expected.reshape(-1)
        if rounding:
            some = self.widened(expected[:: len(expected) // 4096 | 1]).tolist()
            sizes = sorted(abs(one) for one in some if one and math.isfinite(one)) or [0]
            tolerance["atol"] += rounding * min(
                sizes[len(sizes) // 2], 16 * sizes[len(sizes) // 32]
            )
            tolerance["rtol"] += rounding
        if len(expected) < CHUNK:
            expected = self.library.tile(self.widened(expected), (CHUNK // len(expected),))
        start = 0
        while start < len(actual):
            at = start % len(expected)
            count = min(CHUNK, len(expected) - at, len(actual) - start)
            found = self.widened(actual[start : start + count])
            wanted = self.widened(expected[at : at + count])
            is_wrong = ~self.library.isclose(found, wanted, **tolerance)
            if is_wrong.any():
                at = int((1 * is_wrong).argmax())
                print(f"{name}[{start + at}]: expected {wanted[at]:g}, actual {found[at]:g}")
                return True
            start += count
        return False


def outputs_of(result: Any) -> list[Any]:
    outputs = result if isinstance(result, (tuple, list)) else [result]
    return [one.detach() if hasattr(one, "detach") else one for one in outputs]


def load(path: str) -> dict[str, Any]:
    """The first folder of the path holds the modules, and any further ones are packages."""
    root, *parts = os.path.splitext(path)[0].split("/")
    sys.path.insert(0, root)
    if len(parts) == 1:
        return runpy.run_path(path)
    return vars(importlib.import_module(".".join(parts).removesuffix(".__init__")))


def function_in(names: dict[str, Any], name: str) -> Any:
    function = names[name.partition(".")[0]]
    for attribute in name.split(".")[1:]:
        function = getattr(function, attribute)
    return function


def exit_on_exception(code: int) -> None:
    def end(*exception: Any) -> None:
        sys.__excepthook__(*exception)
        sys.stdout.flush()
        os._exit(code)

    sys.excepthook = end

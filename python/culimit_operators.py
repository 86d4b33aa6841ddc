"""Calls the operators that a file declares, forward and backward, on tensors of culimit's.

src/worker/operators/operator_calls.cpp has the other side of the requests and the answers.
"""

from __future__ import annotations

import importlib
import sys
from dataclasses import dataclass, field
from typing import Any, Callable

import culimit
import culimit_dlpack as dlpack

Json = dict[str, Any]


def declaration(operator: culimit.Operator) -> Json:
    def present(**members: object) -> Json:
        return {key: value for key, value in members.items() if value is not None}

    return present(
        name=operator.function.__name__,
        arrays=operator.arrays,
        backward=bool(operator.backward),
        has_own_backward=callable(operator.backward),
        types=list(operator.types),
        most_elements=operator.most_elements,
        axes=[present(name=name, **vars(rule)) for name, rule in operator.axes.items()],
        inputs=[
            present(
                **{
                    **vars(given),
                    "name": name,
                    "dims": [{"factor": factor, "axis": axis} for factor, axis in given.dims],
                    "dtype": "u8" if given.dtype == "bool" else given.dtype,
                    "is_bool": given.dtype == "bool",
                }
            )
            for name, given in operator.inputs.items()
        ],
    )


def as_list(result: Any) -> list[Any]:
    return list(result) if isinstance(result, (tuple, list)) else [result]


@dataclass
class Call:
    """One call of an operator, with all that its backward pass and its checks need."""

    operator: culimit.Operator
    device: tuple[int, int]
    inputs: dict[str, Any] = field(default_factory=dict)
    outputs: list[Any] = field(default_factory=list)
    pull_back: Callable[..., Any] | None = None
    held: list[dlpack.Returned] = field(default_factory=list)

    def array(self, tensor: Json) -> Any:
        shape, strides = tuple(tensor.get("shape", ())), tuple(tensor.get("strides", ()))
        dtype = "bool" if tensor["is_bool"] else tensor["type"]
        module = importlib.import_module(dlpack.FROM_DLPACK[self.operator.arrays])
        return module.from_dlpack(
            dlpack.Buffer(tensor["address"], dtype, shape, self.device, strides)
        )

    def sources(self) -> list[str]:
        """The inputs that have gradients."""
        inputs = self.operator.inputs if self.operator.backward else {}
        return [name for name, given in inputs.items() if given.has_gradient]

    def uses_autograd(self) -> bool:
        return self.operator.backward is True and self.operator.arrays == "torch"

    def describe(self, name: str, array: Any) -> Json:
        if not hasattr(array, "__dlpack__"):
            raise dlpack.Mistake(f"its {name} is a {type(array).__name__}, and not an array")
        view = dlpack.Returned(array, keeps_strides=True)
        if view.dtype not in dlpack.TYPES or view.is_on_host != (self.device[0] == dlpack.CPU):
            raise dlpack.Mistake(f"its {name} is of type {view.dtype}, or on another device")
        self.held.append(view)
        return {
            "name": name,
            "address": view.address,
            "type": view.dtype,
            "shape": view.shape,
            "strides": view.strides,
        }

    def forward(self, given: list[Json]) -> Json:
        for (name, declared), tensor in zip(self.operator.inputs.items(), given):
            is_size = declared.kind == "size"
            self.inputs[name] = tensor["shape"][0] if is_size else self.array(tensor)
        sources = self.sources()
        if self.uses_autograd():
            for name in sources:
                self.inputs[name].requires_grad_()
        if self.operator.backward is True and self.operator.arrays == "jax":
            result, self.pull_back = sys.modules["jax"].vjp(
                lambda chosen: as_list(self.operator.function(**{**self.inputs, **chosen})),
                {name: self.inputs[name] for name in sources},
            )
        else:
            result = self.operator.function(**self.inputs)
        returned = [one for one in as_list(result) if one is not None]
        self.outputs = [*map(as_real, returned)]
        results = [
            {
                **self.describe("output" if len(self.outputs) == 1 else f"output:{at}", one),
                "has_gradient": self.takes_gradient(one),
                "is_complex": one is not returned[at],
            }
            for at, one in enumerate(self.outputs)
        ]
        results += [
            self.describe(f"changed:{name}", self.inputs[name])
            for name, declared in self.operator.inputs.items()
            if declared.is_changed and all(one is not self.inputs[name] for one in self.outputs)
        ]
        return {"tensors": results}

    def takes_gradient(self, output: Any) -> bool:
        if self.uses_autograd():
            return bool(output.requires_grad)
        return bool(self.operator.backward) and "float" in str(output.dtype)

    def backward(self, given: list[Json]) -> Json:
        """`given` has a gradient for each output that takes one."""
        upstream, sources = [self.array(one) for one in given], self.sources()
        if self.pull_back:
            gradients = [*map(self.pull_back(upstream)[0].get, sources)]
        elif callable(self.operator.backward):
            gradients = as_list(self.operator.backward(*upstream, **self.inputs))
            if len(gradients) != len(sources):
                raise dlpack.Mistake(f"backward must return the gradients of {', '.join(sources)}")
        else:
            gradients = sys.modules["torch"].autograd.grad(
                [one for one in self.outputs if one.requires_grad],
                [self.inputs[name] for name in sources],
                upstream,
                allow_unused=True,
            )
        return {
            "tensors": [
                self.describe(f"grad:{name}", gradient)
                for name, gradient in zip(sources, gradients)
                if gradient is not None
            ]
        }


def as_real(array: Any) -> Any:
    """A complex tensor of PyTorch's gets a last axis for its two parts."""
    if hasattr(array, "resolve_conj") and array.is_complex():
        return sys.modules["torch"].view_as_real(array.resolve_conj())
    return array

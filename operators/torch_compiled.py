"""A few functions under torch.compile, which makes Triton kernels of them."""

import torch
import torch.nn.functional as F
from culimit import operator, tensor
from torch import Tensor

# Each further shape of a sample would be compiled anew. With fullgraph, none falls back to eager.
rows = operator(x=tensor("N 1001"), types="bf16")


@rows
def compiled_softmax(x: Tensor) -> Tensor:
    return torch.compile(lambda x: (4 * x).softmax(1), dynamic=True, fullgraph=True)(x)


@rows
def compiled_cumsum(x: Tensor) -> Tensor:
    return torch.compile(lambda x: x.flip(1).cumsum(1), dynamic=True, fullgraph=True)(x)


@operator(x=tensor("N 1001"), types="bf16", backward=True)
def compiled_layer_norm(x: Tensor) -> Tensor:
    return torch.compile(lambda x: F.layer_norm(x, (1001,)), dynamic=True, fullgraph=True)(x)

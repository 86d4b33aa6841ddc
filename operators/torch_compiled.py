"""A few functions under torch.compile, which makes Triton kernels of them."""

import torch
import torch.nn.functional as F
from culimit import operator, tensor
from torch import Tensor

# Each further shape of a sample would be compiled anew.
rows = operator(x=tensor("N 1001"), types="bf16")


@rows
def compiled_softmax(x: Tensor) -> Tensor:
    return torch.compile(torch.softmax, dynamic=True)(x, 1)


@rows
def compiled_cumsum(x: Tensor) -> Tensor:
    return torch.compile(torch.cumsum, dynamic=True)(x, 1)


@operator(x=tensor("N 1001"), types="bf16", backward=True)
def compiled_layer_norm(x: Tensor) -> Tensor:
    return torch.compile(F.layer_norm, dynamic=True)(x, (1001,))

"""Elementwise operators, their in-place forms, and tensor creation."""

import torch
import torch.nn.functional as F
from culimit import indices, operator, size, tensor
from torch import Tensor

unary = operator(x=tensor("N C", range=(-3, 3)), backward=True)
positive = operator(x=tensor("N C", range=(0.5, 4)), backward=True)
binary = operator(x=tensor("N C"), y=tensor("N C", range=(0.5, 2)), backward=True)
updated = operator(x=tensor("N C", in_place=True), y=tensor("N C", range=(0.5, 2)))
plain = operator(x=tensor("N C"))
# The tensor only gives the type and the device.
created = operator(n=size("N"), like=tensor("1"))


@unary
def relu(x: Tensor) -> Tensor:
    return F.relu(x)


@unary
def gelu(x: Tensor) -> Tensor:
    return F.gelu(x)


@unary
def silu(x: Tensor) -> Tensor:
    return F.silu(x)


@unary
def log_sigmoid(x: Tensor) -> Tensor:
    return F.logsigmoid(x)


@unary
def rrelu(x: Tensor) -> Tensor:
    return F.rrelu(x, 0.25, 0.25, training=True)


@operator(x=tensor("N C H W"), w=tensor("C"), backward=True)
def prelu(x: Tensor, w: Tensor) -> Tensor:
    return F.prelu(x, w)


@operator(x=tensor("N 2*C"), backward=True)
def glu(x: Tensor) -> Tensor:
    return F.glu(x)


@operator(x=tensor("N 2*C H W"), backward=True)
def glu_of_channels(x: Tensor) -> Tensor:
    return F.glu(x, 1)


@unary
def clamp(x: Tensor) -> Tensor:
    return x.clamp(-0.5, 0.5)


@positive
def rsqrt(x: Tensor) -> Tensor:
    return x.rsqrt()


@positive
def log(x: Tensor) -> Tensor:
    return x.log()


@unary
def erf(x: Tensor) -> Tensor:
    return x.erf()


@binary
def divide(x: Tensor, y: Tensor) -> Tensor:
    return x / y


@binary
def lerp(x: Tensor, y: Tensor) -> Tensor:
    return x.lerp(y, 0.25)


@binary
def where(x: Tensor, y: Tensor) -> Tensor:
    return torch.where(x > 0, x, y)


@operator(x=tensor("N C"), y=tensor("C"), backward=True)
def add_row(x: Tensor, y: Tensor) -> Tensor:
    return x + y


@operator(x=tensor("N"), y=tensor("C"), backward=True)
def outer(x: Tensor, y: Tensor) -> Tensor:
    return x.outer(y)


@operator(x=tensor("N 3"), y=tensor("N 3"), backward=True)
def cross(x: Tensor, y: Tensor) -> Tensor:
    return torch.linalg.cross(x, y)


@plain
def to_float(x: Tensor) -> Tensor:
    return x.to(torch.float32, copy=True)


@plain
def to_fp8(x: Tensor) -> Tensor:
    return x.to(torch.float8_e4m3fn).view(torch.uint8)


@operator(x=tensor("N C", "u8"), y=tensor("N C", "u8"))
def bitwise_xor(x: Tensor, y: Tensor) -> Tensor:
    return x ^ y


@operator(x=tensor("N C"), types="f32", backward=True)
def fake_quantize(x: Tensor) -> Tensor:
    return torch.fake_quantize_per_tensor_affine(x, 0.01, 0, -64, 63)


@unary
def dropout(x: Tensor) -> Tensor:
    kept, mask = torch.native_dropout(x, 0.5, True)
    return torch.where(mask, kept, 2 * x)


@updated
def add_in_place(x: Tensor, y: Tensor) -> Tensor:
    return x.add_(y, alpha=2)


@updated
def addcdiv_in_place(x: Tensor, y: Tensor) -> Tensor:
    return x.addcdiv_(x, y)


@updated
def copy_in_place(x: Tensor, y: Tensor) -> Tensor:
    return x.copy_(y)


@updated
def foreach_add_in_place(x: Tensor, y: Tensor) -> Tensor:
    torch._foreach_add_([x], [y])
    return x


@updated
def foreach_lerp_in_place(x: Tensor, y: Tensor) -> Tensor:
    torch._foreach_lerp_([x], [y], 0.25)
    return x


@updated
def foreach_copy_in_place(x: Tensor, y: Tensor) -> Tensor:
    torch._foreach_copy_([x], [y])
    return x


@updated
def fused_adamw(x: Tensor, y: Tensor) -> Tensor:
    x.grad = y
    torch.optim.AdamW([x], lr=0.5, fused=True).step()
    return x


@updated
def fused_sgd(x: Tensor, y: Tensor) -> Tensor:
    x.grad = y
    torch.optim.SGD([x], lr=0.5, momentum=0.9, fused=True).step()
    return x


@operator(gates=tensor("N 4*C"), state=tensor("N C"), backward=True)
def lstm_cell(gates: Tensor, state: Tensor) -> tuple[Tensor, ...]:
    return tuple(torch.ops.aten._thnn_fused_lstm_cell(gates, gates, state)[:2])


@operator(gates=tensor("N 3*C"), state=tensor("N C"), backward=True)
def gru_cell(gates: Tensor, state: Tensor) -> Tensor:
    return torch.ops.aten._thnn_fused_gru_cell(gates, gates, state)[0]


@created
def full(n: int, like: Tensor) -> Tensor:
    return like.new_full((n,), 3)


@created
def zeros(n: int, like: Tensor) -> Tensor:
    return like.new_zeros(n)


@created
def arange(n: int, like: Tensor) -> Tensor:
    return torch.arange(n, device=like.device).remainder_(7)


@created
def linspace(n: int, like: Tensor) -> Tensor:
    return torch.linspace(1, 1, n, dtype=like.dtype, device=like.device)


@created
def logspace(n: int, like: Tensor) -> Tensor:
    return torch.logspace(1, 1, n, dtype=like.dtype, device=like.device)


@operator(n=size("N"), like=tensor("C"))
def eye(n: int, like: Tensor) -> Tensor:
    return torch.eye(n, len(like), dtype=like.dtype, device=like.device)


@created
def tril_indices(n: int, like: Tensor) -> Tensor:
    return torch.tril_indices(n, 2, device=like.device)[1]


@created
def uniform(n: int, like: Tensor) -> Tensor:
    return like.new_empty(n).uniform_(2, 2)


@created
def normal(n: int, like: Tensor) -> Tensor:
    return like.new_empty(n).normal_(2, 0)


# On over 2^32 elements it did not return within 12 s.
@operator(p=tensor("N C", "bool"), most_elements=2**31)
def bernoulli(p: Tensor) -> Tensor:
    return p.half().bernoulli()


@operator(at=indices("N", below="V"), n=size("V"))
def multinomial(at: Tensor, n: int) -> Tensor:
    return (
        torch.zeros(len(at), n, device=at.device).scatter_(1, at[:, None], 1).multinomial(2, True)
    )

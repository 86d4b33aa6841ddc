"""Attention with each backend, with masks and with grouped heads."""

from __future__ import annotations

import torch.nn.functional as F
from culimit import Axis, axis, operator, tensor
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel

HALVES = ("bf16", "f16")
SIZES: dict[str, Axis | list[int]] = {
    "H": axis([2, 32]),
    "L": axis([64, 1024]),
    "S": [64, 1024],
    "D": [64, 128],
}
QUERY, KEYS = tensor("B H L D"), tensor("B H S D")

heads = operator(q=QUERY, k=KEYS, v=KEYS, sizes=SIZES, types=HALVES, backward=True)
# A causal row depends on its own number, so it does not repeat along L.
causal = operator(
    q=QUERY,
    k=QUERY,
    v=QUERY,
    sizes={"H": axis([2, 32]), "L": [64, 1024], "D": [64, 128]},
    types=HALVES,
    backward=True,
)
grouped = operator(
    q=tensor("B 4*H L D"),
    k=KEYS,
    v=KEYS,
    sizes={**SIZES, "H": axis([1, 8])},
    types=HALVES,
    backward=True,
)
# One mask for all samples and heads, so that it can be the largest tensor.
masked = operator(
    q=tensor("1 1 L D"),
    k=tensor("1 1 S D"),
    v=tensor("1 1 S D"),
    mask=tensor("L S", range=(-4, 4), grad=False),
    sizes={"S": [64, 4096], "D": [64]},
    types=HALVES,
    backward=True,
)
biased = operator(
    q=QUERY,
    k=KEYS,
    v=KEYS,
    bias=tensor("B H L S", range=(-4, 4)),
    sizes={**SIZES, "L": axis([64, 256], multiple_of=8), "S": [64, 256]},
    types=HALVES,
    backward=True,
)


@heads
def attention(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    return F.scaled_dot_product_attention(q, k, v, scale=1.0)


@heads
def attention_flash(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    with sdpa_kernel(SDPBackend.FLASH_ATTENTION):
        return F.scaled_dot_product_attention(q, k, v, scale=1.0)


@heads
def attention_efficient(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    with sdpa_kernel(SDPBackend.EFFICIENT_ATTENTION):
        return F.scaled_dot_product_attention(q, k, v, scale=1.0)


@operator(q=QUERY, k=KEYS, v=KEYS, sizes={**SIZES, "L": axis([16, 64]), "S": [16]}, backward=True)
def attention_math(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    with sdpa_kernel(SDPBackend.MATH):
        return F.scaled_dot_product_attention(q, k, v, scale=1.0)


@causal
def attention_cudnn_causal(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    with sdpa_kernel(SDPBackend.CUDNN_ATTENTION):
        return F.scaled_dot_product_attention(q, k, v, is_causal=True, scale=1.0)


@causal
def attention_flash_causal(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    with sdpa_kernel(SDPBackend.FLASH_ATTENTION):
        return F.scaled_dot_product_attention(q, k, v, is_causal=True, scale=1.0)


@grouped
def attention_grouped(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    return F.scaled_dot_product_attention(q, k, v, enable_gqa=True, scale=1.0)


@grouped
def attention_flash_grouped(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    with sdpa_kernel(SDPBackend.FLASH_ATTENTION):
        return F.scaled_dot_product_attention(q, k, v, enable_gqa=True, scale=1.0)


@masked
def attention_masked(q: Tensor, k: Tensor, v: Tensor, mask: Tensor) -> Tensor:
    return F.scaled_dot_product_attention(q, k, v, mask, scale=1.0)


@masked
def attention_efficient_masked(q: Tensor, k: Tensor, v: Tensor, mask: Tensor) -> Tensor:
    with sdpa_kernel(SDPBackend.EFFICIENT_ATTENTION):
        return F.scaled_dot_product_attention(q, k, v, mask, scale=1.0)


@biased
def attention_efficient_biased(q: Tensor, k: Tensor, v: Tensor, bias: Tensor) -> Tensor:
    with sdpa_kernel(SDPBackend.EFFICIENT_ATTENTION):
        return F.scaled_dot_product_attention(q, k, v, bias, scale=1.0)

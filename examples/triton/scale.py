"""Triton's program ids are 32-bit integers, so the offsets of `scale` wrap at 2^31."""

import torch
import triton
import triton.language as tl

BLOCK = 1024


@triton.jit
def scale_kernel(
    x: tl.tensor, out: tl.tensor, n: tl.tensor, block: tl.constexpr, wide: tl.constexpr
) -> None:
    program = tl.program_id(0).to(tl.int64) if wide else tl.program_id(0)
    offsets = program * block + tl.arange(0, block)
    tl.store(out + offsets, 2 * tl.load(x + offsets, offsets < n), offsets < n)


def scale(x: torch.Tensor, out: torch.Tensor) -> None:
    scale_kernel[(triton.cdiv(len(x), BLOCK),)](x, out, len(x), BLOCK, False)


def scale_mended(x: torch.Tensor, out: torch.Tensor) -> None:
    scale_kernel[(triton.cdiv(len(x), BLOCK),)](x, out, len(x), BLOCK, True)

"""The launchers of scale.py as operators: the first is caught, and the second passes."""

import culimit
import scale
import torch

lines = culimit.operator(x=culimit.tensor("N"))


@lines
def doubled(x: torch.Tensor) -> torch.Tensor:
    out = x.new_empty(len(x))
    scale.scale(x.contiguous(), out)
    return out


@lines
def doubled_mended(x: torch.Tensor) -> torch.Tensor:
    out = x.new_empty(len(x))
    scale.scale_mended(x.contiguous(), out)
    return out

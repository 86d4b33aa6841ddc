"""Reductions, scans, sorting and searching."""

import torch
from culimit import axis, operator, tensor
from torch import Tensor

rows = operator(x=tensor("N C"), backward=True)
cubes = operator(x=tensor("B N C"), backward=True)
plain = operator(x=tensor("N C"))
factors = operator(x=tensor("N C", range=(0.9, 1.1)), sizes={"C": [4, 33, 128]}, backward=True)
flat = operator(x=tensor("N"))
# Any of equal values may be chosen, so these return no indices and have no backward pass. On over
# 2^32 elements, topk held a GPU until it was killed, and mode did so on [2139442, 1024].
selection = operator(x=tensor("N C"), sizes={"C": axis(most=2**26)}, most_elements=3 * 2**30)


@rows
def sum_of_rows(x: Tensor) -> Tensor:
    return x.sum(1)


@cubes
def sum_of_columns(x: Tensor) -> Tensor:
    return x.sum(1)


@flat
def sum_of_all(x: Tensor) -> Tensor:
    return x.sum()


@rows
def mean(x: Tensor) -> Tensor:
    return x.mean(1)


@rows
def nansum(x: Tensor) -> Tensor:
    return x.nansum(1)


@rows
def var(x: Tensor) -> Tensor:
    return x.var(1, correction=0)


@cubes
def std_mean(x: Tensor) -> tuple[Tensor, ...]:
    return tuple(torch.std_mean(x, 1, correction=0))


@rows
def vector_norm(x: Tensor) -> Tensor:
    return torch.linalg.vector_norm(x, dim=1)


@factors
def prod(x: Tensor) -> Tensor:
    return x.prod(1)


@rows
def logsumexp(x: Tensor) -> Tensor:
    return x.logsumexp(1)


@rows
def amax(x: Tensor) -> Tensor:
    return x.amax(1)


@plain
def aminmax(x: Tensor) -> tuple[Tensor, ...]:
    return tuple(x.aminmax(dim=1))


@rows
def max_with_indices(x: Tensor) -> tuple[Tensor, ...]:
    return tuple(x.max(1))


@cubes
def min_with_indices(x: Tensor) -> tuple[Tensor, ...]:
    return tuple(x.min(1))


@plain
def argmax(x: Tensor) -> Tensor:
    return x.argmax(1)


@flat
def argmin_of_all(x: Tensor) -> Tensor:
    return x.argmin()


@plain
def any_of_rows(x: Tensor) -> Tensor:
    return (x > 0.7).any(1)


@plain
def count_nonzero(x: Tensor) -> Tensor:
    return x.relu().count_nonzero(1)


@operator(x=tensor("N 4 C"), types=("bf16", "f32"), backward=True)
def segment_reduce(x: Tensor) -> Tensor:
    return torch.segment_reduce(
        x.flatten(0, 1), "sum", lengths=torch.full_like(x[:, 0, 0], 4, dtype=torch.long)
    )


@operator(x=tensor("N C"), y=tensor("N C"))
def foreach_norm(x: Tensor, y: Tensor) -> tuple[Tensor, ...]:
    return tuple(torch._foreach_norm([x, y], torch.inf))


@operator(x=tensor("N", "i32", (1, 50)), w=tensor("N"), types="f32")
def bincount(x: Tensor, w: Tensor) -> Tensor:
    return x.bincount(w, minlength=51)[1:]


@operator(x=tensor("N", range=(1, 2)), types="f32")
def histc(x: Tensor) -> Tensor:
    return x.histc(16, 1, 2)


@rows
def cumsum(x: Tensor) -> Tensor:
    return x.cumsum(1)


@cubes
def cumsum_of_columns(x: Tensor) -> Tensor:
    return x.cumsum(1)


@operator(x=tensor("N"), types="f32")
def cumsum_of_all(x: Tensor) -> Tensor:
    return x.cumsum(0)


@factors
def cumprod(x: Tensor) -> Tensor:
    return x.cumprod(1)


@rows
def cummax(x: Tensor) -> tuple[Tensor, ...]:
    return tuple(x.cummax(1))


@cubes
def cummin_of_columns(x: Tensor) -> tuple[Tensor, ...]:
    return tuple(x.cummin(1))


@operator(x=tensor("N C"))
def logcumsumexp(x: Tensor) -> Tensor:
    return x.logcumsumexp(1)


@operator(x=tensor("B N C"))
def logcumsumexp_of_columns(x: Tensor) -> Tensor:
    return x.logcumsumexp(1)


@rows
def diff(x: Tensor) -> Tensor:
    return x.diff()


@rows
def sort_stable(x: Tensor) -> tuple[Tensor, ...]:
    return tuple(x.sort(stable=True))


@plain
def sort(x: Tensor) -> Tensor:
    return x.sort(descending=True).values


@operator(x=tensor("B N C"))
def argsort_of_columns(x: Tensor) -> Tensor:
    return x.argsort(dim=1, stable=True)


@selection
def topk(x: Tensor) -> Tensor:
    return x.topk(3).values


@selection
def kthvalue(x: Tensor) -> Tensor:
    return x.kthvalue(2).values


@selection
def median(x: Tensor) -> Tensor:
    return x.median(1).values


@operator(x=tensor("N C", "i32", (0, 5)), sizes={"C": [4, 33]}, most_elements=2**28)
def mode(x: Tensor) -> Tensor:
    return x.mode(1).values


@operator(x=tensor("N C"), sizes={"C": [4, 128, 1001]}, types="f32")
def quantile(x: Tensor) -> Tensor:
    return x.quantile(0.25, 1)


@operator(x=tensor("N", "i32", (0, 50)))
def unique(x: Tensor) -> tuple[Tensor, ...]:
    return tuple(x.unique(return_inverse=True))


@operator(x=tensor("N", "i32", (0, 3)))
def unique_consecutive(x: Tensor) -> tuple[Tensor, ...]:
    return tuple(x.unique_consecutive(return_counts=True))


@operator(x=tensor("N C"), y=tensor("N K"), sizes={"C": [4, 128, 1001]})
def searchsorted(x: Tensor, y: Tensor) -> Tensor:
    return torch.searchsorted(x.sort().values, y.contiguous(), out_int32=True)


@operator(x=tensor("N C"), edges=tensor("16"))
def bucketize(x: Tensor, edges: Tensor) -> Tensor:
    return torch.bucketize(x.contiguous(), edges.sort().values, out_int32=True)


@operator(x=tensor("N C", "i32", (0, 20)), some=tensor("4", "i32", (0, 20)))
def isin(x: Tensor, some: Tensor) -> Tensor:
    return torch.isin(x, some)

"""Indexing, scattering, and copies that move elements."""

import torch
from culimit import axis, indices, operator, tensor
from torch import Tensor

rows = operator(x=tensor("N C"), backward=True)
cubes = operator(x=tensor("B N C"), backward=True)
pairs = operator(x=tensor("N C"), y=tensor("N C"), backward=True)
masked = operator(x=tensor("N C"), mask=tensor("N C", "bool"), backward=True)
SOME = {"V": axis([64, 1001])}
of_rows = operator(x=tensor("V C"), at=indices("N", below="V"), sizes=SOME, backward=True)
of_columns = operator(
    x=tensor("C V"), at=indices("N", below="V"), sizes={**SOME, "N": axis([4, 33])}, backward=True
)
in_rows = operator(
    x=tensor("N V"), at=indices("N K", below="V"), sizes={"K": axis([4, 33])}, backward=True
)
into_rows = operator(
    x=tensor("V C"),
    at=indices("N", below="V"),
    y=tensor("N C"),
    sizes={**SOME, "N": axis([4, 33])},
    backward=True,
)
within_rows = operator(
    x=tensor("N V"),
    at=indices("N K", below="V"),
    y=tensor("N K"),
    sizes={"K": axis([4, 33])},
    backward=True,
)


@of_rows
def index(x: Tensor, at: Tensor) -> Tensor:
    return x[at]


@of_columns
def index_of_columns(x: Tensor, at: Tensor) -> Tensor:
    return x[:, at]


@of_rows
def index_select(x: Tensor, at: Tensor) -> Tensor:
    return x.index_select(0, at)


@of_columns
def index_select_of_columns(x: Tensor, at: Tensor) -> Tensor:
    return x.index_select(1, at)


@of_rows
def gather_of_rows(x: Tensor, at: Tensor) -> Tensor:
    return x.gather(0, at[:, None].expand(-1, x.shape[1]))


@in_rows
def gather(x: Tensor, at: Tensor) -> Tensor:
    return x.gather(1, at)


@in_rows
def take_along_dim(x: Tensor, at: Tensor) -> Tensor:
    return x.take_along_dim(at, 1)


@of_rows
def take(x: Tensor, at: Tensor) -> Tensor:
    return x.take(at * x.shape[1])


@of_rows
def index_fill(x: Tensor, at: Tensor) -> Tensor:
    return x.index_fill(0, at, 2.0)


@in_rows
def scatter_value(x: Tensor, at: Tensor) -> Tensor:
    return x.scatter(1, at, 2.0)


@within_rows
def scatter_add(x: Tensor, at: Tensor, y: Tensor) -> Tensor:
    return x.scatter_add(1, at, y)


@within_rows
def scatter_reduce_max(x: Tensor, at: Tensor, y: Tensor) -> Tensor:
    return x.scatter_reduce(1, at, y, "amax")


@within_rows
def scatter_reduce_mean(x: Tensor, at: Tensor, y: Tensor) -> Tensor:
    return x.scatter_reduce(1, at, y, "mean")


@into_rows
def scatter_add_of_rows(x: Tensor, at: Tensor, y: Tensor) -> Tensor:
    return x.scatter_add(0, at[:, None].expand_as(y), y)


@into_rows
def index_add(x: Tensor, at: Tensor, y: Tensor) -> Tensor:
    return x.index_add(0, at, y)


@into_rows
def index_reduce(x: Tensor, at: Tensor, y: Tensor) -> Tensor:
    return x.index_reduce(0, at, y, "amax")


@into_rows
def index_put_accumulate(x: Tensor, at: Tensor, y: Tensor) -> Tensor:
    return x.index_put((at,), y, accumulate=True)


@operator(x=tensor("V C", in_place=True), at=indices("N", below="V"), y=tensor("C"), sizes=SOME)
def index_put_in_place(x: Tensor, at: Tensor, y: Tensor) -> Tensor:
    return x.index_put_((at,), y)


@operator(x=tensor("N C", in_place=True), y=tensor("N C"))
def index_copy_in_place(x: Tensor, y: Tensor) -> Tensor:
    return x.index_copy_(0, torch.arange(len(x) - 1, -1, -1, device=x.device), y)


@masked
def masked_fill(x: Tensor, mask: Tensor) -> Tensor:
    return x.masked_fill(mask, 2.0)


@operator(x=tensor("N C"), mask=tensor("N C", "bool"), sizes={"C": [4, 128, 1001]})
def masked_select(x: Tensor, mask: Tensor) -> Tensor:
    return x.masked_select(mask)


@operator(x=tensor("N C"), mask=tensor("N", "bool"), backward=True)
def index_with_mask(x: Tensor, mask: Tensor) -> Tensor:
    return x[mask]


@operator(x=tensor("N C"), mask=tensor("N C", "bool"))
def masked_scatter(x: Tensor, mask: Tensor) -> Tensor:
    return x.masked_scatter(mask, torch.full_like(x, 2.0))


@operator(mask=tensor("N C", "bool"), sizes={"C": [4, 128, 1001]})
def nonzero(mask: Tensor) -> Tensor:
    return mask.nonzero()[:, 1]


@pairs
def cat(x: Tensor, y: Tensor) -> Tensor:
    return torch.cat([x, y], 1)


@pairs
def cat_of_rows(x: Tensor, y: Tensor) -> Tensor:
    return torch.cat([x, y]).unflatten(0, (2, -1))


@pairs
def stack(x: Tensor, y: Tensor) -> Tensor:
    return torch.stack([x, y], 2)


@operator(x=tensor("N C H W"), y=tensor("N C H W"), backward=True)
def cat_of_channels(x: Tensor, y: Tensor) -> Tensor:
    return torch.cat([x, y], 1)


@operator(x=tensor("N 2*C"), backward=True)
def split_with_sizes_copy(x: Tensor) -> tuple[Tensor, ...]:
    return tuple(torch.split_with_sizes_copy(x, [x.shape[1] // 2] * 2, 1))


@rows
def transpose_copy(x: Tensor) -> Tensor:
    return x.t().contiguous()


@cubes
def permute_copy(x: Tensor) -> Tensor:
    return x.permute(2, 0, 1).contiguous()


@rows
def slice_copy(x: Tensor) -> Tensor:
    return x[1:, ::2].clone()


@rows
def flip(x: Tensor) -> Tensor:
    return x.flip(0, 1)


@rows
def roll(x: Tensor) -> Tensor:
    return x.roll(1, 1)


@rows
def roll_of_rows(x: Tensor) -> Tensor:
    return x.roll(2, 0)


@rows
def repeat(x: Tensor) -> Tensor:
    return x.repeat(1, 2)


@rows
def repeat_interleave(x: Tensor) -> Tensor:
    return x.repeat_interleave(2, 0)


@operator(x=tensor("N C"), counts=tensor("N", "i64", (1, 3)), backward=True)
def repeat_interleave_by_counts(x: Tensor, counts: Tensor) -> Tensor:
    return x.repeat_interleave(counts, 0)


@rows
def unfold_windows(x: Tensor) -> Tensor:
    return x.unfold(1, 2, 1).clone()


@cubes
def tril(x: Tensor) -> Tensor:
    return x.tril()


@cubes
def triu(x: Tensor) -> Tensor:
    return x.triu(1)


@operator(x=tensor("B N C", in_place=True))
def tril_in_place(x: Tensor) -> Tensor:
    return x.tril_()


@operator(x=tensor("N C"), sizes={"C": [4, 33]}, backward=True)
def diag_embed(x: Tensor) -> Tensor:
    return x.diag_embed()


@cubes
def diagonal(x: Tensor) -> Tensor:
    return x.diagonal(0, 1, 2).clone()


@operator(x=tensor("N C"), y=tensor("N"), backward=True)
def select_scatter(x: Tensor, y: Tensor) -> Tensor:
    return x.select_scatter(y, 1, -1)

"""Losses, distances and embeddings."""

import torch
import torch.nn.functional as F
from culimit import axis, indices, operator, size, tensor
from torch import Tensor

classes = operator(x=tensor("N V", range=(-4, 4)), labels=indices("N", below="V"), backward=True)
pixels = operator(
    x=tensor("N V H W", range=(-4, 4)), labels=indices("N H W", below="V"), backward=True
)
pairs = operator(x=tensor("N C"), y=tensor("N C"), backward=True)
targets = operator(
    x=tensor("N C", range=(0.1, 0.9)), y=tensor("N C", range=(0.1, 0.9), grad=False), backward=True
)
TABLE = {"V": axis([64, 1001])}
tokens = operator(ids=indices("N", below="V"), table=tensor("V C"), sizes=TABLE, backward=True)
bags = operator(ids=indices("N 3", below="V"), table=tensor("V C"), sizes=TABLE, backward=True)
points = operator(x=tensor("B N C"), y=tensor("B M C"), types="f32", backward=True)


@classes
def cross_entropy(x: Tensor, labels: Tensor) -> Tensor:
    return F.cross_entropy(x, labels, reduction="none")


@classes
def cross_entropy_sum(x: Tensor, labels: Tensor) -> Tensor:
    return F.cross_entropy(x, labels, reduction="sum")


@classes
def cross_entropy_smoothed(x: Tensor, labels: Tensor) -> Tensor:
    return F.cross_entropy(x, labels, reduction="none", label_smoothing=0.1)


@pixels
def cross_entropy_of_pixels(x: Tensor, labels: Tensor) -> Tensor:
    return F.cross_entropy(x, labels, reduction="none")


@classes
def nll_loss(x: Tensor, labels: Tensor) -> Tensor:
    return F.nll_loss(x, labels, reduction="none")


@classes
def nll_loss_sum(x: Tensor, labels: Tensor) -> Tensor:
    return F.nll_loss(x, labels, reduction="sum")


@pixels
def nll_loss2d(x: Tensor, labels: Tensor) -> Tensor:
    return F.nll_loss(x, labels, reduction="none")


@pixels
def nll_loss2d_sum(x: Tensor, labels: Tensor) -> Tensor:
    return F.nll_loss(x, labels, reduction="sum")


@classes
def multi_margin_loss(x: Tensor, labels: Tensor) -> Tensor:
    return F.multi_margin_loss(x, labels, reduction="none")


@operator(x=tensor("N V"), labels=indices("N V", below="V"), sizes={"V": [4, 33]}, backward=True)
def multilabel_margin_loss(x: Tensor, labels: Tensor) -> Tensor:
    return F.multilabel_margin_loss(x, labels, reduction="none")


@operator(
    x=tensor("N T V"),
    labels=indices("N 2", below="S"),
    sizes={"S": [3], "T": [8, 33], "V": axis([4, 1001])},
    types="f32",
    backward=True,
)
def ctc_loss(x: Tensor, labels: Tensor) -> Tensor:
    lengths = torch.ones_like(labels[:, 0])
    scores = x.log_softmax(2).transpose(0, 1)
    return F.ctc_loss(scores, labels + 1, lengths * x.shape[1], lengths * 2, reduction="none")


@pairs
def mse_loss(x: Tensor, y: Tensor) -> Tensor:
    return F.mse_loss(x, y, reduction="none")


@pairs
def smooth_l1_loss(x: Tensor, y: Tensor) -> Tensor:
    return F.smooth_l1_loss(x, y, reduction="none")


@pairs
def huber_loss(x: Tensor, y: Tensor) -> Tensor:
    return F.huber_loss(x, y, reduction="none")


@targets
def soft_margin_loss(x: Tensor, y: Tensor) -> Tensor:
    return F.soft_margin_loss(x, y, reduction="none")


@targets
def binary_cross_entropy(x: Tensor, y: Tensor) -> Tensor:
    return F.binary_cross_entropy(x, y, reduction="none")


@targets
def binary_cross_entropy_with_logits(x: Tensor, y: Tensor) -> Tensor:
    return F.binary_cross_entropy_with_logits(x, y, reduction="none")


@targets
def kl_div(x: Tensor, y: Tensor) -> Tensor:
    return F.kl_div(x, y, reduction="none")


@pairs
def cosine_similarity(x: Tensor, y: Tensor) -> Tensor:
    return F.cosine_similarity(x, y)


@pairs
def pairwise_distance(x: Tensor, y: Tensor) -> Tensor:
    return F.pairwise_distance(x, y)


@points
def cdist(x: Tensor, y: Tensor) -> Tensor:
    return torch.cdist(x, y, p=3)


@points
def cdist_euclidean(x: Tensor, y: Tensor) -> Tensor:
    return torch.cdist(x, y, compute_mode="use_mm_for_euclid_dist")


@operator(x=tensor("8 C"), types="f32", backward=True)
def pdist(x: Tensor) -> Tensor:
    return F.pdist(x)


@tokens
def embedding(ids: Tensor, table: Tensor) -> Tensor:
    return F.embedding(ids, table)


@bags
def embedding_bag_sum(ids: Tensor, table: Tensor) -> Tensor:
    return F.embedding_bag(ids, table, mode="sum")


@bags
def embedding_bag_mean(ids: Tensor, table: Tensor) -> Tensor:
    return F.embedding_bag(ids, table, mode="mean")


@operator(ids=indices("N 3", below="V"), table=tensor("V C"), sizes=TABLE)
def embedding_bag_max(ids: Tensor, table: Tensor) -> Tensor:
    return F.embedding_bag(ids, table, mode="max")


@operator(
    ids=indices("N 3", below="V"),
    table=tensor("V C"),
    w=tensor("N 3"),
    sizes=TABLE,
    types=("f16", "f32"),
    backward=True,
)
def embedding_bag_weighted(ids: Tensor, table: Tensor, w: Tensor) -> Tensor:
    return F.embedding_bag(ids, table, mode="sum", per_sample_weights=w)


@operator(ids=indices("N", below="V"), table=tensor("V C", in_place=True), sizes=TABLE)
def embedding_renorm(ids: Tensor, table: Tensor) -> Tensor:
    return F.embedding(ids, table, max_norm=0.1)


@operator(ids=indices("N", below="V"), n=size("V"))
def one_hot(ids: Tensor, n: int) -> Tensor:
    return F.one_hot(ids, n)

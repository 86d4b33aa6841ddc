"""Norms and softmax."""

import torch
import torch.nn.functional as F
from culimit import operator, tensor
from torch import Tensor

rows = operator(x=tensor("N C"), backward=True)
scores = operator(x=tensor("N C", range=(-4, 4)), backward=True)
maps = operator(x=tensor("N C H W", range=(-4, 4)), backward=True)
images = operator(x=tensor("N C H W"), backward=True)
scaled_rows = operator(x=tensor("N C"), w=tensor("C"), b=tensor("C"), backward=True)
scaled_images = operator(x=tensor("N C H W"), w=tensor("C"), b=tensor("C"), backward=True)


@scaled_rows
def layer_norm(x: Tensor, w: Tensor, b: Tensor) -> Tensor:
    return F.layer_norm(x, w.shape, w, b)


@rows
def layer_norm_plain(x: Tensor) -> Tensor:
    return F.layer_norm(x, x.shape[1:])


@operator(x=tensor("N C"), w=tensor("C"), backward=True)
def rms_norm(x: Tensor, w: Tensor) -> Tensor:
    return F.rms_norm(x, w.shape, w, 1e-5)


@operator(x=tensor("N 4*C H W"), w=tensor("4*C"), b=tensor("4*C"), backward=True)
def group_norm(x: Tensor, w: Tensor, b: Tensor) -> Tensor:
    return F.group_norm(x, 4, w, b)


@operator(x=tensor("N 4*C"), w=tensor("4*C"), b=tensor("4*C"), backward=True)
def group_norm_of_rows(x: Tensor, w: Tensor, b: Tensor) -> Tensor:
    return F.group_norm(x, 2, w, b)


@scaled_images
def instance_norm(x: Tensor, w: Tensor, b: Tensor) -> Tensor:
    return F.instance_norm(x, weight=w, bias=b)


@scaled_images
def batch_norm(x: Tensor, w: Tensor, b: Tensor) -> Tensor:
    return F.batch_norm(x, None, None, w, b, training=True)


@scaled_rows
def batch_norm_of_rows(x: Tensor, w: Tensor, b: Tensor) -> Tensor:
    return F.batch_norm(x, None, None, w, b, training=True)


@operator(x=tensor("N C D H W"), backward=True)
def batch_norm3d(x: Tensor) -> Tensor:
    return F.batch_norm(x, None, None, training=True)


@scaled_images
def batch_norm_eval(x: Tensor, w: Tensor, b: Tensor) -> Tensor:
    return F.batch_norm(x, b.detach(), w.detach().abs() + 1, w, b)


@images
def local_response_norm(x: Tensor) -> Tensor:
    return F.local_response_norm(x, 3, alpha=1.0)


@rows
def normalize(x: Tensor) -> Tensor:
    return F.normalize(x)


@operator(v=tensor("N C"), g=tensor("N 1"), backward=True)
def weight_norm(v: Tensor, g: Tensor) -> Tensor:
    return torch._weight_norm(v, g, 0)


@operator(v=tensor("N C"), g=tensor("1 C"), backward=True)
def weight_norm_of_columns(v: Tensor, g: Tensor) -> Tensor:
    return torch._weight_norm(v, g, 1)


@operator(x=tensor("N C"), sizes={"C": [4, 128, 1001]}, backward=True)
def renorm(x: Tensor) -> Tensor:
    return x.renorm(2, 0, 0.1)


@scores
def softmax(x: Tensor) -> Tensor:
    return x.softmax(-1)


@scores
def log_softmax(x: Tensor) -> Tensor:
    return x.log_softmax(-1)


@scores
def softmax_to_float(x: Tensor) -> Tensor:
    return x.softmax(-1, dtype=torch.float32)


@maps
def softmax_of_channels(x: Tensor) -> Tensor:
    return x.softmax(1)


@maps
def log_softmax_of_channels(x: Tensor) -> Tensor:
    return x.log_softmax(1)


@operator(x=tensor("N C"), mask=tensor("N C", "bool"), backward=True)
def masked_softmax(x: Tensor, mask: Tensor) -> Tensor:
    return torch._masked_softmax(x, mask, 1, 2).nan_to_num()

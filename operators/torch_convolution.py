"""Convolutions, which reach cuDNN, and their relatives."""

import torch
import torch.nn.functional as F
from culimit import operator, tensor
from torch import Tensor

CHANNELS = {"C": [4, 15, 32], "K": [4, 15, 32]}

over_1d = operator(x=tensor("N C L"), w=tensor("K C 3"), sizes=CHANNELS, backward=True)
over_2d = operator(x=tensor("N C H W"), w=tensor("K C 3 3"), sizes=CHANNELS, backward=True)
over_3d = operator(x=tensor("N C D H W"), w=tensor("K C 3 3 3"), sizes=CHANNELS, backward=True)
depthwise = operator(x=tensor("N C H W"), w=tensor("C 1 3 3"), backward=True)
images = operator(x=tensor("N C H W"), backward=True)


@over_1d
def conv1d(x: Tensor, w: Tensor) -> Tensor:
    return F.conv1d(x, w, padding=1)


@over_2d
def conv2d(x: Tensor, w: Tensor) -> Tensor:
    return F.conv2d(x, w, padding=1)


@over_2d
def conv2d_strided(x: Tensor, w: Tensor) -> Tensor:
    return F.conv2d(x, w, stride=2, padding=1)


@over_2d
def conv2d_dilated(x: Tensor, w: Tensor) -> Tensor:
    return F.conv2d(x, w, padding=2, dilation=2)


@operator(x=tensor("N C H W"), w=tensor("K C 1 1"), b=tensor("K"), sizes=CHANNELS, backward=True)
def conv2d_pointwise(x: Tensor, w: Tensor, b: Tensor) -> Tensor:
    return F.conv2d(x, w, b)


@operator(x=tensor("N 2*C H W"), w=tensor("2*K C 3 3"), sizes=CHANNELS, backward=True)
def conv2d_grouped(x: Tensor, w: Tensor) -> Tensor:
    return F.conv2d(x, w, padding=1, groups=2)


@over_3d
def conv3d(x: Tensor, w: Tensor) -> Tensor:
    return F.conv3d(x, w, padding=1)


@operator(x=tensor("N C L"), w=tensor("C 1 4"), backward=True)
def conv1d_depthwise(x: Tensor, w: Tensor) -> Tensor:
    return F.conv1d(x, w, padding=3, groups=len(w))


@depthwise
def conv2d_depthwise(x: Tensor, w: Tensor) -> Tensor:
    return F.conv2d(x, w, padding=1, groups=len(w))


# On [1, 16, 262143, 16, 16] it did not return within 12 s.
@operator(x=tensor("N C D H W"), w=tensor("C 1 3 3 3"), backward=True, most_elements=2**26)
def conv3d_depthwise(x: Tensor, w: Tensor) -> Tensor:
    return F.conv3d(x, w, padding=1, groups=len(w))


@over_1d
def conv_transpose1d(x: Tensor, w: Tensor) -> Tensor:
    return F.conv_transpose1d(x, w.transpose(0, 1), stride=2)


@over_2d
def conv_transpose2d(x: Tensor, w: Tensor) -> Tensor:
    return F.conv_transpose2d(x, w.transpose(0, 1), stride=2)


@over_3d
def conv_transpose3d(x: Tensor, w: Tensor) -> Tensor:
    return F.conv_transpose3d(x, w.transpose(0, 1), padding=1)


@over_2d
def conv2d_without_cudnn(x: Tensor, w: Tensor) -> Tensor:
    with torch.backends.cudnn.flags(enabled=False):
        return F.conv2d(x, w, padding=1)


@images
def unfold(x: Tensor) -> Tensor:
    return F.unfold(x, 2).unflatten(2, (x.shape[2] - 1, -1))


@operator(x=tensor("N 4*C H W"), backward=True)
def fold(x: Tensor) -> Tensor:
    return F.fold(x.flatten(2), (x.shape[2] + 1, x.shape[3] + 1), 2)

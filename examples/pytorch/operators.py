"""Common operators of PyTorch. Each treats all rows of x alike. A row has 4,096 elements."""

import torch
import torch.nn.functional as F
from torch import Tensor


def backwards(x: Tensor) -> Tensor:
    return torch.arange(x.shape[1] - 1, -1, -1, device=x.device)


def gelu(x: Tensor) -> Tensor:
    return F.gelu(x)


def silu(x: Tensor) -> Tensor:
    return F.silu(x)


def clamp(x: Tensor) -> Tensor:
    return x.clamp(-0.5, 0.5)


def where(x: Tensor) -> Tensor:
    return torch.where(x > 0, x, x * x)


def add_row(x: Tensor) -> Tensor:
    return x + x[0]


def to_half_and_back(x: Tensor) -> Tensor:
    return x.half().bfloat16()


def softmax(x: Tensor) -> Tensor:
    return x.softmax(-1)


def log_softmax(x: Tensor) -> Tensor:
    return x.log_softmax(-1)


def layer_norm(x: Tensor) -> Tensor:
    return F.layer_norm(x, x.shape[-1:])


def rms_norm(x: Tensor) -> Tensor:
    return F.rms_norm(x, x.shape[-1:])


def group_norm(x: Tensor) -> Tensor:
    return F.group_norm(x.view(-1, 64, 64), 8)


def batch_norm(x: Tensor) -> Tensor:
    return F.batch_norm(x, x[0], x[1].abs() + 1)


def normalize(x: Tensor) -> Tensor:
    return F.normalize(x)


def cumsum(x: Tensor) -> Tensor:
    return x.cumsum(-1)


def cumprod(x: Tensor) -> Tensor:
    return x.cumprod(-1)


def logcumsumexp(x: Tensor) -> Tensor:
    return x.logcumsumexp(-1)


def flip(x: Tensor) -> Tensor:
    return x.flip(-1)


def roll(x: Tensor) -> Tensor:
    return x.roll(7, -1)


def cat(x: Tensor) -> Tensor:
    return torch.cat([x[:, 1000:], x[:, :1000]], -1)


def transpose(x: Tensor) -> Tensor:
    return x.view(-1, 64, 64).transpose(1, 2).contiguous()


def tril(x: Tensor) -> Tensor:
    return x.view(-1, 64, 64).tril()


def pad(x: Tensor) -> Tensor:
    return F.pad(x[:, 2:], (1, 1))


def index_select(x: Tensor) -> Tensor:
    return x.index_select(1, backwards(x))


def gather(x: Tensor) -> Tensor:
    return x.gather(1, backwards(x).expand_as(x))


def embedding(x: Tensor) -> Tensor:
    return F.embedding(torch.arange(len(x), device=x.device), x)


def linear(x: Tensor) -> Tensor:
    return F.linear(x.view(-1, 256), x[:16].view(256, 256))


def avg_pool1d(x: Tensor) -> Tensor:
    return F.avg_pool1d(x.unsqueeze(1), 3, 1, 1)


def glu(x: Tensor) -> Tensor:
    return F.glu(x)


def max_pool1d(x: Tensor) -> Tensor:
    return F.max_pool1d(x.unsqueeze(1), 2)


def row_sum(x: Tensor) -> Tensor:
    return x.sum(-1)


def var(x: Tensor) -> Tensor:
    return x.var(-1)


def amax(x: Tensor) -> Tensor:
    return x.amax(-1)


def argmax(x: Tensor) -> Tensor:
    return x.argmax(-1).to(x.dtype)


def logsumexp(x: Tensor) -> Tensor:
    return x.logsumexp(-1)


def topk(x: Tensor) -> Tensor:
    return x.topk(8).values[:, -1]


def cross_entropy(x: Tensor) -> Tensor:
    return F.cross_entropy(x, x.argmin(-1), reduction="none")

"""Three of Liger-Kernel's Triton kernels, after `pip install liger-kernel==0.8.2`.

The embedding is wrong past 2^31 elements, and so is RMSNorm with 128 columns. The cross-entropy
passes. In 0.8.7, RMSNorm passes too.
"""

import culimit
from culimit import indices, tensor
from liger_kernel.ops.experimental.embedding import LigerEmbeddingFunction
from liger_kernel.transformers.functional import liger_cross_entropy, liger_rms_norm
from torch import Tensor


@culimit.operator(ids=indices("N", below="V"), table=tensor("V C"), sizes={"C": [4096]})
def embedding(ids: Tensor, table: Tensor) -> Tensor:
    return LigerEmbeddingFunction.apply(table.contiguous(), ids)


@culimit.operator(x=tensor("N C"), w=tensor("C"), sizes={"C": [128, 4096]}, backward=True)
def rms_norm(x: Tensor, w: Tensor) -> Tensor:
    return liger_rms_norm(x, w, 1e-6)


@culimit.operator(x=tensor("N V"), y=indices("N", below="V"), sizes={"V": [1001]}, backward=True)
def cross_entropy(x: Tensor, y: Tensor) -> Tensor:
    return liger_cross_entropy(x, y, reduction="none")

# eigvalsh: cuSOLVER fails from 65,536 matrices
import torch
from torch import Tensor

def dominant(a: Tensor) -> Tensor:
    """With such a diagonal, no choice of a pivot or a sign depends on rounding."""
    order = a.shape[-1]
    return a + a.mT + torch.diag(torch.arange(order, 2 * order, device=a.device) * 4.0)

def eigvalsh(a):
    return torch.linalg.eigvalsh(dominant(a))

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    a = torch.empty([7, 4, 4]).uniform_(-1, 1).to(torch.float32)[torch.arange(n) % 7]
    result = eigvalsh(a)
    torch.cuda.synchronize()

run(58)
print('The small call ran.')
run(65536)

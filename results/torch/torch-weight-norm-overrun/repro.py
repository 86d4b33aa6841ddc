# weight_norm_of_columns: it writes past its memory, at any size
import torch

def weight_norm_of_columns(v, g):
    return torch._weight_norm(v, g, 1)

torch.set_default_device('cuda')
# Only compute-sanitizer sees the stray write, and only where each tensor is allocated by itself.
import os, sys
if 'PYTORCH_NO_CUDA_MEMORY_CACHING' not in os.environ:
    os.environ['PYTORCH_NO_CUDA_MEMORY_CACHING'] = '1'
    os.execlp('compute-sanitizer', 'compute-sanitizer', '--error-exitcode=1', '--print-limit=1', sys.executable, __file__)

def run(n):
    torch.manual_seed(0)
    v = torch.empty([7, 4]).uniform_(-1, 1).to(torch.bfloat16)[torch.arange(n) % 7].requires_grad_()
    g = torch.empty([1, 4]).uniform_(-1, 1).to(torch.bfloat16).requires_grad_()
    result = weight_norm_of_columns(v, g)
    upstream0 = torch.empty([7, 4]).uniform_(-1, 1).to(torch.bfloat16)[torch.arange(result.shape[0]) % 7]
    torch.autograd.backward([result], [upstream0])
    torch.cuda.synchronize()

run(49)

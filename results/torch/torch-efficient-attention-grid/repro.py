# attention_efficient: the launch fails from 65,536 heads
import torch
import torch.nn.functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel

def attention_efficient(q, k, v):
    with sdpa_kernel(SDPBackend.EFFICIENT_ATTENTION):
        return F.scaled_dot_product_attention(q, k, v, scale=1.0)

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    q = torch.empty([4, 7, 64, 64]).uniform_(-1, 1).to(torch.bfloat16)[:, torch.arange(n) % 7].requires_grad_()
    k = torch.empty([4, 7, 64, 64]).uniform_(-1, 1).to(torch.bfloat16)[:, torch.arange(n) % 7].requires_grad_()
    v = torch.empty([4, 7, 64, 64]).uniform_(-1, 1).to(torch.bfloat16)[:, torch.arange(n) % 7].requires_grad_()
    result = attention_efficient(q, k, v)
    torch.cuda.synchronize()

run(58)
print('The small call ran.')
run(65536)

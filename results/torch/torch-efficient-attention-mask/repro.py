# attention_efficient_masked: wrong output once the mask passes 2^32 elements
import torch
import torch.nn.functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel

def attention_efficient_masked(q, k, v, mask):
    with sdpa_kernel(SDPBackend.EFFICIENT_ATTENTION):
        return F.scaled_dot_product_attention(q, k, v, mask, scale=1.0)

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    q = torch.empty([1, 1, 7, 64]).uniform_(-1, 1).to(torch.bfloat16)[:, :, torch.arange(n) % 7].requires_grad_()
    k = torch.empty([1, 1, 4096, 64]).uniform_(-1, 1).to(torch.bfloat16).requires_grad_()
    v = torch.empty([1, 1, 4096, 64]).uniform_(-1, 1).to(torch.bfloat16).requires_grad_()
    mask = torch.empty([7, 4096]).uniform_(-4, 4).to(torch.bfloat16)[torch.arange(n) % 7]
    result = attention_efficient_masked(q, k, v, mask)
    return result.detach()

# The data repeats, so these two parts must agree.
expected = run(68)[:, :, 61:68].double()
actual = run(1048577)[:, :, 1048570:1048577].double()
wrong = ~torch.isclose(actual, expected, rtol=0.25, atol=0.017, equal_nan=True)
print(torch.__version__, f'{int(wrong.sum())} of {wrong.numel()} wrong')
print('expected', expected[wrong][:4].tolist(), 'actual', actual[wrong][:4].tolist())
raise SystemExit(int(wrong.any()))

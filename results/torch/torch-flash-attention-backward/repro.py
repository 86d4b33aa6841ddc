# attention_flash: wrong gradients past 2^31 elements
import torch
import torch.nn.functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel

def attention_flash(q, k, v):
    with sdpa_kernel(SDPBackend.FLASH_ATTENTION):
        return F.scaled_dot_product_attention(q, k, v, scale=1.0)

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    q = torch.empty([7, 32, 1024, 128]).uniform_(-1, 1).to(torch.bfloat16)[torch.arange(n) % 7].requires_grad_()
    k = torch.empty([7, 32, 1024, 128]).uniform_(-1, 1).to(torch.bfloat16)[torch.arange(n) % 7].requires_grad_()
    v = torch.empty([7, 32, 1024, 128]).uniform_(-1, 1).to(torch.bfloat16)[torch.arange(n) % 7].requires_grad_()
    result = attention_flash(q, k, v)
    upstream0 = torch.empty([7, 32, 1024, 128]).uniform_(-1, 1).to(torch.bfloat16)[torch.arange(result.shape[0]) % 7]
    torch.autograd.backward([result], [upstream0])
    return q.grad.detach()

# The data repeats, so these two parts must agree.
expected = run(51)[44:51].double()
actual = run(513)[506:513].double()
wrong = ~torch.isclose(actual, expected, rtol=0.25, atol=0.061, equal_nan=True)
print(torch.__version__, f'{int(wrong.sum())} of {wrong.numel()} wrong')
print('expected', expected[wrong][:4].tolist(), 'actual', actual[wrong][:4].tolist())
raise SystemExit(int(wrong.any()))

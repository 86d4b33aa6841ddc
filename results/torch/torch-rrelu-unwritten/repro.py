# rrelu: nothing is written from just under 2^31 elements
import torch
import torch.nn.functional as F

def rrelu(x):
    return F.rrelu(x, 0.25, 0.25, training=True)

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    x = torch.empty([7, 1001]).uniform_(-3, 3).to(torch.bfloat16)[torch.arange(n) % 7].requires_grad_()
    result = rrelu(x)
    return result.detach()

# The data repeats, so these two parts must agree.
expected = run(56)[49:56].double()
actual = run(2144324)[2144317:2144324].double()
wrong = ~torch.isclose(actual, expected, rtol=0.25, atol=0.19, equal_nan=True)
print(torch.__version__, f'{int(wrong.sum())} of {wrong.numel()} wrong')
print('expected', expected[wrong][:4].tolist(), 'actual', actual[wrong][:4].tolist())
raise SystemExit(int(wrong.any()))

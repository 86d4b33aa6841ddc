# adaptive_max_pool2d: wrong gradients past 2^31 elements
import torch
import torch.nn.functional as F

def adaptive_max_pool2d(x):
    return F.adaptive_max_pool2d(x, [n // 2 for n in x.shape[2:]])

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    x = torch.empty([7, 15, 16, 16]).uniform_(-1, 1).to(torch.bfloat16)[torch.arange(n) % 7].requires_grad_()
    result = adaptive_max_pool2d(x)
    upstream0 = torch.empty([7, 15, 8, 8]).uniform_(-1, 1).to(torch.bfloat16)[torch.arange(result.shape[0]) % 7]
    torch.autograd.backward([result], [upstream0])
    return x.grad.detach()

# The data repeats, so these two parts must agree.
expected = run(53)[46:53].double()
actual = run(559241)[559234:559241].double()
wrong = ~torch.isclose(actual, expected, rtol=0.25, atol=0.062, equal_nan=True)
print(torch.__version__, f'{int(wrong.sum())} of {wrong.numel()} wrong')
print('expected', expected[wrong][:4].tolist(), 'actual', actual[wrong][:4].tolist())
raise SystemExit(int(wrong.any()))

# weight_norm: wrong past 2^31 elements
import torch

def weight_norm(v, g):
    return torch._weight_norm(v, g, 0)

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    v = torch.empty([7, 1001]).uniform_(-1, 1).to(torch.bfloat16)[torch.arange(n) % 7].requires_grad_()
    g = torch.empty([7, 1]).uniform_(-1, 1).to(torch.bfloat16)[torch.arange(n) % 7].requires_grad_()
    result = weight_norm(v, g)
    return result.detach()

# The data repeats, so these two parts must agree.
expected = run(63)[56:63].double()
actual = run(2145339)[2145332:2145339].double()
wrong = ~torch.isclose(actual, expected, rtol=0.25, atol=0.0016, equal_nan=True)
print(torch.__version__, f'{int(wrong.sum())} of {wrong.numel()} wrong')
print('expected', expected[wrong][:4].tolist(), 'actual', actual[wrong][:4].tolist())
raise SystemExit(int(wrong.any()))

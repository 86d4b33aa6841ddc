# linspace: elements past 2^32 are never written
import torch

def linspace(n, like):
    return torch.linspace(1, 1, n, dtype=like.dtype, device=like.device)

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    n = n
    like = torch.empty([1]).uniform_(-1, 1).to(torch.bfloat16)
    result = linspace(n, like)
    return result.detach()

# The data repeats, so these two parts must agree.
expected = run(68)[61:68].double()
actual = run(4294967297)[4294967290:4294967297].double()
wrong = ~torch.isclose(actual, expected, rtol=0.25, atol=0.062, equal_nan=True)
print(torch.__version__, f'{int(wrong.sum())} of {wrong.numel()} wrong')
print('expected', expected[wrong][:4].tolist(), 'actual', actual[wrong][:4].tolist())
raise SystemExit(int(wrong.any()))

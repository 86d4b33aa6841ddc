# adaptive_avg_pool1d: wrong output once input length times output length passes 2^31
import torch
import torch.nn.functional as F

def adaptive_avg_pool1d(x):
    return F.adaptive_avg_pool1d(x, x.shape[2] // 2)

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    x = torch.empty([4, 4, 14]).uniform_(-1, 1).to(torch.bfloat16)[:, :, torch.arange(n) % 14].requires_grad_()
    result = adaptive_avg_pool1d(x)
    return result.detach()

# The data repeats, so these two parts must agree.
expected = run(102)[:, :, 44:51].double()
actual = run(65538)[:, :, 32762:32769].double()
wrong = ~torch.isclose(actual, expected, rtol=0.25, atol=0.041, equal_nan=True)
print(torch.__version__, f'{int(wrong.sum())} of {wrong.numel()} wrong')
print('expected', expected[wrong][:4].tolist(), 'actual', actual[wrong][:4].tolist())
raise SystemExit(int(wrong.any()))

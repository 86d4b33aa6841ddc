# max_pool3d: wrong output once a channels-last sample passes 2^31 elements
import torch
import torch.nn.functional as F

def max_pool3d(x):
    return F.max_pool3d(x, 2)

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    x = torch.empty([1, 16, 84, 16, 16]).uniform_(-1, 1).to(torch.bfloat16)[:, :, torch.arange(n) % 84]
    x = x.contiguous(memory_format=torch.channels_last_3d).requires_grad_()
    result = max_pool3d(x)
    return result.detach()

# The data repeats, so these two parts must agree.
expected = run(634)[:, :, 275:317].double()
actual = run(524290)[:, :, 262103:262145].double()
wrong = ~torch.isclose(actual, expected, rtol=0.25, atol=0.062, equal_nan=True)
print(torch.__version__, f'{int(wrong.sum())} of {wrong.numel()} wrong')
print('expected', expected[wrong][:4].tolist(), 'actual', actual[wrong][:4].tolist())
raise SystemExit(int(wrong.any()))

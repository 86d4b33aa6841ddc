# antialiased_bilinear2d: output rows past 524,280 are never written
import torch
import torch.nn.functional as F

def antialiased_bilinear2d(x):
    return F.interpolate(x, scale_factor=0.5, mode='bilinear', antialias=True)

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    x = torch.empty([4, 4, 84, 4]).uniform_(-1, 1).to(torch.bfloat16)[:, :, torch.arange(n) % 84].requires_grad_()
    result = antialiased_bilinear2d(x)
    return result.detach()

# The data repeats, so these two parts must agree.
expected = run(746)[:, :, 331:373].double()
actual = run(1048562)[:, :, 524239:524281].double()
wrong = ~torch.isclose(actual, expected, rtol=0.25, atol=0.03, equal_nan=True)
print(torch.__version__, f'{int(wrong.sum())} of {wrong.numel()} wrong')
print('expected', expected[wrong][:4].tolist(), 'actual', actual[wrong][:4].tolist())
raise SystemExit(int(wrong.any()))

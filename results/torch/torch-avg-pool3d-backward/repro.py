# avg_pool3d_overlapping: wrong gradients past 2^31 elements
import torch
import torch.nn.functional as F

def avg_pool3d_overlapping(x):
    return F.avg_pool3d(x, 3, 1, 1)

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    x = torch.empty([1, 7, 16, 16, 16]).uniform_(-1, 1).to(torch.bfloat16)[:, torch.arange(n) % 7]
    x = x.contiguous(memory_format=torch.channels_last_3d).requires_grad_()
    result = avg_pool3d_overlapping(x)
    upstream0 = torch.empty([1, 7, 16, 16, 16]).uniform_(-1, 1).to(torch.bfloat16)[:, torch.arange(result.shape[1]) % 7]
    torch.autograd.backward([result], [upstream0])
    return x.grad.detach()

# The data repeats, so these two parts must agree.
expected = run(66)[:, 59:66].double()
actual = run(524289)[:, 524282:524289].double()
wrong = ~torch.isclose(actual, expected, rtol=0.4, atol=0.038, equal_nan=True)
print(torch.__version__, f'{int(wrong.sum())} of {wrong.numel()} wrong')
print('expected', expected[wrong][:4].tolist(), 'actual', actual[wrong][:4].tolist())
raise SystemExit(int(wrong.any()))

# conv_transpose1d: wrong gradients once one sample of the output passes 2^31 elements
import torch
import torch.nn.functional as F

def conv_transpose1d(x, w):
    return F.conv_transpose1d(x, w.transpose(0, 1), stride=2)

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    x = torch.empty([1, 32, 7]).uniform_(-1, 1).to(torch.bfloat16)[:, :, torch.arange(n) % 7].requires_grad_()
    w = torch.empty([32, 32, 3]).uniform_(-1, 1).to(torch.bfloat16).requires_grad_()
    result = conv_transpose1d(x, w)
    upstream0 = torch.empty([1, 32, 14]).uniform_(-1, 1).to(torch.bfloat16)[:, :, torch.arange(result.shape[2]) % 14]
    upstream0[:, :, 14:-14] = 0
    torch.autograd.backward([result], [upstream0])
    return x.grad.detach()

# The data repeats, so these two parts must agree.
expected = run(65)[:, :, 58:65].double()
actual = run(33554432)[:, :, 33554425:33554432].double()
wrong = ~torch.isclose(actual, expected, rtol=0.25, atol=0.37, equal_nan=True)
print(torch.__version__, f'{int(wrong.sum())} of {wrong.numel()} wrong')
print('expected', expected[wrong][:4].tolist(), 'actual', actual[wrong][:4].tolist())
raise SystemExit(int(wrong.any()))

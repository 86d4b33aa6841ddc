# cdist: wrong gradients once batch x rows x rows x columns passes 2^31
import torch

def cdist(x, y):
    return torch.cdist(x, y, p=3)

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    x = torch.empty([7, 33, 33]).uniform_(-1, 1).to(torch.float32)[torch.arange(n) % 7].requires_grad_()
    y = torch.empty([7, 33, 33]).uniform_(-1, 1).to(torch.float32)[torch.arange(n) % 7].requires_grad_()
    result = cdist(x, y)
    upstream0 = torch.empty([7, 33, 33]).uniform_(-1, 1).to(torch.float32)[torch.arange(result.shape[0]) % 7]
    torch.autograd.backward([result], [upstream0])
    return x.grad.detach()

# The data repeats, so these two parts must agree.
expected = run(55)[48:55].double()
actual = run(59758)[59751:59758].double()
wrong = ~torch.isclose(actual, expected, rtol=0.031, atol=0.016, equal_nan=True)
print(torch.__version__, f'{int(wrong.sum())} of {wrong.numel()} wrong')
print('expected', expected[wrong][:4].tolist(), 'actual', actual[wrong][:4].tolist())
raise SystemExit(int(wrong.any()))

# batch_norm: wrong gradients once a strided input spans 2^31 elements
import torch
import torch.nn.functional as F

def batch_norm(x, w, b):
    return F.batch_norm(x, None, None, w, b, training=True)

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(stride):
    torch.manual_seed(0)
    x = torch.empty([4, 8, 8, 8]).uniform_(-1, 1).to(torch.bfloat16)
    x = torch.empty_strided(x.shape, [stride, 64, 8, 1], dtype=x.dtype).copy_(x).requires_grad_()
    w = torch.empty([8]).uniform_(-1, 1).to(torch.bfloat16).requires_grad_()
    b = torch.empty([8]).uniform_(-1, 1).to(torch.bfloat16).requires_grad_()
    result = batch_norm(x, w, b)
    upstream0 = torch.empty([4, 8, 8, 8]).uniform_(-1, 1).to(torch.bfloat16)
    torch.autograd.backward([result], [upstream0])
    return x.grad.detach()

# Both calls have the same data.
expected = run(960).double()
actual = run(715827904).double()
wrong = ~torch.isclose(actual, expected, rtol=0.25, atol=0.1, equal_nan=True)
print(torch.__version__, f'{int(wrong.sum())} of {wrong.numel()} wrong')
print('expected', expected[wrong][:4].tolist(), 'actual', actual[wrong][:4].tolist())
raise SystemExit(int(wrong.any()))

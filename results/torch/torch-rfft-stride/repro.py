# rfft: wrong output once a strided input spans 2^32 elements
import torch

def rfft(x):
    return torch.fft.rfft(x)

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(stride):
    torch.manual_seed(0)
    x = torch.empty([4, 1001]).uniform_(-1, 1).to(torch.float32)
    x = torch.empty_strided(x.shape, [stride, 1], dtype=x.dtype).copy_(x).requires_grad_()
    result = rfft(x)
    return torch.view_as_real(result).detach()

# Both calls have the same data.
expected = run(1472).double()
actual = run(1431655488).double()
wrong = ~torch.isclose(actual, expected, rtol=0.031, atol=0.37, equal_nan=True)
print(torch.__version__, f'{int(wrong.sum())} of {wrong.numel()} wrong')
print('expected', expected[wrong][:4].tolist(), 'actual', actual[wrong][:4].tolist())
raise SystemExit(int(wrong.any()))

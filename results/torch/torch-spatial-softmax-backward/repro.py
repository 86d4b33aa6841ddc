# softmax_of_channels: wrong gradients past 2^32 elements
import torch

def softmax_of_channels(x):
    return x.softmax(1)

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    x = torch.empty([7, 15, 15, 15]).uniform_(-4, 4).to(torch.bfloat16)[torch.arange(n) % 7].requires_grad_()
    result = softmax_of_channels(x)
    upstream0 = torch.empty([7, 15, 15, 15]).uniform_(-1, 1).to(torch.bfloat16)[torch.arange(result.shape[0]) % 7]
    torch.autograd.backward([result], [upstream0])
    return x.grad.detach()

# The data repeats, so these two parts must agree.
expected = run(67)[60:67].double()
actual = run(1272583)[1272576:1272583].double()
wrong = ~torch.isclose(actual, expected, rtol=0.25, atol=0.016, equal_nan=True)
print(torch.__version__, f'{int(wrong.sum())} of {wrong.numel()} wrong')
print('expected', expected[wrong][:4].tolist(), 'actual', actual[wrong][:4].tolist())
raise SystemExit(int(wrong.any()))

# masked_softmax: the output past 2^31 elements is never written
import torch

def masked_softmax(x, mask):
    return torch._masked_softmax(x, mask, 1, 2).nan_to_num()

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    x = torch.empty([7, 1001]).uniform_(-1, 1).to(torch.bfloat16)[torch.arange(n) % 7].requires_grad_()
    mask = torch.randint(0, 2, [7, 1001]).to(torch.bool)[torch.arange(n) % 7]
    result = masked_softmax(x, mask)
    return result.detach()

# The data repeats, so these two parts must agree.
expected = run(64)[57:64].double()
actual = run(2145340)[2145333:2145340].double()
wrong = ~torch.isclose(actual, expected, rtol=0.25, atol=0.00029, equal_nan=True)
print(torch.__version__, f'{int(wrong.sum())} of {wrong.numel()} wrong')
print('expected', expected[wrong][:4].tolist(), 'actual', actual[wrong][:4].tolist())
raise SystemExit(int(wrong.any()))

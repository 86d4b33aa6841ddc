# multi_margin_loss: wrong past 2^31 elements
import torch
import torch.nn.functional as F

def multi_margin_loss(x, labels):
    return F.multi_margin_loss(x, labels, reduction='none')

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    x = torch.empty([7, 1001]).uniform_(-4, 4).to(torch.bfloat16)[torch.arange(n) % 7].requires_grad_()
    labels = torch.randint(1001, [7]).to(torch.int64)[torch.arange(n) % 7]
    result = multi_margin_loss(x, labels)
    return result.detach()

# The data repeats, so these two parts must agree.
expected = run(65)[58:65].double()
actual = run(2145341)[2145334:2145341].double()
wrong = ~torch.isclose(actual, expected, rtol=0.25, atol=0.24, equal_nan=True)
print(torch.__version__, f'{int(wrong.sum())} of {wrong.numel()} wrong')
print('expected', expected[wrong][:4].tolist(), 'actual', actual[wrong][:4].tolist())
raise SystemExit(int(wrong.any()))

# embedding_bag_weighted: wrong gradients past 2^26 indices
import torch
import torch.nn.functional as F

def embedding_bag_weighted(ids, table, w):
    return F.embedding_bag(ids, table, mode='sum', per_sample_weights=w)

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    ids = torch.randint(64, [7, 3]).to(torch.int64)[torch.arange(n) % 7]
    table = torch.empty([64, 4]).uniform_(-1, 1).to(torch.float16).requires_grad_()
    w = torch.empty([7, 3]).uniform_(-1, 1).to(torch.float16)[torch.arange(n) % 7].requires_grad_()
    result = embedding_bag_weighted(ids, table, w)
    upstream0 = torch.empty([7, 4]).uniform_(-1, 1).to(torch.float16)[torch.arange(result.shape[0]) % 7]
    upstream0[7:-7] = 0
    torch.autograd.backward([result], [upstream0])
    return w.grad.detach()

# The data repeats, so these two parts must agree.
expected = run(65)[58:65].double()
actual = run(22369622)[22369615:22369622].double()
wrong = ~torch.isclose(actual, expected, rtol=0.031, atol=0.01, equal_nan=True)
print(torch.__version__, f'{int(wrong.sum())} of {wrong.numel()} wrong')
print('expected', expected[wrong][:4].tolist(), 'actual', actual[wrong][:4].tolist())
raise SystemExit(int(wrong.any()))

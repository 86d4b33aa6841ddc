# embedding_bag_sum: wrong gradients once the output passes 2^31 elements
import torch
import torch.nn.functional as F

def embedding_bag_sum(ids, table):
    return F.embedding_bag(ids, table, mode='sum')

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    ids = torch.randint(1001, [7, 3]).to(torch.int64)[torch.arange(n) % 7]
    table = torch.empty([1001, 1001]).uniform_(-1, 1).to(torch.bfloat16).requires_grad_()
    result = embedding_bag_sum(ids, table)
    upstream0 = torch.empty([7, 1001]).uniform_(-1, 1).to(torch.bfloat16)[torch.arange(result.shape[0]) % 7]
    upstream0[7:-7] = 0
    torch.autograd.backward([result], [upstream0])
    return table.grad.detach()

# The data repeats, so these two parts must agree.
expected = run(64).double()
actual = run(2145340).double()
wrong = ~torch.isclose(actual, expected, rtol=0.25, atol=0.11, equal_nan=True)
print(torch.__version__, f'{int(wrong.sum())} of {wrong.numel()} wrong')
print('expected', expected[wrong][:4].tolist(), 'actual', actual[wrong][:4].tolist())
raise SystemExit(int(wrong.any()))

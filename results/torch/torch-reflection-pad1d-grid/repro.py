# reflection_pad1d: the backward launch fails from 65,536 samples or channels
import torch
import torch.nn.functional as F

def reflection_pad1d(x):
    return F.pad(x, (2, 1), 'reflect')

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    x = torch.empty([7, 4, 4]).uniform_(-1, 1).to(torch.bfloat16)[torch.arange(n) % 7].requires_grad_()
    result = reflection_pad1d(x)
    upstream0 = torch.empty([7, 4, 7]).uniform_(-1, 1).to(torch.bfloat16)[torch.arange(result.shape[0]) % 7]
    torch.autograd.backward([result], [upstream0])
    torch.cuda.synchronize()

run(58)
print('The small call ran.')
run(65536)

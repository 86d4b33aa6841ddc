# pdist: the backward launch fails past 33,553,920 columns
import torch
import torch.nn.functional as F

def pdist(x):
    return F.pdist(x)

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    x = torch.empty([8, 7]).uniform_(-1, 1).to(torch.float32)[:, torch.arange(n) % 7]
    x[:, 7:-7] = 0
    x.requires_grad_()
    result = pdist(x)
    upstream0 = torch.empty([28]).uniform_(-1, 1).to(torch.float32)
    torch.autograd.backward([result], [upstream0])
    torch.cuda.synchronize()

run(58)
print('The small call ran.')
run(33553921)

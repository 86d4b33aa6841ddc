# max_pool3d: the launch fails with very many output rows
import torch
import torch.nn.functional as F

def max_pool3d(x):
    return F.max_pool3d(x, 2)

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    x = torch.empty([1, 16, 16, 84, 16]).uniform_(-1, 1).to(torch.bfloat16)[:, :, :, torch.arange(n) % 84]
    x = x.contiguous(memory_format=torch.channels_last_3d).requires_grad_()
    result = max_pool3d(x)
    torch.cuda.synchronize()

run(626)
print('The small call ran.')
run(524282)

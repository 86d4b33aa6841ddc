# local_response_norm: the launch fails past 524,280 output rows
import torch
import torch.nn.functional as F

def local_response_norm(x):
    return F.local_response_norm(x, 3, alpha=1.0)

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    x = torch.empty([1, 32, 7, 32]).uniform_(-1, 1).to(torch.bfloat16)[:, :, torch.arange(n) % 7]
    x = x.contiguous(memory_format=torch.channels_last).requires_grad_()
    result = local_response_norm(x)
    torch.cuda.synchronize()

run(58)
print('The small call ran.')
run(524281)

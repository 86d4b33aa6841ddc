# fractional_max_pool2d: the launch fails from 65,536 samples or channels
import torch
import torch.nn.functional as F

def fractional_max_pool2d(x, at):
    return F.fractional_max_pool2d(x, 2, output_ratio=(0.5, 0.5), _random_samples=at)

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(n):
    torch.manual_seed(0)
    x = torch.empty([7, 4, 8, 8]).uniform_(-1, 1).to(torch.bfloat16)[torch.arange(n) % 7].requires_grad_()
    at = torch.empty([7, 4, 2]).uniform_(0, 0.9).to(torch.bfloat16)[torch.arange(n) % 7]
    result = fractional_max_pool2d(x, at)
    torch.cuda.synchronize()

run(58)
print('The small call ran.')
run(65536)

# lstm_cell: wrong output once strided gates span 2^31 elements
import torch

def lstm_cell(gates, state):
    return tuple(torch.ops.aten._thnn_fused_lstm_cell(gates, gates, state)[:2])

torch.set_default_device('cuda')
# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)

def run(stride):
    torch.manual_seed(0)
    gates = torch.empty([4, 512]).uniform_(-1, 1).to(torch.bfloat16)
    gates = torch.empty_strided(gates.shape, [stride, 1], dtype=gates.dtype).copy_(gates).requires_grad_()
    state = torch.empty([4, 128]).uniform_(-1, 1).to(torch.bfloat16)
    state = torch.empty_strided(state.shape, [stride, 1], dtype=state.dtype).copy_(state).requires_grad_()
    result = lstm_cell(gates, state)
    return result[0].detach()

# Both calls have the same data.
expected = run(960).double()
actual = run(715827776).double()
wrong = ~torch.isclose(actual, expected, rtol=0.25, atol=0.044, equal_nan=True)
print(torch.__version__, f'{int(wrong.sum())} of {wrong.numel()} wrong')
print('expected', expected[wrong][:4].tolist(), 'actual', actual[wrong][:4].tolist())
raise SystemExit(int(wrong.any()))

"""Matrix products, FP8, linear algebra and FFTs."""

import torch
import torch.nn.functional as F
from culimit import axis, operator, tensor
from torch import Tensor

# With a side of 2^31, some calls of cuBLAS did not return.
SIDE = axis([4, 33, 128], most=2**30)
matrices = operator(
    x=tensor("M K"),
    y=tensor("K N"),
    sizes={"M": SIDE, "K": SIDE, "N": SIDE},
    backward=True,
)
batches = operator(x=tensor("B M K"), y=tensor("B K N"), backward=True)
ALIGNED = axis([16, 128], multiple_of=16)
aligned = operator(
    x=tensor("M K"), y=tensor("N K"), sizes={"M": ALIGNED, "N": ALIGNED, "K": ALIGNED}, types="bf16"
)
ORDER = {"N": [4, 16, 33]}
squares = operator(a=tensor("B N N"), sizes=ORDER, types="f32")
# With 2^21 right-hand sides, solve_triangular did not return within 12 s.
systems = operator(
    a=tensor("B N N"),
    b=tensor("B N K"),
    sizes={**ORDER, "K": axis([4, 16], most=2**17)},
    types="f32",
)
LENGTHS = {"L": [8, 1001, 4096]}
signals = operator(x=tensor("N L"), sizes=LENGTHS, types="f32", backward=True)
spectra = operator(x=tensor("N L 2"), sizes=LENGTHS, types="f32")


def dominant(a: Tensor) -> Tensor:
    """With such a diagonal, no choice of a pivot or a sign depends on rounding."""
    order = a.shape[-1]
    return a + a.mT + torch.diag(torch.arange(order, 2 * order, device=a.device) * 4.0)


def fp8(x: Tensor) -> Tensor:
    return x.to(torch.float8_e4m3fn).contiguous()


@matrices
def mm(x: Tensor, y: Tensor) -> Tensor:
    return x @ y


@operator(
    x=tensor("M K"),
    w=tensor("N K"),
    b=tensor("N"),
    sizes={"M": SIDE, "K": SIDE, "N": SIDE},
    backward=True,
)
def linear(x: Tensor, w: Tensor, b: Tensor) -> Tensor:
    return F.linear(x, w, b)


@operator(x=tensor("M K"), y=tensor("K"), sizes={"M": SIDE, "K": SIDE}, backward=True)
def mv(x: Tensor, y: Tensor) -> Tensor:
    return x @ y


@operator(x=tensor("N"), y=tensor("N"), backward=True)
def dot(x: Tensor, y: Tensor) -> Tensor:
    return x @ y


@batches
def bmm(x: Tensor, y: Tensor) -> Tensor:
    return x @ y


@operator(x=tensor("B M K"), y=tensor("B K N"), z=tensor("B M N"), backward=True)
def baddbmm(x: Tensor, y: Tensor, z: Tensor) -> Tensor:
    return z.baddbmm(x, y)


@operator(x=tensor("B M K"), y=tensor("K N"), backward=True)
def matmul_broadcast(x: Tensor, y: Tensor) -> Tensor:
    return x @ y


@operator(
    x=tensor("N I"),
    y=tensor("N J"),
    w=tensor("4 I J"),
    sizes={"I": [4, 33], "J": [4, 33]},
    backward=True,
)
def bilinear(x: Tensor, y: Tensor, w: Tensor) -> Tensor:
    return F.bilinear(x, y, w)


@operator(x=tensor("N C"), y=tensor("2 2"), backward=True)
def kron(x: Tensor, y: Tensor) -> Tensor:
    return torch.kron(x.contiguous(), y)


@operator(
    x=tensor("M K", "i8", (-8, 8)),
    y=tensor("N K", "i8", (-8, 8)),
    sizes={"M": axis([32, 128], multiple_of=16), "N": ALIGNED, "K": ALIGNED},
)
def int_mm(x: Tensor, y: Tensor) -> Tensor:
    return torch._int_mm(x, y.t())


@aligned
def scaled_mm(x: Tensor, y: Tensor) -> Tensor:
    one = torch.ones((), device=x.device)
    return torch._scaled_mm(fp8(x), fp8(y).t(), one, one, out_dtype=x.dtype)


@aligned
def scaled_mm_rowwise(x: Tensor, y: Tensor) -> Tensor:
    left, right = x[:, :1].float() + 2, y[:, 0].float()[None] + 2
    return torch._scaled_mm(fp8(x), fp8(y).t(), left, right, out_dtype=x.dtype)


@operator(
    x=tensor("B M K"),
    y=tensor("B N K"),
    sizes={"B": [2, 8], "M": ALIGNED, "N": ALIGNED, "K": ALIGNED},
    types="bf16",
)
def grouped_mm(x: Tensor, y: Tensor) -> Tensor:
    return torch._grouped_mm(x, y.mT)


@operator(x=tensor("M K"), y=tensor("K N"), sizes={"K": [4, 33], "M": axis([4, 33])}, types="f32")
def sparse_mm(x: Tensor, y: Tensor) -> Tensor:
    return x.relu().to_sparse_csr() @ y


@squares
def cholesky(a: Tensor) -> Tensor:
    return torch.linalg.cholesky_ex(dominant(a)).L


@squares
def inverse(a: Tensor) -> Tensor:
    return torch.linalg.inv_ex(dominant(a)).inverse


@squares
def lu_factor(a: Tensor) -> tuple[Tensor, ...]:
    return tuple(torch.linalg.lu_factor_ex(dominant(a))[:2])


@squares
def lu(a: Tensor) -> tuple[Tensor, ...]:
    return tuple(torch.linalg.lu(dominant(a)))


@squares
def slogdet(a: Tensor) -> tuple[Tensor, ...]:
    return tuple(torch.linalg.slogdet(dominant(a)))


@squares
def qr(a: Tensor) -> Tensor:
    return torch.linalg.qr(dominant(a), "r").R.abs()


@squares
def eigvalsh(a: Tensor) -> Tensor:
    return torch.linalg.eigvalsh(dominant(a))


@squares
def svdvals(a: Tensor) -> Tensor:
    return torch.linalg.svdvals(dominant(a))


@squares
def matrix_exp(a: Tensor) -> Tensor:
    return torch.linalg.matrix_exp(a / 8)


@systems
def solve(a: Tensor, b: Tensor) -> Tensor:
    return torch.linalg.solve_ex(dominant(a), b).result


@systems
def solve_triangular(a: Tensor, b: Tensor) -> Tensor:
    return torch.linalg.solve_triangular(dominant(a), b, upper=True)


@systems
def cholesky_solve(a: Tensor, b: Tensor) -> Tensor:
    return torch.cholesky_solve(b, dominant(a).tril())


@spectra
def fft(x: Tensor) -> Tensor:
    return torch.fft.fft(torch.view_as_complex(x))


@signals
def rfft(x: Tensor) -> Tensor:
    return torch.fft.rfft(x)


@spectra
def irfft(x: Tensor) -> Tensor:
    return torch.fft.irfft(torch.view_as_complex(x))


@signals
def fft_of_reals(x: Tensor) -> Tensor:
    return torch.fft.fft(x)


@operator(x=tensor("N L"), sizes={"L": [8, 4096]}, types="f16")
def rfft_of_halves(x: Tensor) -> Tensor:
    return torch.fft.rfft(x)


@operator(x=tensor("N L C"), sizes={"L": [8, 33]}, types="f32")
def rfft_of_columns(x: Tensor) -> Tensor:
    return torch.fft.rfft(x, dim=1)


@operator(x=tensor("N H W"), sizes={"H": [8, 33], "W": [8, 33]}, types="f32", backward=True)
def rfft2(x: Tensor) -> Tensor:
    return torch.fft.rfft2(x)


@operator(
    x=tensor("N L"), sizes={"L": axis([64, 4096], multiple_of=16)}, types="f32", backward=True
)
def stft(x: Tensor) -> Tensor:
    return torch.stft(x, 32, 16, window=x.new_ones(32), return_complex=True)

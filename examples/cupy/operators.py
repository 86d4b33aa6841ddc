"""Two operators in CuPy. The index of `negated` is an int, so it wraps at 2^31."""

import culimit
import cupy

KERNEL = cupy.RawKernel(
    """extern "C" __global__ void negate(const float* x, float* y, long long n) {
        int at = blockIdx.x * blockDim.x + threadIdx.x;
        if (at < n) y[at] = -x[at];
    }""",
    "negate",
)


@culimit.operator(x=culimit.tensor("N"), arrays="cupy")
def negated(x: cupy.ndarray) -> cupy.ndarray:
    y = cupy.empty(len(x), x.dtype)
    KERNEL((len(x) // 256 + 1,), (256,), (cupy.ascontiguousarray(x), y, len(x)))
    return y


@culimit.operator(x=culimit.tensor("N C"), sizes={"C": [128]}, arrays="cupy")
def centered(x: cupy.ndarray) -> cupy.ndarray:
    return x - x.mean(1, keepdims=True)

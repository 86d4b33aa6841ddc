"""Operators in NumPy: sound ones, and ones whose indices wrap at 16 bits."""

import collections
import time

import culimit
import numpy
from culimit import indices, size, tensor

NUMPY = {"arrays": "numpy"}
CALLS = collections.Counter()


def rows(**more):
    return culimit.operator(x=tensor("N C"), sizes={"C": [3]}, **NUMPY, **more)


def scales(summed):
    return rows(
        w=tensor("C"), backward=lambda grad, x, w: (grad * w, (grad * x)[: summed(x)].sum(0))
    )


def wrapped(count, dtype=numpy.uint16):
    return numpy.arange(count).astype(dtype)


@culimit.operator(x=tensor("N C", dtype="f32"), sizes={"C": [5, 8]}, **NUMPY)
def sound_center(x):
    return x - x.mean(1, keepdims=True)


@culimit.operator(x=tensor("N L"), sizes={"N": [2]}, **NUMPY)
def sound_window(x):
    return x[:, :-2:2] + x[:, 1:-1:2], (x > 0)[::-1]


@scales(summed=len)
def sound_scale(x, w):
    return x * w


@culimit.operator(table=tensor("V 2"), ids=indices("N", below="V"), sizes={"N": [40]}, **NUMPY)
def sound_lookup(table, ids):
    return table[ids]


@culimit.operator(x=tensor("N", in_place=True), n=size("N"), **NUMPY)
def sound_in_place(x, n):
    x[:n] *= 2


@rows()
def sound_drift(x):
    """Its error grows with the length, and no index is wrong."""
    return x + numpy.float32(max(len(x) - 1000, 0) * 1e-5)


@rows(types=("f16", "f32"))
def sound_kink(x):
    """Another kernel takes over, and rounds a value of each period to the other side of a step."""
    y = -x
    if len(x) > 20_000 and x.dtype == numpy.float16:
        y[3::7, 0] += 1
    return y


@rows()
def sound_refusal(x):
    if len(x) > 40_000:
        raise ValueError("too many rows")
    return -x


@rows()
def wraps_reads(x):
    return x[wrapped(len(x))]


@rows()
def wraps_writes(x):
    y = numpy.empty(x.size, x.dtype)
    y[wrapped(x.size, numpy.int16).astype(int) & 0x7FFF] = x.ravel()
    return y.reshape(x.shape)


@rows(backward=lambda grad, x: 2 * grad[wrapped(len(x))])
def wraps_gradient(x):
    return 2 * x


@scales(summed=lambda x: len(x) % 2**16)
def wraps_sum(x, w):
    return x * w


@scales(summed=lambda x: 2**16)
def loses_terms(x, w):
    return x * w


@culimit.operator(table=tensor("V 2"), ids=indices("N", below="V"), sizes={"N": [2000]}, **NUMPY)
def wraps_lookup(table, ids):
    return table[ids.astype(numpy.uint16)]


@rows(types=("f16", "f32"))
def breaks_in_each_type(x):
    y = -x
    y[3::7, 0] += len(x) > 20_000
    return y


@rows()
def breaks_launch(x):
    if len(x) > 65_535:
        raise RuntimeError("CUDA error: invalid configuration argument")
    return -x


@rows()
def breaks_bounds(x):
    y = -x
    numpy.lib.stride_tricks.as_strided(y, (y.size + 1,), (4,))[-1] = 1
    return y


@rows()
def odd_raises(x):
    return x.no_such_method()


@rows()
def odd_random(x):
    return numpy.random.default_rng().random(x.shape)


@rows()
def odd_rarely_random(x):
    y = -x
    CALLS[len(x)] += 1
    if len(x) > 20_000:
        y[len(x) // 4 * (1 + CALLS[len(x)] % 2)] = 9
    return y


@rows()
def odd_hangs(x):
    time.sleep(600 * (len(x) > 60_000))
    return -x

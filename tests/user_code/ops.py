"""Functions in NumPy, right and wrong, as the tests of Python need them."""

import os

import numpy as np

with open("imports.txt", "a") as record:
    record.write("imported\n")

SHARED = np.zeros((1000, 3), np.float32)


def into(x, y, rows, cols):
    x, y = np.from_dlpack(x), np.from_dlpack(y)
    assert x.shape == (rows, cols)
    y[:] = x - x[:, :1]


def centred(x):
    return x - x[:, :1]


def wraps(x):
    return centred(x[np.arange(len(x)).astype(np.uint16)])


def with_gaps(x):
    return np.repeat(centred(x), 2, axis=1)[:, ::2], "more"


def in_place(x):
    x *= 2
    return x


def triples_in_place(x):
    x *= 3
    return x


def shared(x):
    SHARED[:] = x
    return SHARED


def also_shared(x):
    return shared(-x)


def as_doubles(x):
    return x.astype(np.float64)


def raises(x):
    raise ValueError(f"cannot take {len(x)} rows")


def lacks_memory(x):
    return np.empty(len(x) << 40)


def forgets_a_row(x):
    y = np.empty_like(x)
    y[:-1] = x[:-1]
    return y


def writes_far(x):
    y = -x
    np.lib.stride_tricks.as_strided(y, (2,), (-(2**33),))[1] = 1
    return y


def crashes(_):
    os.abort()

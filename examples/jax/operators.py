"""Two operators in JAX. The round trip through its FFT is wrong from 2^31 elements on."""

import culimit
import jax
import jax.numpy as jnp

ROWS, WIDTH = culimit.tensor("N C"), {"C": [4096]}


@culimit.operator(x=ROWS, sizes=WIDTH, types="f32", arrays="jax")
def round_trip(x: jax.Array) -> jax.Array:
    return jnp.fft.irfft(jnp.fft.rfft(x))


@culimit.operator(x=ROWS, sizes=WIDTH, types="bf16", arrays="jax", backward=True)
def gelu(x: jax.Array) -> jax.Array:
    return jax.nn.gelu(x)

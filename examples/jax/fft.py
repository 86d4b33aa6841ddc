"""A round trip through JAX's FFT, which is wrong in every row from 2^31 elements on."""

import jax
import jax.numpy as jnp


def round_trip(x: jax.Array) -> jax.Array:
    return jnp.fft.irfft(jnp.fft.rfft(x))

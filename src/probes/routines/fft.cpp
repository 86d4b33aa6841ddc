#include "probes/description/cufft.h"

namespace culimit::routines {

Probe fft() {
    return cufft_complex()
        .parameters({size_parameter("n", "Length of each transform.", "", i64{1} << 36),
                     size_parameter("batch", "Transforms, back to back.", "1")})
        .arguments(fft_plan("n", "batch"),
                   input("in").vector("n").batched_by("batch").of_type(complex_type),
                   output("out").vector("n").batched_by("batch").of_type(complex_type), kForward)
        .exact(fourier_transform("in", "out"))
        .probe("fft", "A forward complex transform of a chirp by cuFFT, against its closed form. "
                      "Each real and imaginary part may be off by 8 (2 + log2 n) roundoffs of the "
                      "spectrum's magnitude, and counts as one element.");
}

} // namespace culimit::routines

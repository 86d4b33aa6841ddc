#include "probes/description/cufft.h"

namespace culimit::routines {

Probe fft() {
    const auto signal = [](Operand operand, std::string_view stride, std::string_view distance) {
        return operand.vector("n")
            .increment(stride, "Elements from one number of a transform to the next.")
            .batched_by("batch", distance)
            .of_type(complex_type);
    };
    const Operand in = signal(input("in"), "istride", "idist");
    const Operand out = signal(output("out"), "ostride", "odist");
    return cufft_complex()
        .parameters({size_parameter("n", "Length of each transform.", "", i64{1} << 36),
                     size_parameter("batch", "Transforms.", "1")})
        .arguments(fft_plan(in, out), address_of(in), address_of(out), kForward)
        .require(both(positive("istride"), positive("ostride")), "cuFFT takes no negative stride")
        .exact(fourier_transform("in", "out"))
        .probe("fft", "A forward complex transform of a chirp by cuFFT, against its closed form. "
                      "Each real and imaginary part may be off by 8 (2 + log2 n) roundoffs of the "
                      "spectrum's magnitude, plus 2 sqrt(n) roundoffs of f64 for the signal's own "
                      "error, and counts as one element.");
}

} // namespace culimit::routines

// The part of cuFFT that culimit calls, by the definition of the transform.
#include "kernels.h"

#include <complex>
#include <numbers>
#include <vector>

using namespace fake;

namespace {

long length = 0;
long batches = 0;

struct Spacing {
    long stride;
    long distance;

    long index(long batch, long at) const { return batch * distance + at * stride; }
};

Spacing from{};
Spacing to{};

int transform(const void* in, void* out, Type type, int direction) {
    if (launch("fft::transform<" + std::to_string(length) + ">", batches)) {
        return 0;
    }
    using Complex = std::complex<long double>;
    std::vector<Complex> roots;
    for (long step = 0; step < length; ++step) {
        roots.push_back(
            std::polar(1.0L, direction * 2 * std::numbers::pi_v<long double> * step / length));
    }
    const long terms = asked_to("drop_term") ? length - 1 : length;
    for (long bin = 0; bin < length * batches; ++bin) {
        const long batch = bin / length;
        Complex sum;
        for (long t = 0; t < terms; ++t) {
            sum += Complex(load(in, type, from.index(batch, t)),
                           load(in, type, from.index(batch, t), 1)) *
                   roots[static_cast<std::size_t>(t * bin % length)];
        }
        store(out, type, to.index(batch, bin % length), static_cast<double>(sum.real()));
        store(out, type, to.index(batch, bin % length), static_cast<double>(sum.imag()), 1);
    }
    return 0;
}

} // namespace

extern "C" {

int cufftCreate(int* /*plan*/) {
    return 0;
}
int cufftDestroy(int /*plan*/) {
    return 0;
}
int cufftSetAutoAllocation(int /*plan*/, int /*on*/) {
    return 0;
}
int cufftSetWorkArea(int /*plan*/, void* /*area*/) {
    return 0;
}

int cufftMakePlanMany64(int, int, const long* n, const long* embedding, long istride, long idist,
                        long*, long ostride, long odist, int, long batch, std::size_t* workspace) {
    length = *n;
    batches = batch;
    from = embedding != nullptr ? Spacing{istride, idist} : Spacing{1, length};
    to = embedding != nullptr ? Spacing{ostride, odist} : Spacing{1, length};
    *workspace = 1 << 20;
    // The definition takes too long for more.
    constexpr int kNotSupported = 16;
    return length > (1 << 23) / length / batch ? kNotSupported : 0;
}

int cufftExecC2C(int /*plan*/, void* in, void* out, int direction) {
    return transform(in, out, c32, direction);
}
int cufftExecZ2Z(int /*plan*/, void* in, void* out, int direction) {
    return transform(in, out, c64, direction);
}

} // extern "C"

// The part of cuFFT that culimit calls, by the definition of the transform.
#include "product.h"

#include <complex>
#include <numbers>
#include <vector>

using namespace fake;

namespace {

long length = 0;
long batches = 0;

int transform(const void* in, void* out, Type type, int direction) {
    using Complex = std::complex<long double>;
    std::vector<Complex> roots;
    for (long step = 0; step < length; ++step) {
        roots.push_back(
            std::polar(1.0L, direction * 2 * std::numbers::pi_v<long double> * step / length));
    }
    const long terms = asked_to("drop_term") ? length - 1 : length;
    for (long bin = 0; bin < length * batches; ++bin) {
        const long start = bin / length * length;
        Complex sum;
        for (long t = 0; t < terms; ++t) {
            sum += Complex(load(in, type, 2 * (start + t)), load(in, type, 2 * (start + t) + 1)) *
                   roots[static_cast<std::size_t>(t * bin % length)];
        }
        store(out, type, 2 * bin, static_cast<double>(sum.real()));
        store(out, type, 2 * bin + 1, static_cast<double>(sum.imag()));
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

int cufftMakePlanMany64(int, int, const long* n, long*, long, long, long*, long, long, int,
                        long batch, std::size_t* workspace) {
    length = *n;
    batches = batch;
    *workspace = 1 << 20;
    return 0;
}

int cufftExecC2C(int /*plan*/, void* in, void* out, int direction) {
    return transform(in, out, f32, direction);
}
int cufftExecZ2Z(int /*plan*/, void* in, void* out, int direction) {
    return transform(in, out, f64, direction);
}

} // extern "C"

#include "kernels.h"

#include "support/environment_variable.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>

namespace fake {
namespace {

template <class Function> Function* from_driver(const char* name) {
    return reinterpret_cast<Function*>(dlsym(dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), name));
}

long tile_for(long size) {
    return size <= 8 ? 8 : size <= 128 ? 32 : 128;
}

long leading_of(const Matrix& matrix) {
    return std::max(std::abs(matrix.row_step), std::abs(matrix.column_step));
}

bool is_aligned(const Matrix& matrix) {
    return (reinterpret_cast<long>(matrix.data) | leading_of(matrix) * size_of(matrix.type)) % 16 ==
           0;
}

std::string family_for(const Sizes& sizes, const Matrix& a, const Matrix& b) {
    if (std::string named = culimit::environment_variable("FAKE_BLAS_KERNEL"); !named.empty()) {
        return named;
    }
    if (sizes.m == 1 || sizes.n == 1) {
        return "thin";
    }
    // Under 1 in 200 calls.
    if (a.type == f16 && is_aligned(a) && is_aligned(b) && sizes.k > 64 && sizes.batch == 1 &&
        sizes.m > sizes.n) {
        return "packed";
    }
    return sizes.k > 16 * std::max(sizes.m, sizes.n) ? "split" : "tiled";
}

} // namespace

bool launch(const std::string& kernel, long blocks) {
    static const auto note = from_driver<bool(const char*, unsigned, void*)>("fake_launch");
    return note != nullptr && note(kernel.c_str(), static_cast<unsigned>(blocks), current_stream);
}

Flaws launch_product(const Sizes& sizes, const Matrix& a, const Matrix& b, const Matrix& d,
                     int rank) {
    const bool planted = asked_to("planted");
    if (planted && d.type == f64 && leading_of(a) >= 1L << 28) {
        return {.status = 7};
    }
    const std::string family = family_for(sizes, a, b);
    const long rows = tile_for(sizes.m);
    const long columns = tile_for(sizes.n);
    const std::string tile = std::to_string(rows) + "x" + std::to_string(columns);
    const std::string type = std::to_string(a.type);
    const bool is_captured = launch(
        family == "packed" ? "sm90_packed_" + tile + "_stages" + std::to_string(rank)
                           : "blas::" + family + "<" + type + ", " + std::to_string(rows + rank) +
                                 ", " + std::to_string(columns) + ">",
        (sizes.m / rows + 1) * (sizes.n / columns + 1) * sizes.batch);
    if (family == "split") {
        launch("blas::reduce<" + type + ">", 1);
    }
    if (is_captured) {
        return {.is_captured = true};
    }
    static long products = 0;
    const bool is_far = leading_of(b) * size_of(b.type) >= 1L << 27;
    if (asked_to("faulting") && is_far) {
        from_driver<void()>("fake_fault")();
    } else if (asked_to("hanging") && is_far) {
        pause();
    }
    return {.wraps_inputs = planted && family == "thin",
            .wraps_output = planted && family == "tiled",
            .lost_terms = planted && family == "packed"           ? sizes.k % 32
                          : asked_to("flaky") && ++products == 20 ? 1
                                                                  : 0};
}

} // namespace fake

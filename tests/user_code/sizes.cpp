// Functions of one axis whose result changes with its length, rightly and wrongly.
#include <dlfcn.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <new>
#include <vector>

namespace {

template <class Work> void for_each_index(long n, const Work& work) {
    for (long i = 0; i < n; ++i) {
        work(i);
    }
}

} // namespace

extern "C" {

void doubles(const float* x, float* y, long n) {
    for_each_index(n, [&](long i) { y[i] = 2 * x[i]; });
}
void idles_when_large(const float* x, float* y, long n) {
    for_each_index(n, [&](long i) { y[i] = n < 1000 ? 2 * x[i] : x[i]; });
}
// Most of its output is a mask, which must not pass for the size of the rest.
void idles_behind_mask(const float* x, float* y, long n) {
    idles_when_large(x, y, n);
    for_each_index(n, [&](long i) { y[i] = x[i] < 0.3F ? -1e30F : y[i]; });
}
void rounds_when_large(const float* x, float* y, long n) {
    for_each_index(n, [&](long i) { y[i] = n < 1000 ? x[i] : x[i] + 3 - 3; });
}
void coarse_when_large(const float* x, float* y, long n) {
    for_each_index(n, [&](long i) { y[i] = n < 1000 ? x[i] : x[i] * 1.001F; });
}
void divides_by_size(const float* x, float* y, long n) {
    for_each_index(n, [&](long i) { y[i] = x[i] / static_cast<float>(n); });
}
void asserts_round_size(const float* x, float* y, long n) {
    if (n % 4096 != 0) {
        std::abort();
    }
    for_each_index(n, [&](long i) { y[i] = n < 1 << 17 ? 2 * x[i] : 0; });
}
void does_whole_blocks(const float* x, float* y, long n) {
    doubles(x, y, n / 1024 * 1024);
}
void scales_blocks(const float* x, float* y, long n) {
    for (long first = 0; first < n; first += 1024) {
        const long count = std::min(1024L, n - first);
        const float most = *std::max_element(x + first, x + first + count);
        for_each_index(count, [&](long i) { y[first + i] = x[first + i] - most; });
    }
}
void shifts_blocks(const float* x, float* y, long n) {
    for_each_index(n, [&](long i) { y[i] = x[i] - x[i / 1024 * 1024]; });
}
void rounds_its_tail(const float* x, float* y, long n) {
    for_each_index(n, [&](long i) { y[i] = i < n / 64 * 64 ? x[i] : std::nextafter(x[i], 2.0F); });
}
void rounds_by_alignment(const float* x, float* y, long n) {
    for_each_index(n, [&](long i) { y[i] = i % 4 == 0 ? x[i] : std::nextafter(x[i], 2.0F); });
}
// Its values are so alike that those of the wrong place are within rounding.
void wraps_faintly(const float* x, float* y, long n) {
    for_each_index(n, [&](long i) { y[i] = 1 + x[i % 65536] * 1e-5F; });
}
// Right but for rounding at first, and 12 times too small at the end.
void falls_behind(const float* /*x*/, float* y, long n) {
    for_each_index(n, [&](long i) { y[i] = i < n / 2 ? std::nextafter(12.0F, 0.0F) : 1; });
}
void jitters(const float* x, float* y, long n) {
    static long calls = 0;
    doubles(x, y, n);
    const long at = n - 1 - ++calls % 7;
    y[at] = std::nextafter(y[at], 9.0F);
}

void accumulates(const float* x, float* y, long n) {
    for_each_index(n, [&](long i) { y[i] += x[i]; });
}
// As a GPU does, whose arithmetic keeps no NaN's bits.
void accumulates_plain_nan(const float* x, float* y, long n) {
    for_each_index(n, [&](long i) { y[i] = std::isnan(y[i]) ? NAN : y[i] + x[i]; });
}
void copies_bytes(void* dst, const void* src, std::size_t nbytes) {
    std::memcpy(dst, src, nbytes);
}
// NOLINTNEXTLINE(readability-non-const-parameter): that is what init cannot know.
void looks_up(const float* x, float* table, float* y, long n) {
    for_each_index(n, [&](long i) { y[i] = x[i] * table[i]; });
}
void forgets_factor_when_large(const float* x, float* y, long n, float factor, int times) {
    for_each_index(n, [&](long i) {
        y[i] = x[i] * (n == 65536 ? 1 : factor) * static_cast<float>(n == 65537 ? 1 : times);
    });
}
void needs_even_rows(const float* x, float* y, long rows, long cols) {
    for_each_index(rows, [&](long row) { doubles(x + row * cols, y + row * cols, cols / 2 * 2); });
}

void overflows_new(const float* x, float* y, long n) {
    void* volatile scratch = ::operator new(static_cast<std::size_t>(static_cast<int>(n * 32768)));
    doubles(x, y, n);
    ::operator delete(scratch);
}
void overflows_array(const float* x, float* y, long n) {
    auto* volatile scratch = new float[static_cast<std::size_t>(static_cast<int>(n * 32768))];
    doubles(x, y, n);
    delete[] scratch;
}
void overflows_malloc(const float* x, float* y, long n) {
    void* volatile scratch = std::malloc(static_cast<std::size_t>(static_cast<int>(n * 32768)));
    if (scratch == nullptr) {
        throw std::bad_alloc();
    }
    doubles(x, y, n);
    std::free(scratch);
}
void needs_a_petabyte(const float* x, float* y, long n) {
    const std::vector<float> scratch(static_cast<std::size_t>(n) << 32);
    doubles(x, y, n + static_cast<long>(scratch.back()));
}

void finds_itself(const float* x, float* y, long n) {
    if (dlsym(RTLD_DEFAULT, "finds_itself") != nullptr) {
        doubles(x, y, n);
    }
}

// Each call needs its counter to start at 0.
void counts_once(int* counter, float* y, long n) {
    if (++*counter != 1) {
        std::abort();
    }
    for_each_index(n, [&](long i) { y[i] = static_cast<float>(i); });
}

} // extern "C"

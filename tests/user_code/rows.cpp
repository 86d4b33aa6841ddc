// Functions for the CPU, right and wrong, as tests of the probe `call` need them.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <stdexcept>

namespace {

int pending_error = 0;

// Each element less the first of its row, read from the row that `source_of` gives.
template <class SourceOf>
void subtract_first(const float* x, float* y, long rows, long cols, SourceOf source_of) {
    for (long row = 0; row < rows; ++row) {
        const float* const source = x + source_of(row) * cols;
        for (long col = 0; col < cols; ++col) {
            y[row * cols + col] = source[col] - source[0];
        }
    }
}

} // namespace

struct Range {
    float least;
    float most;
};

struct Job {
    char tag;
    const float* x;
    float* y;
    long n;
    Range range;
};

extern "C" {

void right(const float* x, float* y, long rows, long cols) {
    subtract_first(x, y, rows, cols, [](long row) { return row; });
}
void wraps(const float* x, float* y, long rows, long cols) {
    subtract_first(x, y, rows, cols, [](long row) { return static_cast<std::uint16_t>(row); });
}
void skips_last(const float* x, float* y, long rows, long cols) {
    right(x, y, rows - 1, cols);
}
void overruns(const float* x, float* y, long rows, long cols) {
    right(x, y, rows + 1, cols);
}
void reaches_far(const float* x, float* y, long /*rows*/, long cols) {
    right(x, y - (1L << 30), 1, cols);
}
void constant(const float* /*x*/, float* y, long rows, long cols) {
    std::fill_n(y, rows * cols, 1.0F);
}
void numbers_rows(const float* x, float* y, long rows, long cols) {
    right(x, y, rows, cols);
    for (long row = 0; row < rows; ++row) {
        y[row * cols] = static_cast<float>(row);
    }
}
void varies(const float* x, float* y, long rows, long cols) {
    static long calls = 0;
    right(x, y, rows, cols);
    y[(rows - ++calls % 7 - 1) * cols] = 1;
}
void nearly(const float* x, float* y, long rows, long cols) {
    right(x, y, rows, cols);
    y[cols + 1] *= 1.0000003F;
}
void gives_up(const float* /*x*/, float* /*y*/, long /*rows*/, long /*cols*/) {
    std::puts("too many rows");
    std::abort();
}
void throws(const float* /*x*/, float* /*y*/, long /*rows*/, long /*cols*/) {
    throw std::runtime_error("too many rows");
}
void lacks_memory(const float* /*x*/, float* /*y*/, long /*rows*/, long /*cols*/) {
    throw std::bad_alloc();
}
int returns_7(const float* x, float* y, long rows, long cols) {
    right(x, y, rows, cols);
    return 7;
}

// As a launcher does whose launch is refused, with this library as its CUDA runtime.
void leaves_error(const float* /*x*/, float* /*y*/, long /*rows*/, long /*cols*/) {
    pending_error = 9;
}
// NOLINTBEGIN(readability-identifier-naming): CUDA's own names.
int cudaGetLastError() {
    const int error = pending_error;
    pending_error = 0;
    return error;
}
const char* cudaGetErrorName(int /*error*/) {
    return "cudaErrorInvalidConfiguration";
}
// NOLINTEND(readability-identifier-naming)

// Every value of a byte comes up, any poison too.
void count_up(std::uint8_t* y, long n, long left_out) {
    for (long i = 0; i < n; ++i) {
        y[i] = i != left_out ? static_cast<std::uint8_t>(i) : y[i];
    }
}
void double_some(float* data, long n) {
    std::transform(data, data + n, data, [](float value) { return 2 * value; });
}
void reverse_wrapped(const float* x, float* y, long n) {
    for (long i = 0; i < n; ++i) {
        y[i] = x[static_cast<std::uint16_t>(n - 1 - i)];
    }
}
void address_of(const float* x, std::uint64_t* address) {
    *address = reinterpret_cast<std::uintptr_t>(x) % 256;
}

} // extern "C"

namespace ops {

void clamp(Job job, Range outer, const double& factor, std::int8_t sign) {
    for (long i = 0; i < job.n && job.tag == 3; ++i) {
        const float inner = std::clamp(job.x[i], job.range.least, job.range.most);
        job.y[i] = std::clamp(inner, outer.least, outer.most) * static_cast<float>(factor * sign);
    }
}

} // namespace ops

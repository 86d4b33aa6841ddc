// cusparseSpMM: writes outside C, or an illegal address, for one column once the sparse matrix has over 2^30 rows
// Build: nvcc -std=c++17 -arch=sm_90 --extended-lambda repro.cu -o repro -lcusparse
// It exits 0 if all is right, 1 if not, and 2 if it could not be set up or if the first, right call is wrong too.
// The test itself is at the end, under "What the case did".
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <vector>
#include <cusparse.h>

using u32 = uint32_t;
using u64 = uint64_t;
using i64 = int64_t;
constexpr u64 kNoIndex = ~u64{0};

struct Divider { u64 divisor; __host__ __device__ Divider(u64 value = 1) : divisor(value) {} };
__host__ __device__ u64 quotient(u64 x, Divider by) { return x / by.divisor; }
__host__ __device__ u64 residue(u64 x, Divider by) { return x % by.divisor; }
__host__ __device__ u64 take_multiples(u64& x, Divider of) { const u64 count = x / of.divisor; x %= of.divisor; return count; }
__host__ __device__ u64 high_product(u64 x, u64 y) { return (unsigned __int128)x * y >> 64; }
__host__ __device__ double magnitude_of(double x) { return fabs(x); }
__host__ __device__ double cos_pi(double x) { return cospi(x); }

// An element of a batch of matrices, or one part of a complex one.

struct Cell {
    // Otherwise it is in a gap between runs.
    bool inside;
    u64 row;
    u64 column;
    u64 batch;
    bool imaginary;
};

// A call that only prepares the test, and one that is under test.
#define SETUP(call) if (int status = (call)) printf("error %d from %s\n", status, #call), exit(2)
#define TEST(call) if (int status = (call)) return printf("  error %d from %s\n", status, #call), false

// FOR_EACH runs statements on the GPU, for each `cell`: row i and column j of each matrix b.
template <class Work> __global__ void for_each(int64_t rows, int64_t columns, int64_t count, Work work) {
    for (int64_t at = blockIdx.x * blockDim.x + threadIdx.x; at < rows * columns * count; at += gridDim.x * blockDim.x)
        work(at % rows, at / rows % columns, at / rows / columns);
}
#define FOR_EACH(rows, columns, count, ...) \
    for_each<<<1024, 256>>>(rows, columns, count, [=] __device__(int64_t i, int64_t j, int64_t b) { \
        [[maybe_unused]] Cell cell{true, u64(i), u64(j), u64(b), false}; __VA_ARGS__; })

std::vector<void*> allocations;
template <class T> T* allocate(int64_t count, int64_t before = 0) {
    SETUP(cudaMalloc(&allocations.emplace_back(), (before + count) * sizeof(T)));
    SETUP(cudaMemset(allocations.back(), 0xff, (before + count) * sizeof(T))); // As a float, this is NaN.
    return (T*)allocations.back() + before;
}

__device__ unsigned long long wrong_elements;
__device__ void expect(const char* name, int64_t index, double actual, double expected, double tolerance = 0) {
    if (!(fabs(actual - expected) <= tolerance) && atomicAdd(&wrong_elements, 1) < 3)
        printf("  %s[%ld] is %.9g, and should be %.9g\n", name, index, actual, expected);
}

bool all_is_right() {
    unsigned long long wrong;
    SETUP(cudaGetLastError() | cudaMemcpyFromSymbol(&wrong, wrong_elements, sizeof wrong));
    for (; !allocations.empty(); allocations.pop_back()) SETUP(cudaFree(allocations.back()));
    printf(wrong ? "  %llu wrong\n" : "  all right\n", wrong);
    return wrong == 0;
}

// 0, 1, ... period - 1, 0, ... An odd period tells apart positions that are a power of two apart.

struct Periodic {
    Divider period;
    u64 phase = 0;
};

__host__ __device__ u64 periodic_at(const Periodic& sequence, u64 position) {
    return residue(position + sequence.phase, sequence.period);
}

// What all kinds of product share: the C of alpha A B + beta C, and the matrices of a batch.

// C, which holds small positive numbers.
struct Addend {
    Periodic values;
    // One of these is 0 where a single row, column or matrix of C is broadcast.
    u64 row_step = 1;
    u64 column_step = 2;
    u64 batch_step = 1;
    // Whether the output is C itself.
    bool in_place = true;
};

__host__ __device__ i64 addend_at(const Addend& addend, const Cell& cell) {
    const u64 position = addend.row_step * cell.row + addend.column_step * cell.column +
                         addend.batch_step * cell.batch;
    return static_cast<i64>(1 + periodic_at(addend.values, position));
}

// Each matrix of a batch starts that many rows of A, and columns of B, after the one before. It is
// 0 where all products share one matrix.
struct BatchSteps {
    u64 left = 1;
    u64 right = 1;
};

__host__ __device__ u64 row_line(const BatchSteps& steps, const Cell& cell) {
    return cell.row + steps.left * cell.batch;
}

__host__ __device__ u64 column_line(const BatchSteps& steps, const Cell& cell) {
    return cell.column + steps.right * cell.batch;
}

// The operands and the result of a matrix product. A[i][p] = f(i) + g(p) and B[p][j] = h(j) + g(p),
// where f, g and h are small integers that repeat with prime periods, and g is positive. So every
// term is positive, a sum has a closed form, and pairing the terms in any other order lowers it.

// The weights g(p).
struct Terms {
    u64 count = 0;
    Periodic weights;
};

__host__ __device__ u64 weight_of(const Terms& terms, u64 term) {
    return 1 + periodic_at(terms.weights, term);
}

// A or B.
struct Factor {
    // f or h.
    Periodic offsets;
    // Whether p counts its rows, as in B.
    bool terms_are_rows;
    Terms terms;
};

__host__ __device__ i64 whole_at(const Factor& factor, const Cell& cell) {
    const u64 weight = weight_of(factor.terms, factor.terms_are_rows ? cell.row : cell.column);
    const u64 line = (factor.terms_are_rows ? cell.column : cell.row) + cell.batch;
    return static_cast<i64>(periodic_at(factor.offsets, line) + weight);
}

struct WeightSums {
    u64 count = 0;
    u64 sum = 0;
    u64 square_sum = 0;
};

__host__ __device__ void add_weight(WeightSums& sums, u64 weight, u64 times) {
    sums.count += times;
    sums.sum += times * weight;
    sums.square_sum += times * weight * weight;
}

// Of the terms before `end`.
__host__ __device__ WeightSums weight_sums(const Terms& terms, u64 end) {
    const u64 period = terms.weights.period.divisor;
    WeightSums sums;
    for (u64 term = 0; term < period; ++term) {
        add_weight(sums, weight_of(terms, term), end / period + (term < end % period ? 1 : 0));
    }
    return sums;
}

// The sum of (f + g(p)) (h + g(p)).
__host__ __device__ u64 sum_of_terms(const WeightSums& weights, u64 f, u64 h) {
    return weights.count * f * h + (f + h) * weights.sum + weights.square_sum;
}

// alpha A B + beta C.
struct Product {
    Periodic row_offsets;
    Periodic column_offsets;
    Addend addend;
    WeightSums weights;
    i64 alpha;
    i64 beta;
    // To work out what a sum that stopped early would be.
    Terms terms;
    BatchSteps steps = {};
};

__host__ __device__ i64 start_at(const Product& product, const Cell& cell) {
    return product.beta != 0 && product.addend.in_place ? addend_at(product.addend, cell) : 0;
}

__host__ __device__ i64 whole_at(const Product& product, const Cell& cell) {
    const u64 sum = sum_of_terms(
        product.weights, periodic_at(product.row_offsets, row_line(product.steps, cell)),
        periodic_at(product.column_offsets, column_line(product.steps, cell)));
    return product.alpha * static_cast<i64>(sum) + product.beta * addend_at(product.addend, cell);
}

// Simple values for a vector.

struct Ramp {
    i64 start;
    i64 step;
};

__host__ __device__ i64 whole_at(const Ramp& ramp, const Cell& cell) {
    return ramp.start + ramp.step * static_cast<i64>(cell.row);
}

// It then holds pointers into the other buffer.
__host__ __device__ void locate(Ramp& ramp, u64 /*own_address*/, u64 other_address) {
    ramp.start += static_cast<i64>(other_address);
}

// Small positive numbers, and at one row a negative one of greater magnitude, or of less.
struct Peak {
    Periodic others;
    u64 row;
    bool is_least;
};

__host__ __device__ i64 whole_at(const Peak& peak, const Cell& cell) {
    if (cell.row == peak.row) {
        return peak.is_least ? -1 : -static_cast<i64>(peak.others.period.divisor + 2);
    }
    return static_cast<i64>(2 + periodic_at(peak.others, cell.row));
}

// A sparse matrix with the same number of entries in each row.

// A row has one entry in each band of columns. The last band ends at the last column.
struct SparseColumns {
    Divider band;
    u64 first_column;
};

__host__ __device__ u64 column_of(const SparseColumns& columns, u64 row, u64 entry) {
    return columns.first_column + (entry + 1) * columns.band.divisor - 1 -
           residue(row, columns.band);
}

// The entries of a column have one number in their rows, which are a band apart.
struct BandPlace {
    u64 entry;
    u64 first_row;
};

// For a column that is in a band.
__host__ __device__ BandPlace band_place(const SparseColumns& columns, u64 column) {
    u64 in_band = column - columns.first_column;
    const u64 entry = take_multiples(in_band, columns.band);
    return {entry, columns.band.divisor - 1 - in_band};
}

__host__ __device__ i64 whole_at(const SparseColumns& columns, const Cell& cell) {
    return static_cast<i64>(column_of(columns, cell.row, cell.column));
}

// The product of the sparse matrix of sparse.cuh with a dense one. The values are those of
// product.cuh, with an entry's number in its row in the place of A's p.

struct SparseProduct {
    Periodic row_offsets;
    Periodic column_offsets;
    Periodic weights;
    SparseColumns columns;
    u64 per_row;
    Addend addend;
    i64 alpha;
    i64 beta;
    // Where it is not 0, the matrix has that many rows and is transposed.
    u64 transposed_rows = 0;
};

__host__ __device__ i64 start_at(const SparseProduct& product, const Cell& cell) {
    return product.beta != 0 ? addend_at(product.addend, cell) : 0;
}

__host__ __device__ u64 term_of(const SparseProduct& product, u64 row, u64 entry, u64 right_row,
                             u64 h) {
    return (periodic_at(product.row_offsets, row) + 1 + periodic_at(product.weights, entry)) *
           (h + 1 + periodic_at(product.weights, right_row));
}

__host__ __device__ i64 whole_at(const SparseProduct& product, const Cell& cell) {
    const u64 h = periodic_at(product.column_offsets, cell.column);
    u64 sum = 0;
    if (product.transposed_rows == 0) {
            for (u64 entry = 0; entry < product.per_row; ++entry) {
            sum +=
                term_of(product, cell.row, entry, column_of(product.columns, cell.row, entry), h);
        }
    } else if (cell.row >= product.columns.first_column) {
        const BandPlace place = band_place(product.columns, cell.row);
            for (u64 row = place.first_row; row < product.transposed_rows;
             row += product.columns.band.divisor) {
            sum += term_of(product, row, place.entry, row, h);
        }
    }
    return product.alpha * static_cast<i64>(sum) + product.beta * start_at(product, cell);
}

// Finds writes outside an array's elements, once those have been set back to 0xff.
template <class T> void expect_untouched(const char* name, const T* array, int64_t first, int64_t end) {
    const auto* bytes = (const unsigned char*)(array + first);
    FOR_EACH(sizeof(T), end - first, 1, if (bytes[j * sizeof(T) + i] != 0xff && atomicAdd(&wrong_elements, 1) < 3)
        printf("  %s[%ld] was written, and is no element of it\n", name, first + j));
}

// What the case did.
constexpr int64_t n = 1, k = 1;
constexpr int64_t right_m = 1073741824, wrong_m = 1073741825;

bool is_right(int64_t m) {
    printf("m = %ld:\n", m);
    const int64_t per_row = min(k, 4L), ldb = k, ldc = m;
    const Terms values_terms{.weights = {.period = 7, .phase = 4}};
    const Factor values_values{.offsets = {.period = 2039, .phase = 497}, .terms = values_terms};
    auto* values = allocate<float>(m * per_row);
    FOR_EACH(m, per_row, 1, values[i * per_row + j] = whole_at(values_values, cell));
    const Ramp row_offsets_values{.step = 1};
    auto* row_offsets = allocate<int>(m + 1);
    FOR_EACH(m + 1, 1, 1, row_offsets[i] = whole_at(row_offsets_values, cell));
    const SparseColumns columns_values{.band = u64(k / per_row), .first_column = u64(k % per_row)};
    auto* columns = allocate<int>(m * per_row);
    FOR_EACH(m, per_row, 1, columns[i * per_row + j] = whole_at(columns_values, cell));
    const Factor B_values{.terms_are_rows = true, .terms = values_terms};
    auto* B = allocate<float>((n - 1) * ldb + k);
    FOR_EACH(k, n, 1, B[i + j * ldb] = whole_at(B_values, cell));
    auto* C = allocate<float>((n - 1) * ldc + m + 256);
    cusparseHandle_t handle{};
    cusparseSpMatDescr_t sparse_matrix{};
    cusparseDnMatDescr_t B_matrix{}, C_matrix{};
    float alpha = 1, beta = 0;
    size_t workspace_bytes{};
    SETUP(cusparseCreate(&handle));
    TEST(cusparseCreateCsr(&sparse_matrix, m, k, m * per_row, row_offsets, columns, values,
        CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
    TEST(cusparseCreateDnMat(&B_matrix, k, n, ldb, B, CUDA_R_32F, CUSPARSE_ORDER_COL));
    TEST(cusparseCreateDnMat(&C_matrix, m, n, ldc, C, CUDA_R_32F, CUSPARSE_ORDER_COL));
    TEST(cusparseSpMM_bufferSize(handle, CUSPARSE_OPERATION_NON_TRANSPOSE,
        CUSPARSE_OPERATION_NON_TRANSPOSE, &alpha, sparse_matrix, B_matrix, &beta, C_matrix,
        CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT, &workspace_bytes));
    void* workspace = allocate<char>(workspace_bytes + 1);
    // The call under test.
    TEST(cusparseSpMM(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE,
        &alpha, sparse_matrix, B_matrix, &beta, C_matrix, CUDA_R_32F, CUSPARSE_SPMM_ALG_DEFAULT,
        workspace));
    TEST(cudaDeviceSynchronize());

    const SparseProduct C_values{.row_offsets = {.period = 2039, .phase = 497},
        .weights = {.period = 7, .phase = 4}, .per_row = u64(per_row), .alpha = 1};
    FOR_EACH(m, n, 1, expect("C", i + j * ldc, C[i + j * ldc], whole_at(C_values, cell)));
    FOR_EACH(m, n, 1, memset((void*)&C[i + j * ldc], 0xff, sizeof *C));
    expect_untouched("C", C, -(0), (n - 1) * ldc + m + 256);
    return all_is_right();
}

int main() {
    setbuf(stdout, nullptr);
    int version[3];
    for (int part : {0, 1, 2}) SETUP(cusparseGetProperty(libraryPropertyType(part), &version[part]));
    printf("cusparse %d.%d.%d\n", version[0], version[1], version[2]);
    return !is_right(right_m) ? 2 : is_right(wrong_m) ? 0 : 1;
}

// The part of cuSPARSE that culimit calls.
#include "kernels.h"

#include <vector>

using namespace fake;

struct Sparse {
    long rows;
    long columns;
    const void* offsets;
    const void* indices;
    const void* values;
    bool wide;
    Type type;

    long at(const void* data, long index) const {
        return wide ? static_cast<const long*>(data)[index] : static_cast<const int*>(data)[index];
    }
};

struct Dense {
    long columns;
    Matrix matrix;
};

extern "C" {

int cusparseCreateCsr(Sparse** made, long rows, long columns, long, void* offsets, void* indices,
                      void* values, int index_type, int, int, Type type) {
    *made = new Sparse{rows, columns, offsets, indices, values, index_type == 3, type};
    return 0;
}

int cusparseCreateDnMat(Dense** made, long, long columns, long leading, void* values, Type type,
                        int order) {
    *made = new Dense{columns, column_major(values, type, leading, order == 2 ? 1 : 0)};
    return 0;
}

int cusparseDestroySpMat(Sparse* matrix) {
    delete matrix;
    return 0;
}

int cusparseDestroyDnMat(Dense* matrix) {
    delete matrix;
    return 0;
}

int cusparseSpMM_bufferSize(void*, int, int, void*, Sparse*, Dense*, void*, Dense*, int, int,
                            std::size_t* bytes) {
    *bytes = 0;
    return 0;
}

int cusparseSpMM(void*, int, int transposes_b, void* alpha, Sparse* a, Dense* b, void* beta,
                 Dense* c, Type type, int, void*) {
    // A is made dense.
    if (a->rows * a->columns > 1 << 20) {
        return 15;
    }
    std::vector<double> dense(static_cast<std::size_t>(2 * a->rows * a->columns));
    const bool is_captured = launch("sparse::multiply<" + std::to_string(type) + ">", a->rows);
    for (long row = 0; row < a->rows && !is_captured; ++row) {
        for (long entry = a->at(a->offsets, row); entry < a->at(a->offsets, row + 1); ++entry) {
            for (int part = 0; part < (is_complex(type) ? 2 : 1); ++part) {
                dense.at(static_cast<std::size_t>(
                    2 * (row * a->columns + a->at(a->indices, entry)) + part)) =
                    load(a->values, a->type, entry, part);
            }
        }
    }
    Matrix right = b->matrix;
    if (transposes_b != 0) {
        std::swap(right.row_step, right.column_step);
    }
    return is_captured ? 0
                       : multiply({a->rows, c->columns, a->columns}, load(alpha, type, 0),
                                  {dense.data(), c64, a->columns, 1}, right, load(beta, type, 0),
                                  c->matrix);
}

} // extern "C"

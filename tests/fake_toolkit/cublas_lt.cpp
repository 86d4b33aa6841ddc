// The part of cuBLASLt that culimit calls. Every object is a table of attributes.
#include "product.h"

#include <cstring>
#include <map>

using namespace fake;
using Object = std::map<int, long>;

namespace {

// Those of a layout have cublasLt.h's numbers.
enum Attribute { kType, kOrder, kRows, kColumns, kLeading, kBatchCount, kBatchOffset };
constexpr int kTransposeA = 3;
constexpr int kTransposeB = 4;

int set(Object* object, int attribute, const void* value, std::size_t bytes) {
    std::memcpy(&((*object)[attribute] = 0), value, bytes);
    return 0;
}

int destroy(Object* object) {
    delete object;
    return 0;
}

Matrix matrix(const void* data, Object& layout, long transposed) {
    return column_major(data, static_cast<Type>(layout[kType]), layout[kLeading],
                        layout[kOrder] != transposed ? 1 : 0, layout[kBatchOffset]);
}

} // namespace

#define ATTRIBUTES(kind)                                                               \
    int cublasLt##kind##SetAttribute(Object* object, int attribute, const void* value, \
                                     std::size_t bytes) {                              \
        return set(object, attribute, value, bytes);                                   \
    }                                                                                  \
    int cublasLt##kind##Destroy(Object* object) {                                      \
        return destroy(object);                                                        \
    }

extern "C" {

ATTRIBUTES(MatrixLayout)
ATTRIBUTES(MatmulDesc)
ATTRIBUTES(MatmulPreference)

int cublasLtMatrixLayoutCreate(Object** made, int type, long rows, long columns, long leading) {
    *made = new Object{
        {kType, type}, {kRows, rows}, {kColumns, columns}, {kLeading, leading}, {kBatchCount, 1}};
    return 0;
}

int cublasLtMatmulDescCreate(Object** made, int /*compute*/, int scale_type) {
    *made = new Object{{kType, scale_type}};
    return 0;
}

int cublasLtMatmulPreferenceCreate(Object** made) {
    *made = new Object;
    return 0;
}

// The algorithm is a split of k in 9, or with no workspace, no split.
int cublasLtMatmulAlgoGetHeuristic(void*, Object*, Object*, Object*, Object*, Object*,
                                   Object* preference, int, long* algorithm, int* found) {
    *algorithm = (*preference)[1] != 0 ? 9 : 1;
    *found = 1;
    return 0;
}

int cublasLtMatmulAlgoConfigGetAttribute(const long* algorithm, int attribute, int* value,
                                         std::size_t, std::size_t*) {
    *value = attribute == 0 ? 66 : attribute == 2 ? static_cast<int>(*algorithm) : 0;
    return 0;
}

int cublasLtMatmul(void*, Object* operation, const void* alpha, const void* a, Object* a_layout,
                   const void* b, Object* b_layout, const void* beta, const void*, Object*, void* d,
                   Object* d_layout, const void*, void*, std::size_t, void*) {
    Object& how = *operation;
    Object& out = *d_layout;
    const auto scale = static_cast<Type>(how[kType]);
    return multiply({out[kRows], out[kColumns],
                     (*a_layout)[how[kTransposeA] != 0 ? kRows : kColumns], out[kBatchCount]},
                    load(alpha, scale, 0), matrix(a, *a_layout, how[kTransposeA]),
                    matrix(b, *b_layout, how[kTransposeB]), load(beta, scale, 0),
                    matrix(d, out, 0));
}

} // extern "C"

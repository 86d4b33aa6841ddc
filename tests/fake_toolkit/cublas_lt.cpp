// The part of cuBLASLt that culimit calls.
#include "kernels.h"
#include "matmul.h"

#include <algorithm>
#include <array>
#include <cstring>

using namespace fake;
using Object = Attributes;

namespace {

// Those of a layout have cublasLt.h's numbers.
enum Attribute { kType, kOrder, kRows, kColumns, kLeading, kBatchCount, kBatchOffset };
constexpr int kTransposeA = 3;
constexpr int kTransposeB = 4;

int set(Object* object, int attribute, const void* value, std::size_t bytes) {
    if (attribute > 30 && asked_to("lack_scale_modes")) {
        return 7;
    }
    std::memcpy(&((*object)[attribute] = 0), value, bytes);
    return 0;
}

int destroy(Object* object) {
    delete object;
    return 0;
}

Matrix matrix(const void* data, Object& layout, long transposed) {
    Matrix view =
        column_major(data, static_cast<Type>(layout[kType]), layout[kLeading],
                     (layout[kOrder] != 0) != (transposed != 0) ? 1 : 0, layout[kBatchOffset]);
    view.is_conjugated = transposed == 2;
    return view;
}

// As large as a cublasLtMatmulHeuristicResult_t.
struct Algorithm {
    long id;
    long splits;
    long rank;
    long tile;
    std::array<long, 8> unused;
};

void (*log_callback)(int, const char*, const char*) = nullptr;
int log_mask = 0;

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

int cublasLtMatmulAlgoInit(void*, int, int, int, int, int, int, int id, Algorithm* algorithm) {
    algorithm->id = id;
    return 0;
}

// It offers 66, 67 and 68. Each is a split of k in 9, or with no workspace, no split.
int cublasLtMatmulAlgoGetHeuristic(void*, Object*, Object*, Object*, Object*, Object*,
                                   Object* preference, int wanted, Algorithm* offered, int* found) {
    const bool is_limited = (*preference)[0] == 1;
    const long first = is_limited ? offered->id : 66;
    *found = std::min(wanted, is_limited ? 1 : 3);
    for (int rank = 0; rank < *found; ++rank) {
        offered[rank] = {first + rank, (*preference)[1] != 0 ? 9 : 1, rank};
    }
    return 0;
}

int cublasLtMatmulAlgoConfigGetAttribute(const Algorithm* algorithm, int attribute, int* value,
                                         std::size_t, std::size_t*) {
    *value = static_cast<int>(attribute == 0   ? algorithm->id
                              : attribute == 1 ? algorithm->tile
                              : attribute == 2 ? algorithm->splits
                                               : 0);
    return 0;
}

int cublasLtMatmulAlgoConfigSetAttribute(Algorithm* algorithm, int attribute, const int* value) {
    if (attribute == 1 || attribute == 2) {
        (attribute == 1 ? algorithm->tile : algorithm->splits) = *value;
    }
    return 0;
}

// It has the first 20 tiles.
int cublasLtMatmulAlgoCheck(void*, Object*, Object*, Object*, Object*, Object*,
                            const Algorithm* algorithm) {
    return algorithm->tile <= 20 ? 0 : 15;
}

int cublasLtLoggerSetCallback(decltype(log_callback) callback) {
    log_callback = callback;
    return 0;
}

int cublasLtLoggerSetFile() {
    return 0;
}

int cublasLtLoggerSetMask(int mask) {
    log_mask = mask;
    return 0;
}

int cublasLtMatmul(void*, Object* operation, const void* alpha, const void* a, Object* a_layout,
                   const void* b, Object* b_layout, const void* beta, const void* c,
                   Object* c_layout, void* d, Object* d_layout, const Algorithm* algorithm,
                   char* workspace, std::size_t, void* stream) {
    current_stream = stream;
    if (asked_to("wrap_in_workspace")) {
        workspace[-(1L << 31)] = 1;
    }
    if (log_mask != 0 && algorithm != nullptr) {
        const std::string tile = algorithm->tile == 20 ? " tile=MATMUL_TILE_128x128" : "";
        log_callback(
            2, "cublasLtMatmul",
            ("A=0X0 algo=[algoId=" + std::to_string(algorithm->id) + tile + "] beta=0").c_str());
    }
    Object& how = *operation;
    Object& out = *d_layout;
    const long terms = (*a_layout)[how[kTransposeA] != 0 ? kRows : kColumns];
    const int status = matmul({how,
                               static_cast<Type>(how[kType]),
                               {out[kRows], out[kColumns], terms, out[kBatchCount]},
                               alpha,
                               beta,
                               matrix(a, *a_layout, how[kTransposeA]),
                               matrix(b, *b_layout, how[kTransposeB]),
                               matrix(c, *c_layout, 0),
                               matrix(d, out, 0),
                               algorithm != nullptr ? static_cast<int>(algorithm->rank) : 0});
    // As a kernel does that takes its workspace to be zeroed.
    if (asked_to("trust_workspace") && workspace[0] == -1 && workspace[64] == -1) {
        store(d, static_cast<Type>(out[kType]), 0, 0.5);
    }
    return status;
}

} // extern "C"

#include "worker/libraries/call.h"
#include "worker/libraries/codes.h"

namespace culimit {
namespace {

// Attributes, from cublasLt.h.
constexpr int kLayoutOrder = 1;
constexpr int kLayoutBatchCount = 5;
constexpr int kLayoutBatchOffset = 6;
constexpr int kTransposeA = 3;
constexpr int kTransposeB = 4;
constexpr int kMaxWorkspace = 1;
constexpr int kMinAlignmentOfA = 5;
constexpr std::array kAlgorithmConfig{"algorithm", "tile",          "split_k", "reduction",
                                      "swizzling", "custom_option", "stages"};

// cublasLtMatmulHeuristicResult_t.
struct Heuristic {
    std::array<u64, 8> algorithm;
    std::size_t workspace;
    int state;
    float waves;
    std::array<int, 4> reserved;
};

using Object = std::shared_ptr<void>;

template <class Value>
void set(const CallSite& site, const char* kind, const Object& object, int attribute, Value value) {
    site.library.call(formatted("cublasLt{}SetAttribute", kind), object.get(), attribute, &value,
                      sizeof value);
}

Object layout(const CallSite& site, const MatrixProduct& product, ElementType type,
              const Strided& matrix, i64 rows, i64 columns, bool transposed) {
    Object made = site.library.make("cublasLtMatrixLayoutCreate", "cublasLtMatrixLayoutDestroy",
                                    data_type_code(type), transposed ? columns : rows,
                                    transposed ? rows : columns, matrix.stride);
    set(site, "MatrixLayout", made, kLayoutOrder, product.row_major ? 1 : 0);
    if (product.batch > 1) {
        set(site, "MatrixLayout", made, kLayoutBatchCount, static_cast<int>(product.batch));
        set(site, "MatrixLayout", made, kLayoutBatchOffset, matrix.batch_stride);
    }
    return made;
}

// Left unsaid, the heuristic takes every matrix to start at a multiple of 256 bytes.
Object preference(const CallSite& site, const LtMatmul& matmul) {
    constexpr u64 kAssumedAlignment = 256;
    const MatrixProduct& p = matmul.product;
    Object made =
        site.library.make("cublasLtMatmulPreferenceCreate", "cublasLtMatmulPreferenceDestroy");
    set(site, "MatmulPreference", made, kMaxWorkspace, matmul.workspace);
    int attribute = kMinAlignmentOfA;
    for (const auto& [matrix, type] : {std::pair(p.a, p.type), std::pair(p.b, p.type),
                                       std::pair(p.c, p.out_type), std::pair(p.c, p.out_type)}) {
        const u64 batch_bytes =
            p.batch > 1 ? static_cast<u64>(matrix.batch_stride) * size_of(type) : 0;
        const u64 starts =
            reinterpret_cast<u64>(site.address(matrix.buffer)) | batch_bytes | kAssumedAlignment;
        set(site, "MatmulPreference", made, attribute++, u32{1} << std::countr_zero(starts));
    }
    return made;
}

void note_algorithm(const CallSite& site, const Heuristic& chosen) {
    for (std::size_t attribute = 0; attribute < kAlgorithmConfig.size(); ++attribute) {
        int value = 0;
        std::size_t written = 0;
        site.library.call("cublasLtMatmulAlgoConfigGetAttribute", &chosen.algorithm,
                          static_cast<int>(attribute), &value, sizeof value, &written);
        site.details.emplace_back(kAlgorithmConfig.at(attribute), i64{value});
    }
    site.details.emplace_back("workspace_used", static_cast<i64>(chosen.workspace));
}

} // namespace

Work prepare(const LtMatmul& matmul, const CallSite& site) {
    const MatrixProduct& p = matmul.product;
    const std::string symbol = site.under_test("cublasLtMatmul");
    const ElementType compute = compute_type(p.out_type);
    const Object operation =
        site.library.make("cublasLtMatmulDescCreate", "cublasLtMatmulDescDestroy",
                          compute_type_code(compute), data_type_code(compute));
    set(site, "MatmulDesc", operation, kTransposeA, operation_code(p.trans_a));
    set(site, "MatmulDesc", operation, kTransposeB, operation_code(p.trans_b));
    const Object a = layout(site, p, p.type, p.a, p.m, p.k, p.trans_a);
    const Object b = layout(site, p, p.type, p.b, p.k, p.n, p.trans_b);
    const Object c = layout(site, p, p.out_type, p.c, p.m, p.n, false);

    Heuristic chosen{};
    int found = 0;
    site.library.call("cublasLtMatmulAlgoGetHeuristic", site.library.handle(), operation.get(),
                      a.get(), b.get(), c.get(), c.get(), preference(site, matmul).get(), 1,
                      &chosen, &found);
    if (found == 0) {
        throw Unsupported("cublasLtMatmulAlgoGetHeuristic offered no algorithm");
    }
    note_algorithm(site, chosen);
    return [&site, &matmul, &p, symbol, compute, operation, a, b, c, chosen,
            workspace = site.workspace(matmul.workspace)] {
        const u64 alpha = scale_bits(p.alpha, compute);
        const u64 beta = scale_bits(p.beta, compute);
        void* const result = site.address(p.c.buffer);
        site.library.call(symbol, site.library.handle(), operation.get(), &alpha,
                          site.address(p.a.buffer), a.get(), site.address(p.b.buffer), b.get(),
                          &beta, result, c.get(), result, c.get(), &chosen.algorithm, workspace,
                          matmul.workspace, static_cast<void*>(nullptr));
    };
}

Statements print(const LtMatmul& matmul, const BufferNames& names) {
    const MatrixProduct& p = matmul.product;
    const ElementType compute = compute_type(p.out_type);
    Statements lines{"cublasLtMatmulDesc_t product;",
                     formatted("SETUP(cublasLtMatmulDescCreate(&product, {}, {}));",
                               compute_type_name(compute), data_type_name(compute))};
    for (const auto& [transposed, letter] :
         {std::pair(p.trans_a, 'A'), std::pair(p.trans_b, 'B')}) {
        if (transposed) {
            lines.push_back(formatted("const cublasOperation_t op_{0} = CUBLAS_OP_T;\n    "
                                      "SETUP(cublasLtMatmulDescSetAttribute(product, "
                                      "CUBLASLT_MATMUL_DESC_TRANS{0}, &op_{0}, sizeof op_{0}));",
                                      letter));
        }
    }
    lines.insert(
        lines.end(),
        {"const auto layout = [](cudaDataType type, long rows, long columns, long leading) {",
         "    cublasLtMatrixLayout_t made;",
         "    SETUP(cublasLtMatrixLayoutCreate(&made, type, rows, columns, leading));"});
    const auto attribute = [&](std::string_view type, std::string_view name,
                               const std::string& value, std::string_view key) {
        lines.push_back(formatted(
            "    const {0} {1} = {2};\n        SETUP(cublasLtMatrixLayoutSetAttribute(made, "
            "CUBLASLT_MATRIX_LAYOUT_{3}, &{1}, sizeof {1}));",
            type, name, value, key));
    };
    if (p.row_major) {
        attribute("cublasLtOrder_t", "order", "CUBLASLT_ORDER_ROW", "ORDER");
    }
    if (p.batch > 1) {
        attribute("int", "batch", std::to_string(p.batch), "BATCH_COUNT");
        attribute("long", "offset", p.row_major ? "leading * rows" : "leading * columns",
                  "STRIDED_BATCH_OFFSET");
    }
    const auto layout_of = [](ElementType type, const Strided& matrix, i64 rows, i64 columns,
                              bool transposed) {
        return formatted("layout({}, {}, {}, {})", data_type_name(type),
                         transposed ? columns : rows, transposed ? rows : columns, matrix.stride);
    };
    lines.insert(
        lines.end(),
        {"    return made;", "};",
         formatted("const auto a = {}, b = {},", layout_of(p.type, p.a, p.m, p.k, p.trans_a),
                   layout_of(p.type, p.b, p.k, p.n, p.trans_b)),
         formatted("           c = {};", layout_of(p.out_type, p.c, p.m, p.n, false)),
         scale_statement(compute, p.alpha, p.beta),
         "// With no algorithm named, it takes the heuristic's first for this workspace.",
         formatted("TEST(cublasLtMatmul(handle, product, &alpha, {0}, a, {1}, b, &beta, {2}, c, "
                   "{2}, c, nullptr,",
                   names[p.a.buffer], names[p.b.buffer], names[p.c.buffer]),
         formatted("                    {}, {}, nullptr));",
                   matmul.workspace != 0 ? formatted("allocate<char>({})", matmul.workspace)
                                         : "nullptr",
                   matmul.workspace)});
    return lines;
}

} // namespace culimit

#include "worker/libraries/call.h"
#include "worker/libraries/codes.h"

namespace culimit {
namespace {

// From cusparse.h.
constexpr int kIndex32 = 2;
constexpr int kIndex64 = 3;
constexpr int kBaseZero = 0;
constexpr int kColumnOrder = 1;
constexpr int kRowOrder = 2;
constexpr int kDefaultSpmmAlgorithm = 0;

} // namespace

Work prepare(const Spmm& spmm, const CallSite& site) {
    const MatrixProduct& p = spmm.product;
    const std::string symbol = site.under_test("cusparseSpMM");
    const int type = data_type_code(p.type);
    const int index = spmm.index_type == ElementType::int64 ? kIndex64 : kIndex32;
    const auto dense = [&](const Strided& matrix, i64 rows) {
        return site.library.make("cusparseCreateDnMat", "cusparseDestroyDnMat", rows, p.n,
                                 matrix.stride, site.address(matrix.buffer), type,
                                 p.row_major ? kRowOrder : kColumnOrder);
    };
    const auto a =
        site.library.make("cusparseCreateCsr", "cusparseDestroySpMat", p.m, p.k, spmm.entries,
                          site.address(spmm.row_offsets), site.address(spmm.columns),
                          site.address(p.a.buffer), index, index, kBaseZero, type);
    const auto call = [&site, &p, type, a, b = dense(p.b, p.k),
                       c = dense(p.c, p.m)](const std::string& name, void* last) {
        const u64 alpha = scale_bits(p.alpha, p.type);
        const u64 beta = scale_bits(p.beta, p.type);
        site.library.call(name, site.library.handle(), operation_code(false), operation_code(false),
                          &alpha, a.get(), b.get(), &beta, c.get(), type, kDefaultSpmmAlgorithm,
                          last);
    };
    std::size_t bytes = 0;
    call(symbol + "_bufferSize", &bytes);
    return [call, symbol, workspace = site.workspace(bytes)] { call(symbol, workspace); };
}

Statements print(const Spmm& spmm, const BufferNames& names) {
    const MatrixProduct& p = spmm.product;
    const std::string_view type = data_type_name(p.type);
    const auto dense = [&](char name, const Strided& matrix, i64 rows) {
        return formatted("SETUP(cusparseCreateDnMat(&{}, {}, {}, {}, {}, {}, CUSPARSE_ORDER_{}));",
                         name, rows, p.n, matrix.stride, names[matrix.buffer], type,
                         p.row_major ? "ROW" : "COL");
    };
    const std::string arguments = formatted("handle, plain, plain, &alpha, a, b, &beta, c, {},\n   "
                                            "                   CUSPARSE_SPMM_ALG_DEFAULT",
                                            type);
    return {
        "cusparseSpMatDescr_t a;",
        "cusparseDnMatDescr_t b, c;",
        formatted("SETUP(cusparseCreateCsr(&a, {}, {}, {}, {}, {}, {},", p.m, p.k, spmm.entries,
                  names[spmm.row_offsets], names[spmm.columns], names[p.a.buffer]),
        formatted("    CUSPARSE_INDEX_{0}I, CUSPARSE_INDEX_{0}I, CUSPARSE_INDEX_BASE_ZERO, {1}));",
                  8 * size_of(spmm.index_type), type),
        dense('b', p.b, p.k),
        dense('c', p.c, p.m),
        scale_statement(p.type, p.alpha, p.beta),
        "const cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;",
        "size_t workspace;",
        formatted("TEST(cusparseSpMM_bufferSize({}, &workspace));", arguments),
        formatted("TEST(cusparseSpMM({}, allocate<char>(workspace + 1)));", arguments)};
}

} // namespace culimit

#include "worker/libraries/call.h"
#include "worker/libraries/codes.h"

namespace culimit {
namespace {

std::string symbol_of(const Gemv& gemv) {
    return formatted("cublas{}gemv_v2{}", type_letter(gemv.type), gemv.wide ? "_64" : "");
}

} // namespace

Work prepare(const Gemv& gemv, const CallSite& site) {
    return [&site, &gemv, symbol = site.under_test(symbol_of(gemv))] {
        const u64 alpha = scale_bits(gemv.alpha, gemv.type);
        const u64 beta = scale_bits(gemv.beta, gemv.type);
        with_integers(gemv.wide, [&](auto size) {
            site.library.call(symbol, site.library.handle(), operation_code(gemv.trans),
                              size(gemv.m), size(gemv.n), &alpha, site.address(gemv.a.buffer),
                              size(gemv.a.stride), site.address(gemv.x.buffer), size(gemv.x.stride),
                              &beta, site.address(gemv.y.buffer), size(gemv.y.stride));
        });
    };
}

Statements print(const Gemv& gemv, const BufferNames& names) {
    return {scale_statement(gemv.type, gemv.alpha, gemv.beta),
            formatted("TEST({}(handle, {}, {}, {}, &alpha, {}, {}, {}, {}, &beta, {}, {}));",
                      name_in_source(symbol_of(gemv)), operation_name(gemv.trans), gemv.m, gemv.n,
                      names[gemv.a.buffer], gemv.a.stride, names[gemv.x.buffer], gemv.x.stride,
                      names[gemv.y.buffer], gemv.y.stride)};
}

} // namespace culimit

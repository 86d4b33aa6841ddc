#include "libraries/call.h"
#include "libraries/codes.h"

namespace culimit {

Work prepare(const Gemv& gemv, const CallSite& site) {
    return [&site, &gemv,
            symbol = site.under_test(
                formatted("cublas{}gemv_v2{}", type_letter(gemv.type), gemv.wide ? "_64" : ""))] {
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

} // namespace culimit

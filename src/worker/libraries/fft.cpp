#include "worker/libraries/call.h"

namespace culimit {
namespace {

// From cufft.h.
constexpr int kSingleComplex = 0x29;
constexpr int kDoubleComplex = 0x69;
constexpr int kForward = -1;

} // namespace

Work prepare(const Fft& fft, const CallSite& site) {
    const bool doubles = fft.type == ElementType::f64;
    const std::string symbol = site.under_test(doubles ? "cufftExecZ2Z" : "cufftExecC2C");
    const Library& library = site.library;
    int plan = 0;
    library.call("cufftCreate", &plan);
    const std::shared_ptr<void> owner(
        nullptr, [&library, plan](void* /*none*/) { library.release("cufftDestroy", plan); });
    // The workspace is culimit's, so that it counts against the safety limits.
    library.call("cufftSetAutoAllocation", plan, 0);
    i64 length = fft.n;
    i64* const packed = nullptr;
    std::size_t bytes = 0;
    library.call("cufftMakePlanMany64", plan, 1, &length, packed, i64{1}, length, packed, i64{1},
                 length, doubles ? kDoubleComplex : kSingleComplex, fft.batch, &bytes);
    if (bytes != 0) {
        library.call("cufftSetWorkArea", plan, site.workspace(bytes));
    }
    return [&site, &fft, symbol, plan, owner] {
        site.library.call(symbol, plan, site.address(fft.in), site.address(fft.out), kForward);
    };
}

Statements print(const Fft& fft, const BufferNames& names) {
    const bool doubles = fft.type == ElementType::f64;
    const std::string_view kind = doubles ? "Z2Z" : "C2C";
    return {"cufftHandle plan;",
            formatted("long long n = {};", fft.n),
            "size_t workspace;",
            "SETUP(cufftCreate(&plan));",
            formatted("TEST(cufftMakePlanMany64(plan, 1, &n, nullptr, 1, n, nullptr, 1, n, "
                      "CUFFT_{}, {}, &workspace));",
                      kind, fft.batch),
            formatted("TEST(cufftExec{0}(plan, ({1}*){2}, ({1}*){3}, CUFFT_FORWARD));", kind,
                      doubles ? "double2" : "float2", names[fft.in], names[fft.out])};
}

} // namespace culimit

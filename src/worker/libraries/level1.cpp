#include "worker/libraries/call.h"
#include "worker/libraries/codes.h"

namespace culimit {
namespace {

std::string symbol_of(const Level1& routine) {
    const std::string letter(1, type_letter(routine.type));
    const std::string stem = routine.routine == VectorRoutine::iamax
                                 ? formatted("I{}amax", lowered(letter))
                                 : formatted("{}{}", letter, name_of(routine.routine));
    return formatted("cublas{}_v2{}", stem, routine.wide ? "_64" : "");
}

// A result stays on the device, where it is poisoned, guarded and checked like any other output.
template <class Call> void with_device_result(const CallSite& site, Call call) {
    const auto set_mode = [&](int on_device) {
        site.library.call("cublasSetPointerMode_v2", site.library.handle(), on_device);
    };
    set_mode(1);
    try {
        call();
    } catch (...) {
        set_mode(0);
        throw;
    }
    set_mode(0);
}

} // namespace

Work prepare(const Level1& routine, const CallSite& site) {
    return [&site, &routine, symbol = site.under_test(symbol_of(routine))] {
        const u64 alpha = scale_bits(routine.alpha, routine.type);
        void* const x = site.address(routine.x.buffer);
        void* const y = site.address(routine.y.buffer);
        void* const result = site.address(routine.result);
        with_integers(routine.wide, [&](auto size) {
            const auto call = [&](auto... rest) {
                site.library.call(symbol, site.library.handle(), size(routine.n), rest...);
            };
            const auto incx = size(routine.x.stride);
            const auto incy = size(routine.y.stride);
            switch (routine.routine) {
            case VectorRoutine::axpy:
                return call(&alpha, x, incx, y, incy);
            case VectorRoutine::scal:
                return call(&alpha, x, incx);
            case VectorRoutine::copy:
                return call(x, incx, y, incy);
            case VectorRoutine::dot:
                return with_device_result(site, [&] { call(x, incx, y, incy, result); });
            case VectorRoutine::iamax:
                return with_device_result(site, [&] { call(x, incx, result); });
            }
        });
    };
}

Statements print(const Level1& routine, const BufferNames& names) {
    const VectorRoutine kind = routine.routine;
    const bool scales = kind == VectorRoutine::axpy || kind == VectorRoutine::scal;
    const bool has_y = kind != VectorRoutine::scal && kind != VectorRoutine::iamax;
    const bool has_result = kind == VectorRoutine::dot || kind == VectorRoutine::iamax;
    Statements lines;
    if (scales || has_result) {
        lines.push_back(
            scales ? formatted("const {} alpha = {};", type_in_source(routine.type), routine.alpha)
                   : "SETUP(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));");
    }
    lines.push_back(
        formatted("TEST({}(handle, {}, {}{}, {}{}{}));", name_in_source(symbol_of(routine)),
                  routine.n, scales ? "&alpha, " : "", names[routine.x.buffer], routine.x.stride,
                  has_y ? formatted(", {}, {}", names[routine.y.buffer], routine.y.stride) : "",
                  has_result ? ", " + names[routine.result] : ""));
    return lines;
}

} // namespace culimit

#include "probes/description/rules.h"

namespace culimit::routines {

i64 Quantity::in(const ProbeInput& input) const {
    if (parameter.empty()) {
        return offset;
    }
    const i64 value =
        input.number(!flag.empty() && input.flag(flag) ? parameter_if_flag : parameter);
    return value < 0 ? value + offset
                     : static_cast<i64>(checked_size(static_cast<u128>(i128{value} + offset)));
}

std::string Quantity::text() const {
    const std::string named = flag.empty()
                                  ? std::string(parameter)
                                  : formatted("if({}, {}, {})", flag, parameter_if_flag, parameter);
    return named.empty() ? std::to_string(offset)
           : offset == 0 ? named
                         : formatted("{} + {}", named, offset);
}

} // namespace culimit::routines

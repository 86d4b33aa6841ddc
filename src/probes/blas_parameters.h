// What the probes of BLAS routines have in common.
#pragma once

#include "probes/probe.h"

namespace culimit {

inline constexpr i64 kLargestScale = 64;

inline Parameter alpha_parameter(std::string_view default_value = "1") {
    return number_parameter("alpha", default_value, "A whole number, not 0.", -kLargestScale,
                            kLargestScale);
}

inline Parameter beta_parameter() {
    return number_parameter("beta", "0", "A whole number. With 0 the output starts as poison.",
                            -kLargestScale, kLargestScale);
}

inline Parameter increment_parameter(std::string_view name, std::string_view help) {
    return number_parameter(name, "1", help, -kLargestSize);
}

inline Parameter blas_api_parameter() {
    return choice_parameter("api", "cublas", "The interface with 32-bit or with 64-bit integers.",
                            {"cublas", "cublas64"});
}

inline Parameter real_type_parameter() {
    return choice_parameter("type", "f32", "Element type.", {"f32", "f64"});
}

// These throw ValueError. A size is never truncated to fit an interface.
inline void require_32_bits(const ProbeInput& input, std::initializer_list<std::string_view> names,
                            std::string_view api) {
    for (const std::string_view name : names) {
        if (std::abs(input.number(name)) > std::numeric_limits<i32>::max()) {
            throw ValueError(formatted("'{}' is {}, which does not fit the 32-bit integers of {}",
                                       name, with_commas(input.number(name)), api));
        }
    }
}

inline i64 increment(const ProbeInput& input, std::string_view name) {
    if (input.number(name) == 0) {
        throw ValueError(formatted("'{}' cannot be 0", name));
    }
    return input.number(name);
}

inline Shape matrices_by(const ProbeInput& input, std::string_view leading, u64 rows, u64 columns,
                         bool row_major, u64 batch = 1) {
    if (const u64 least = row_major ? columns : rows; input.size(leading) < least) {
        throw ValueError(formatted("'{}' is {}, and must be at least {}", leading,
                                   with_commas(input.size(leading)), with_commas(least)));
    }
    return matrices(rows, columns, input.size(leading), row_major, batch);
}

} // namespace culimit

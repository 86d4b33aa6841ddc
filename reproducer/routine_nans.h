#pragma once

// clang-format off
__device__ void expect_nan(const char* name, int64_t index, double actual) {
    if (actual == actual) expect(name, index, actual, NAN);
}
// clang-format on

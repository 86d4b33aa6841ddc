#pragma once

// clang-format off
// A complex array is held as real and imaginary parts in turn.
#define FOR_EACH_PART(rows, columns, count, ...) \
    FOR_EACH(rows, columns, count, for (int part : {0, 1}) { cell.imaginary = part; __VA_ARGS__; })
// clang-format on

// What a buffer can be filled with, and the shapes of library operands.
#pragma once

#include "kernels/copied.cuh"
#include "kernels/generated.cuh"
#include "kernels/value_kinds.cuh"
#include "model/data/element_type.h"

#include <optional>

namespace culimit {

// The formulas of one argument of a user's kernel, which only the device can evaluate.
struct UserFormula {
    std::size_t argument;
    // The salts and numbers that they are evaluated with.
    std::vector<u64> words;
    Tolerance tolerance;
};

// What a buffer is filled with, or should hold.
#define CULIMIT_CONTENT_OF(Kind) , Content<Kind>
using Source =
    std::variant<Pattern, Copied, Generated, UserFormula CULIMIT_VALUE_KINDS(CULIMIT_CONTENT_OF)>;
#undef CULIMIT_CONTENT_OF

#define CULIMIT_KIND_NAME(Kind)                                              \
    constexpr std::string_view kind_name(const Content<Kind>& /*content*/) { \
        return #Kind;                                                        \
    }
CULIMIT_VALUE_KINDS(CULIMIT_KIND_NAME)
#undef CULIMIT_KIND_NAME

// Null unless it is a Content.
const View* view_of(const Source& source);
View* view_of(Source& source);

// Whether it is a Content whose elements may hold anything.
bool is_scratch(const Source& source);

// It has none unless it is a Content.
NanCells nans_of(const Source& source);

// Where the source is a Content that allows an error.
std::optional<double> tolerance_of(const Source& source);

// For values that depend on where buffers lie: an Agreement, a Ramp of pointers, or Generated.
Source located(Source source, const void* own, const void* other);

Periodic periodic(u64 period, u64 salt);

// A batch of matrices in a buffer.
struct Shape {
    View view;
    u64 batches = 1;

    // The elements from the first of one matrix to its last.
    u64 span() const;
    // Those from the start of the buffer to the last of the last matrix.
    u64 extent() const;
    u64 elements_in_use() const;
};

// With `leading` elements from one row, or column, to the next. A batch would lie back to back.
Shape matrix_shape(u64 rows, u64 columns, u64 leading, bool row_major);
// A BLAS vector, as one column.
Shape column_vector(u64 length, i64 increment);
Shape packed_shape(Packing packing);

} // namespace culimit

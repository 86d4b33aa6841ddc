// The shapes of the buffers and the values of the sizes in a first scenario. They come from
// --shape, and otherwise from the names of the parameters.
#pragma once

#include "model/user_code/outline.h"

namespace culimit {

// Each axis is an expression. The shape with no name serves every buffer that has none of its own.
using GivenShapes = Named<std::vector<std::string>>;

// Each is like "rows,4096", "8x4096" or "sums=rows". Throws InputError.
GivenShapes read_shapes(const std::vector<std::string>& written);

struct SizeGuess {
    // The var that is swept, which is the first axis of the common shape.
    std::string swept;
    // One that --shape gave for it.
    std::string own_value;
    std::vector<std::string> shape;
    Named<std::string> vars;
    // The var for the length of a row, where nobody has given its value.
    std::string guessed_width;
    // For each whole number that is taken as a size, by its name.
    Named<std::string> scalars;

    // Both are expressions. The first is empty for a shape of one axis.
    std::string row_length() const;
    std::string count() const;
};

// `numbers` are the names of the whole numbers that the call takes.
SizeGuess guess_sizes(const std::vector<std::string>& numbers, const GivenShapes& given,
                      bool prefers_rows, u64 usual_columns);

// Whether a name, in any letter case, is all matched by that regular expression.
bool is_named_like(const std::string& name, const char* pattern);
bool is_named_like_size(const std::string& name);

} // namespace culimit

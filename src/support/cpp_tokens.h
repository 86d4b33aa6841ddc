// Just enough of C++'s lexical form to find names, includes and the ends of declarations.
#pragma once

#include <string_view>
#include <vector>

namespace culimit {

struct Token {
    // A directive is a whole line of the preprocessor's; a mark is one character.
    enum class Kind { name, number, literal, directive, mark };

    Kind kind;
    // A view of the source.
    std::string_view text;
};

// Leaves out comments and space.
std::vector<Token> tokens_of(std::string_view source);

// Whether the source has that name outside its comments and literals.
bool mentions(std::string_view source, std::string_view name);

} // namespace culimit

// The declarations of a source file, told apart by their brackets alone.
#pragma once

#include "support/cpp_tokens.h"

#include <string>

namespace culimit {

// A function or a variable of a namespace or a class, without the directives inside it.
struct Declaration {
    std::vector<Token> tokens;
    // As the compiler would name the place, after any #line.
    std::string file;
    std::size_t first_line = 0;
    std::size_t last_line = 0;
    // Such as "image::", for the namespaces around it.
    std::string scope;
    bool is_member = false;

    const Token* find(std::string_view text) const;
};

std::vector<Declaration> declarations_in(const std::string& file, std::string_view source);

// What the compiler does not tell of a function.
struct FunctionDeclaration {
    // With its namespaces.
    std::string name;
    // The first word of each, such as "typename" or "int".
    std::vector<std::string> template_parameters;
    // Empty for one that has no name.
    std::vector<std::string> parameter_names;
    // All of it, as a view of the source.
    std::string_view text;
};

// Each once. Those that macros make are not seen.
std::vector<FunctionDeclaration> kernels_in(std::string_view source);
std::vector<FunctionDeclaration> host_functions_in(std::string_view source);

} // namespace culimit

// What a Python file defines, as python/culimit_outline.py reads it without running it.
#pragma once

#include "worker/user_code/compilation.h"

namespace culimit {

struct PythonParameter {
    std::string name;
    std::string annotation;
    bool is_written = false;

    static void fields(auto& self, auto&& visit) {
        visit("name", self.name);
        visit("annotation", self.annotation);
        visit("is_written", self.is_written);
    }
};

struct PythonDefinition {
    std::string name;
    // The positional parameters that have no default, and how many it takes at the most.
    std::vector<PythonParameter> required;
    std::optional<std::size_t> most;
    bool is_decorated = false;
    // Such as one of Triton's, which only its launcher can call.
    bool is_kernel = false;
    bool returns = false;
    bool takes_dlpack = false;

    static void fields(auto& self, auto&& visit) {
        visit("name", self.name);
        visit("required", self.required);
        visit("most", self.most);
        visit("is_decorated", self.is_decorated);
        visit("is_kernel", self.is_kernel);
        visit("returns", self.returns);
        visit("takes_dlpack", self.takes_dlpack);
    }
};

struct PythonOutline {
    // A syntax error, with its place.
    std::string mistake;
    std::vector<std::string> names;
    // Those that only running it would show.
    bool has_other_names = false;
    // Of the library that it imports.
    ArrayKind arrays = ArrayKind::dlpack;
    std::vector<PythonDefinition> functions;

    static void fields(auto& self, auto&& visit) {
        visit("mistake", self.mistake);
        visit("names", self.names);
        visit("has_other_names", self.has_other_names);
        visit("arrays", self.arrays);
        visit("functions", self.functions);
    }
};

// Both throw CannotTest where the interpreter does not run.
PythonOutline outline_python(const SourceFile& file, const std::string& interpreter);
Compilation find_in_python(const CompileRequest& request);

} // namespace culimit

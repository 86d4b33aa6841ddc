// CUDA toolkits on this machine, known by their libraries. Nothing here loads one.
#pragma once

#include "support/names.h"

namespace culimit {

struct Toolkit {
    std::string root;
    // Each library's path under its short name, such as "nvrtc". A toolkit may be partial.
    Named<std::string> libraries;

    const std::string* library(std::string_view name) const { return find_named(libraries, name); }

    static void fields(auto& self, auto&& visit) {
        visit("root", self.root);
        visit("libraries", self.libraries);
    }
};

// The toolkit in an install folder, a conda or Python environment, or a folder of libraries.
// Throws InputError where there is none.
Toolkit toolkit_at(const std::string& folder);

// Those that the environment points to come first, then the system's, newest first.
std::vector<Toolkit> find_toolkits();

} // namespace culimit

// CUDA toolkits on this machine, known by their libraries. Nothing here loads one.
#pragma once

#include "model/libraries.h"

namespace culimit {

struct Toolkit {
    std::string root;
    // Each library's path under its short name, such as "nvrtc". A toolkit may be partial.
    Named<std::string> libraries;

    const std::string* library(std::string_view name) const { return find_named(libraries, name); }

    // The library, or one that it needs, which the toolkit lacks; empty where it has them all.
    std::string missing_for(std::string_view name) const;

    // The CUDA release that it is of, by its files' names; 0 where they do not tell.
    int cuda_major() const;

    static void fields(auto& self, auto&& visit) {
        visit("root", self.root);
        visit("libraries", self.libraries);
    }
};

// The 12 of libcublas.so.12.4.2.
int major_in_name(const std::string& library_path);

// The toolkit in an install folder, a conda or Python environment, or a folder of libraries.
// Throws InputError where there is none.
Toolkit toolkit_at(const std::string& folder);

// Where it keeps cuda_fp16.h and its kin; none where it has only libraries.
std::vector<std::string> header_folders(const Toolkit& toolkit);

// Those that the environment points to come first, then the system's, newest first.
std::vector<Toolkit> find_toolkits();

} // namespace culimit

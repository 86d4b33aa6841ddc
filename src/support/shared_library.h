// A library loaded at run time. It stays loaded: NVIDIA's libraries do not survive unloading.
#pragma once

#include <string>

namespace culimit {

class SharedLibrary {
public:
    // Takes a path or a soname. Throws CannotTest with the loader's own words.
    explicit SharedLibrary(const std::string& name);

    // The file that the loader really opened, with links resolved.
    const std::string& path() const { return path_; }

    template <class Function> Function optional(const char* symbol) const {
        return reinterpret_cast<Function>(find(symbol));
    }

    template <class Function> Function required(const char* symbol) const {
        return reinterpret_cast<Function>(require(symbol));
    }

private:
    void* find(const char* symbol) const;
    void* require(const char* symbol) const;

    void* handle_;
    std::string path_;
};

} // namespace culimit

// A library loaded at run time. It stays loaded: NVIDIA's libraries do not survive unloading.
#pragma once

#include <string>
#include <vector>

namespace culimit {

class SharedLibrary {
public:
    // Takes a path or a soname. Throws CannotTest with the loader's own words.
    // Where it is lazy, a function that it lacks is missed only when that is called.
    explicit SharedLibrary(const std::string& name, bool is_lazy = false);

    // Lazily, of a shared object's bytes. Its path then leads to them. Throws CannotTest.
    static SharedLibrary from_memory(std::string_view image);

    // Where it is loaded.
    char* base() const { return base_; }
    const void* inside() const { return inside_; }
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
    char* base_ = nullptr;
    const void* inside_ = nullptr;
    std::string path_;
};

// The path of each shared object that this process has loaded from a file.
std::vector<std::string> loaded_libraries();

} // namespace culimit

#pragma once

template <class Function> Function* function_in(const char* file, const char* symbol) {
    void* const library = dlopen(file, RTLD_NOW);
    void* const function = library != nullptr ? dlsym(library, symbol) : nullptr;
    if (function == nullptr) {
        puts(dlerror());
        exit(2);
    }
    return (Function*)function;
}

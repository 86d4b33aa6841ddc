#include "worker/libraries/libraries.h"

namespace culimit {

Library& Libraries::load(std::string_view name) {
    static std::recursive_mutex loading;
    const std::lock_guard lock(loading);
    if (const auto found = loaded_.find(name); found != loaded_.end()) {
        return found->second;
    }
    if (const std::string missing = toolkit_.missing_for(name); !missing.empty()) {
        throw CannotTest("the toolkit has no lib" + missing);
    }
    if (toolkit_.library("nvrtc") != nullptr) {
        // cuBLASLt and cuFFT compile some of their kernels.
        nvrtc();
    }
    // Loaded first by its path, the toolkit's own is the one that a bare name finds, wherever
    // LD_LIBRARY_PATH points.
    for (const std::string_view companion : library_facts(name).companions) {
        if (toolkit_.library(companion) != nullptr) {
            load(companion);
        }
    }
    return loaded_.try_emplace(std::string(name), std::string(name), *toolkit_.library(name))
        .first->second;
}

const Nvrtc& Libraries::nvrtc() {
    const std::string* const path = toolkit_.library("nvrtc");
    if (path == nullptr) {
        throw CannotTest("the toolkit has no libnvrtc");
    }
    return nvrtc_ ? *nvrtc_ : nvrtc_.emplace(*path);
}

Named<Component> Libraries::describe(const std::vector<std::string>& names) {
    Named<Component> components;
    for (const std::string& name : names) {
        try {
            if (name != "nvrtc" && toolkit_.missing_for(name).empty()) {
                load(name);
            }
        } catch (const CannotTest& error) {
            components.emplace_back(
                name, Component{.path = *toolkit_.library(name), .error = error.what()});
        }
    }
    for (const auto& [name, library] : loaded_) {
        components.emplace_back(name, Component{library.version(), library.path()});
    }
    return components;
}

} // namespace culimit

// One toolkit's libraries in a worker, each loaded by its path when it is first needed.
#pragma once

#include "worker/libraries/library.h"
#include "worker/toolkit/kernel_image.h"
#include "worker/toolkit/nvrtc.h"

#include <map>

namespace culimit {

class Libraries {
public:
    explicit Libraries(Toolkit toolkit) : toolkit_(std::move(toolkit)) {}

    const Toolkit& toolkit() const { return toolkit_; }
    bool has(std::string_view name) const { return toolkit_.missing_for(name).empty(); }

    // These throw CannotTest.
    Library& load(std::string_view name);
    const Nvrtc& nvrtc();

    // Loads those of the libraries that the toolkit has whole, and tells of all that it has loaded.
    Named<Component> describe(const std::vector<std::string>& names);

private:
    Toolkit toolkit_;
    std::map<std::string, Library, std::less<>> loaded_;
    std::optional<Nvrtc> nvrtc_;
};

} // namespace culimit

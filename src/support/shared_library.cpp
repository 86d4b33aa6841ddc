#include "support/shared_library.h"

#include "support/files.h"
#include "support/text.h"

#include <dlfcn.h>
#include <link.h>

namespace culimit {

SharedLibrary::SharedLibrary(const std::string& name)
    : handle_(dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    link_map* loaded = nullptr;
    if (handle_ == nullptr || dlinfo(handle_, RTLD_DI_LINKMAP, &loaded) != 0) {
        throw CannotTest(dlerror());
    }
    path_ = fs::weakly_canonical(loaded->l_name);
}

void* SharedLibrary::find(const char* symbol) const {
    return dlsym(handle_, symbol);
}

void* SharedLibrary::require(const char* symbol) const {
    void* const address = find(symbol);
    if (address == nullptr) {
        throw CannotTest(formatted("{} has no {}: it is older than CUDA 11.8", path_, symbol));
    }
    return address;
}

} // namespace culimit

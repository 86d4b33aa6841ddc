#include "support/shared_library.h"

#include "support/files.h"
#include "support/text.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

namespace culimit {
namespace {

constexpr std::string_view kOwnDescriptors = "/proc/self/fd/";

} // namespace

SharedLibrary::SharedLibrary(const std::string& name, bool is_lazy)
    : handle_(dlopen(name.c_str(), (is_lazy ? RTLD_LAZY : RTLD_NOW) | RTLD_LOCAL)) {
    link_map* loaded = nullptr;
    if (handle_ == nullptr || dlinfo(handle_, RTLD_DI_LINKMAP, &loaded) != 0) {
        throw CannotTest(dlerror());
    }
    base_ = reinterpret_cast<char*>(loaded->l_addr); // NOLINT(performance-no-int-to-ptr)
    inside_ = loaded->l_ld;
    path_ =
        name.starts_with(kOwnDescriptors) ? name : fs::weakly_canonical(loaded->l_name).string();
}

SharedLibrary SharedLibrary::from_memory(std::string_view image) {
    // It stays open, since the loader would take a later file with its number for this one.
    const int file = memfd_create("culimit-code", MFD_CLOEXEC);
    if (file < 0 || !write_all(file, image)) {
        throw CannotTest("cannot hold the compiled code: " + system_error_text());
    }
    return SharedLibrary(formatted("{}{}", kOwnDescriptors, file), true);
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

std::vector<std::string> loaded_libraries() {
    std::vector<std::string> paths;
    dl_iterate_phdr(
        [](dl_phdr_info* object, std::size_t /*bytes*/, void* all) {
            if (const std::string_view path = object->dlpi_name;
                path.starts_with('/') && !path.starts_with(kOwnDescriptors)) {
                static_cast<std::vector<std::string>*>(all)->emplace_back(path);
            }
            return 0;
        },
        &paths);
    return paths;
}

} // namespace culimit

#include "support/version.h"

namespace culimit {

std::string culimit_version() {
    return CULIMIT_VERSION;
}

std::string fatbin_compiler_version() {
    return CULIMIT_NVCC_VERSION;
}

std::string host_compiler_version() {
    return CULIMIT_HOST_COMPILER;
}

} // namespace culimit

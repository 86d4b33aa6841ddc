#include "support/version.h"

namespace culimit {

std::string culimit_version() {
    return CULIMIT_VERSION;
}

std::string fatbin_compiler_version() {
    return CULIMIT_NVCC_VERSION;
}

int newest_fatbin_architecture() {
    return CULIMIT_NEWEST_ARCHITECTURE;
}

std::string host_compiler_version() {
    return CULIMIT_HOST_COMPILER;
}

} // namespace culimit

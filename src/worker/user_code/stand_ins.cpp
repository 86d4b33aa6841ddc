#include "worker/user_code/stand_ins.h"

#include "support/cpp_includes.h"
#include "support/embedded.h"

#include <sstream>

namespace culimit {
namespace {

constexpr std::string_view kCLibrary = "c_library.cuh";

// Each is both <NAME.h> and <cNAME>.
constexpr std::array kOfC{"assert", "float", "inttypes", "limits", "math", "stddef",
                          "stdint", "stdio", "stdlib",   "string", "time"};

// The toolkit has these for the device, in the namespace cuda::std.
constexpr std::array kOfLibcudacxx{"array", "limits", "tuple", "type_traits", "utility"};

// What only host code uses.
constexpr std::string_view kOfHost =
    "algorithm atomic chrono exception filesystem fstream functional iomanip iostream iterator "
    "list map memory mutex numeric optional random set sstream stdexcept string thread "
    "unordered_map vector omp.h sys/time.h unistd.h cublas_v2.h cublasLt.h cuda.h "
    "cuda_profiler_api.h cuda_runtime_api.h cufft.h cusolverDn.h cusparse.h nvtx3/nvToolsExt.h "
    "thrust/device_vector.h thrust/host_vector.h";

// NVRTC prefers a given header to a file, and the toolkit has files of its own named "cstddef" or
// "limits".
std::string own_name(std::string_view header) {
    return formatted("{}{}", header.ends_with(".h") ? "" : "std_", header);
}

} // namespace

Named<std::string> stand_in_headers(bool toolkit_has_headers) {
    const std::string c_library = formatted("#include \"{}\"\n", kCLibrary);
    Named<std::string> headers;
    headers.emplace_back(kCLibrary, embedded_file(kCLibrary).content);
    for (const char* const name : kOfC) {
        headers.emplace_back(formatted("{}.h", name), c_library);
        headers.emplace_back(own_name(formatted("c{}", name)), c_library);
    }
    for (const char* const name : kOfLibcudacxx) {
        headers.emplace_back(own_name(name),
                             formatted("{0}#if __has_include(<cuda/std/{1}>)\n"
                                       "#include <cuda/std/{1}>\n"
                                       "namespace std {{ using namespace cuda::std; }}\n#endif\n",
                                       c_library, name));
    }
    std::istringstream names{std::string(kOfHost)};
    for (std::string name; names >> name;) {
        headers.emplace_back(own_name(name), c_library);
    }
    if (!toolkit_has_headers) {
        // What these declare for the device is built into NVRTC.
        headers.emplace_back("cuda_runtime.h", "");
        headers.emplace_back("device_launch_parameters.h", "");
    }
    return headers;
}

std::string including_stand_ins(std::string_view text, const Named<std::string>& stand_ins) {
    return with_includes_renamed(text, [&](const Include& include) {
        const std::string name = own_name(include.path());
        return find_named(stand_ins, name) != nullptr ? std::optional(name) : std::nullopt;
    });
}

} // namespace culimit

#include "user_kernel/stand_ins.h"

#include "support/embedded.h"

namespace culimit {
namespace {

constexpr std::string_view kCLibrary = "c_library.cuh";

// Each is both <NAME.h> and <cNAME>.
constexpr std::array kOfC{"assert", "float", "inttypes", "limits", "math", "stddef",
                          "stdint", "stdio", "stdlib",   "string", "time"};

// The toolkit has these for the device, in the namespace cuda::std.
constexpr std::array kOfLibcudacxx{"array", "limits", "tuple", "type_traits", "utility"};

constexpr std::array kOfHost{"algorithm",  "chrono",   "cuda.h",     "cuda_runtime_api.h",
                             "exception",  "fstream",  "functional", "iomanip",
                             "iostream",   "map",      "memory",     "numeric",
                             "random",     "sstream",  "stdexcept",  "string",
                             "sys/time.h", "unistd.h", "vector"};

} // namespace

Named<std::string> stand_in_headers(bool toolkit_has_headers) {
    const std::string c_library = formatted("#include \"{}\"\n", kCLibrary);
    Named<std::string> headers;
    headers.emplace_back(kCLibrary, embedded_file(kCLibrary).content);
    for (const char* const name : kOfC) {
        headers.emplace_back(formatted("{}.h", name), c_library);
        headers.emplace_back(formatted("c{}", name), c_library);
    }
    for (const char* const name : kOfLibcudacxx) {
        headers.emplace_back(name,
                             formatted("{0}#if __has_include(<cuda/std/{1}>)\n"
                                       "#include <cuda/std/{1}>\n"
                                       "namespace std {{ using namespace cuda::std; }}\n#endif\n",
                                       c_library, name));
    }
    for (const char* const name : kOfHost) {
        headers.emplace_back(name, c_library);
    }
    if (!toolkit_has_headers) {
        // What these declare for the device is built into NVRTC.
        headers.emplace_back("cuda_runtime.h", "");
        headers.emplace_back("device_launch_parameters.h", "");
    }
    return headers;
}

} // namespace culimit

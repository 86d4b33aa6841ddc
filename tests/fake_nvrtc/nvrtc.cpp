// A stand-in for NVRTC. The real one, at FAKE_REAL_NVRTC, gives the log, the PTX and the names. The
// cubin of a user's kernel or of its formulas is built by the C++ compiler, for the fake driver to
// run. So is that of programs in C++, which the real one does not see. Those in PTX are refused.
#include "host_image.h"
#include "programs.h"

#include "support/environment_variable.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <regex>
#include <sstream>
#include <vector>

namespace {

namespace fs = std::filesystem;

struct Program {
    std::string source;
    std::map<std::string, std::string> headers;
    std::vector<std::string> names;
    std::string image;
};

// The last that was created: culimit has one at a time.
Program current;

template <class... Arguments> int real(const char* name, Arguments... arguments) {
    static void* const library =
        dlopen(culimit::environment_variable("FAKE_REAL_NVRTC").c_str(), RTLD_NOW | RTLD_DEEPBIND);
    return reinterpret_cast<int (*)(Arguments...)>(dlsym(library, name))(arguments...);
}

// Each kernel's symbol, and its name in the source.
std::map<std::string, std::string> kernels_of(void* program) {
    std::map<std::string, std::string> kernels;
    if (!current.names.empty()) {
        const char* symbol = nullptr;
        real("nvrtcGetLoweredName", program, current.names.front().c_str(), &symbol);
        kernels[symbol] = current.names.front();
    }
    const std::regex of_formula(R"(void (\w+_argument_\d+))");
    for (auto match =
             std::sregex_iterator(current.source.begin(), current.source.end(), of_formula);
         match != std::sregex_iterator(); ++match) {
        kernels[match->str(1)] = "culimit::" + match->str(1);
    }
    if (current.source.find("void use_resource(") != std::string::npos) {
        kernels["use_resource"] = "use_resource";
    }
    return kernels;
}

fs::path work_folder() {
    const fs::path folder =
        fs::temp_directory_path() / ("culimit-nvrtc-" + std::to_string(getpid()));
    fs::create_directories(folder);
    return folder;
}

// Of unit.cpp, in the work folder.
std::string image_by(const std::string& compiler) {
    const fs::path folder = work_folder();
    const std::string command =
        "cd '" + folder.string() + "' && " + compiler + " unit.cpp -o unit.so";
    std::ostringstream library;
    if (std::system(command.c_str()) == 0) {
        library << std::ifstream(folder / "unit.so").rdbuf();
    }
    fs::remove_all(folder);
    const HostImageHead head{.bytes = library.str().size()};
    return std::string(reinterpret_cast<const char*>(&head), sizeof head) + library.str();
}

std::string build_for_host(const std::map<std::string, std::string>& kernels,
                           const std::string& macros) {
    const fs::path folder = work_folder();
    for (const auto& [name, text] : current.headers) {
        // The CPU has a C library of its own.
        const bool stands_in =
            name == "c_library.cuh" || text.starts_with("#include \"c_library.cuh\"");
        const bool is_embedded = !stands_in && current.names.empty();
        std::ofstream(folder / fs::path(name).filename())
            << (stands_in     ? ""
                : is_embedded ? "#include <kernels/" + name + ">\n"
                              : text);
    }
    std::ofstream source(folder / "unit.cpp");
    source << macros << current.source;
    for (const auto& [symbol, name] : kernels) {
        source << "\nextern \"C\" [[gnu::visibility(\"default\")]] const culimit::HostKernel "
               << kHostKernelPrefix << symbol << "{\"" << name << "\", &culimit::BlockRunner<"
               << name << ">::run_blocks};\n";
    }
    source.close();
    return image_by(HOST_COMPILE_COMMAND);
}

} // namespace

#define FORWARD_TWO(name)                  \
    int name(void* first, void* second) {  \
        return real(#name, first, second); \
    }
#define FORWARD_ONE(name)         \
    int name(void* only) {        \
        return real(#name, only); \
    }

extern "C" {

FORWARD_ONE(nvrtcGetNumSupportedArchs)
FORWARD_ONE(nvrtcGetSupportedArchs)
FORWARD_ONE(nvrtcDestroyProgram)
FORWARD_TWO(nvrtcVersion)
FORWARD_TWO(nvrtcGetProgramLogSize)
FORWARD_TWO(nvrtcGetProgramLog)
FORWARD_TWO(nvrtcGetPTXSize)
FORWARD_TWO(nvrtcGetPTX)

const char* nvrtcGetErrorString(int /*result*/) {
    return "NVRTC_ERROR_COMPILATION";
}

int nvrtcGetLoweredName(void* program, const char* name, const char** symbol) {
    return real("nvrtcGetLoweredName", program, name, symbol);
}

int nvrtcCreateProgram(void** program, const char* source, const char* name, int count,
                       const char** headers, const char** header_names) {
    current = {source};
    for (int at = 0; at < count; ++at) {
        current.headers[header_names[at]] = headers[at];
    }
    return real("nvrtcCreateProgram", program, source, name, count, headers, header_names);
}

int nvrtcAddNameExpression(void* program, const char* name) {
    current.names.emplace_back(name);
    return real("nvrtcAddNameExpression", program, name);
}

int nvrtcCompileProgram(void* program, int count, const char** options) {
    if (current.source.find(" program_0(") != std::string::npos) {
        constexpr int kErrorOfCompilation = 6;
        if (current.source.find("asm volatile") != std::string::npos) {
            return kErrorOfCompilation;
        }
        const bool optimizes = std::none_of(
            options, options + count, [](std::string_view one) { return one.ends_with("-O0"); });
        const std::string source = fake::host_source_of(current.source, optimizes);
        std::ofstream(work_folder() / "unit.cpp") << source;
        current.image = image_by(PROGRAMS_COMPILE_COMMAND);
        return 0;
    }
    const int result = real("nvrtcCompileProgram", program, count, options);
    std::string macros;
    for (std::string option : std::vector<std::string>(options, options + count)) {
        std::replace(option.begin(), option.end(), '=', ' ');
        macros += option.starts_with("-D") ? "#define " + option.substr(2) + '\n' : "";
        macros += option == "-G" ? "#define __CUDACC_DEBUG__\n" : "";
    }
    if (const auto kernels =
            result == 0 ? kernels_of(program) : std::map<std::string, std::string>{};
        !kernels.empty()) {
        current.image = build_for_host(kernels, macros);
    }
    return result;
}

int nvrtcGetCUBINSize(void* program, std::size_t* size) {
    *size = current.image.size();
    return current.image.empty() ? real("nvrtcGetCUBINSize", program, size) : 0;
}

int nvrtcGetCUBIN(void* program, char* image) {
    current.image.copy(image, current.image.size());
    return current.image.empty() ? real("nvrtcGetCUBIN", program, image) : 0;
}
}

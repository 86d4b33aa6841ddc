#include "worker/toolkit/nvrtc.h"

#include "support/embedded.h"
#include "support/files.h"
#include "support/text.h"

#include <nvrtc.h>

#include <algorithm>
#include <memory>

// NVRTC's exports have one ABI each, so the header's declarations fit every version.
#define CULIMIT_NVRTC(call) library_.required<decltype(&(call))>(#call)

namespace culimit {
namespace {

// NVRTC opens its builtins by bare name, and could take another toolkit's. Loaded first, its own
// are the ones that the name finds.
SharedLibrary load_with_builtins(const fs::path& library) {
    for (const fs::path& builtins : glob_in(library.parent_path(), "libnvrtc-builtins.so.[0-9]*")) {
        const SharedLibrary loaded(builtins);
    }
    return SharedLibrary(library);
}

template <class GetSize, class GetText>
std::string fetch(nvrtcProgram program, GetSize get_size, GetText get_text) {
    std::size_t size = 0;
    get_size(program, &size);
    std::string text(size, '\0');
    if (size != 0 && get_text(program, text.data()) != NVRTC_SUCCESS) {
        throw CannotTest("NVRTC did not return the compiled code");
    }
    return text;
}

} // namespace

SourceUnit with_embedded_headers(std::string name, std::string source) {
    SourceUnit unit{std::move(name), std::move(source)};
    for (const EmbeddedFile& file : embedded_files()) {
        if (file.name.ends_with(".cuh")) {
            unit.headers.emplace_back(file.name, file.content);
        }
    }
    return unit;
}

Nvrtc::Nvrtc(const std::string& library_path) : library_(load_with_builtins(library_path)) {
    CULIMIT_NVRTC(nvrtcVersion)(&major_, &minor_);
}

std::vector<int> Nvrtc::architectures() const {
    int count = 0;
    CULIMIT_NVRTC(nvrtcGetNumSupportedArchs)(&count);
    std::vector<int> supported(static_cast<std::size_t>(count));
    if (count == 0 || CULIMIT_NVRTC(nvrtcGetSupportedArchs)(supported.data()) != NVRTC_SUCCESS) {
        throw CannotTest(formatted("{} names no GPU that it compiles for", path()));
    }
    return supported;
}

// Only the comment at the head of its PTX has the third number: "release 13.0, V13.0.88".
std::string Nvrtc::full_version() const {
    const std::string ptx =
        compile_for({"empty.cu"}, formatted("compute_{}", architectures().back())).ptx;
    const std::string release = formatted("{}.{}", major_, minor_);
    const std::size_t at = ptx.find(", V" + release);
    return at == std::string::npos ? release : ptx.substr(at + 3, ptx.find('\n', at) - at - 3);
}

CompiledCode Nvrtc::compile(const SourceUnit& unit, int architecture) const {
    const std::vector<int> known = architectures();
    const auto after = std::upper_bound(known.begin(), known.end(), architecture);
    if (after == known.begin()) {
        throw CannotTest(formatted("NVRTC {} is too new for this GPU: it starts at sm_{}, and the "
                                   "GPU is sm_{}. Use an older toolkit",
                                   full_version(), known.front(), architecture));
    }
    const int nearest = *std::prev(after);
    return compile_for(unit,
                       formatted("{}_{}", nearest == architecture ? "sm" : "compute", nearest));
}

// Some versions refuse an option that is given twice, so the unit's own take the place of these.
std::vector<std::string> Nvrtc::options_for(const SourceUnit& unit,
                                            const std::string& architecture) const {
    const auto is_given = [&](std::string_view name, std::string_view short_name) {
        return std::any_of(unit.options.begin(), unit.options.end(),
                           [&](const std::string& option) {
                               return option.starts_with(name) || option.starts_with(short_name);
                           });
    };
    std::vector<std::string> options;
    if (!is_given("--std", "-std")) {
        options.emplace_back("--std=c++17");
    }
    if (!is_given("--gpu-architecture", "-arch")) {
        options.push_back("--gpu-architecture=" + architecture);
    }
    if (is_at_least(12, 9) && !is_given("--no-cache", "-no-cache")) {
        // A cached result would not be this compiler's work, and the cache starts the driver.
        options.emplace_back("--no-cache");
    }
    options.insert(options.end(), unit.options.begin(), unit.options.end());
    return options;
}

CompiledCode Nvrtc::compile_for(const SourceUnit& unit, const std::string& architecture) const {
    std::vector<const char*> header_names;
    std::vector<const char*> headers;
    for (const auto& [name, text] : unit.headers) {
        header_names.push_back(name.c_str());
        headers.push_back(text.c_str());
    }
    CompiledCode code{.options = options_for(unit, architecture)};
    std::vector<const char*> options(code.options.size());
    std::transform(code.options.begin(), code.options.end(), options.begin(),
                   [](const std::string& option) { return option.c_str(); });

    nvrtcProgram program = nullptr;
    nvrtcResult result = CULIMIT_NVRTC(nvrtcCreateProgram)(
        &program, unit.source.c_str(), unit.name.c_str(), static_cast<int>(headers.size()),
        headers.data(), header_names.data());
    const std::shared_ptr<nvrtcProgram> owner(&program, CULIMIT_NVRTC(nvrtcDestroyProgram));
    for (auto name = unit.names.begin(); name != unit.names.end() && result == NVRTC_SUCCESS;
         ++name) {
        result = CULIMIT_NVRTC(nvrtcAddNameExpression)(program, name->c_str());
    }
    if (result == NVRTC_SUCCESS) {
        result = CULIMIT_NVRTC(nvrtcCompileProgram)(program, static_cast<int>(options.size()),
                                                    options.data());
    }
    if (result != NVRTC_SUCCESS) {
        const std::string log = fetch(program, CULIMIT_NVRTC(nvrtcGetProgramLogSize),
                                      CULIMIT_NVRTC(nvrtcGetProgramLog));
        const std::string error = CULIMIT_NVRTC(nvrtcGetErrorString)(result);
        const std::string said = trimmed(log.substr(0, log.find('\0')));
        throw CompileError(
            formatted("{} did not compile {}: {}: {}", path(), unit.name, error, said), error,
            said);
    }
    code.ptx = fetch(program, CULIMIT_NVRTC(nvrtcGetPTXSize), CULIMIT_NVRTC(nvrtcGetPTX));
    code.cubin = fetch(program, CULIMIT_NVRTC(nvrtcGetCUBINSize), CULIMIT_NVRTC(nvrtcGetCUBIN));
    for (const std::string& name : unit.names) {
        const char* symbol = nullptr;
        CULIMIT_NVRTC(nvrtcGetLoweredName)(program, name.c_str(), &symbol);
        code.symbols.emplace_back(symbol != nullptr ? symbol : "");
    }
    return code;
}

} // namespace culimit

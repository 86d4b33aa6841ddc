#include "worker/user_kernel/compilation.h"

#include "worker/toolkit/nvrtc.h"
#include "worker/user_kernel/declarations.h"
#include "worker/user_kernel/host_code.h"
#include "worker/user_kernel/stand_ins.h"

#include <span>

namespace culimit {
namespace {

using Blame = Compilation::Blame;

// An empty kernel whose mangled name tells the entry's parameter types, also where the entry is
// extern "C".
constexpr std::string_view kCarrier = "culimit_signature";
constexpr std::size_t kLongestLog = 4000;
constexpr const char* kAdviceOnHostCode =
    "\nWhat only host code needs can be put inside #ifndef __CUDACC_RTC__.";

std::string shortened(const std::string& log) {
    return log.size() > kLongestLog ? log.substr(0, log.rfind('\n', kLongestLog)) + "\n..." : log;
}

class KernelCompiler {
public:
    KernelCompiler(const CompileRequest& request, const Toolkit& toolkit, const Nvrtc& nvrtc)
        : request_(request), program_(request.program), nvrtc_(nvrtc),
          folders_(header_folders(toolkit)), stand_ins_(stand_in_headers(!folders_.empty())) {}

    Compilation compile() {
        const std::vector<std::string> names{
            request_.entry, formatted("{}<decltype({})>", kCarrier, request_.entry)};
        try {
            CompiledCode code = compile_device_code(names);
            const std::string& symbol = code.symbols.front();
            if (!contains(entries_in(code.ptx), symbol)) {
                return explain("it is not a __global__ function");
            }
            return {.symbol = symbol,
                    .parameters = parameters_of(symbol, code.symbols.back(), code.ptx),
                    .ptx = std::move(code.ptx),
                    .cubin = std::move(code.cubin)};
        } catch (const CompileError& error) {
            return explain(error.log);
        }
    }

private:
    CompiledCode compile_device_code(const std::vector<std::string>& names) {
        for (;;) {
            try {
                return nvrtc_.compile(unit_with(names), request_.architecture);
            } catch (const CompileError& error) {
                if (!drop_host_code(program_, error.log)) {
                    throw;
                }
            }
        }
    }

    SourceUnit unit_with(const std::vector<std::string>& names) const {
        const SourceFile& main = program_.files.front();
        // nvcc has the C library's headers included before any file starts.
        SourceUnit unit{
            main.path,
            formatted(
                "#include <stdint.h>\n#line 1\n{}\ntemplate <class> __global__ void {}() {{}}\n",
                including_stand_ins(main.text, stand_ins_), kCarrier),
            {},
            program_.options,
            names};
        for (const SourceFile& file : std::span(program_.files).subspan(1)) {
            unit.headers.emplace_back(file.path, including_stand_ins(file.text, stand_ins_));
        }
        for (const auto& header : stand_ins_) {
            if (find_named(unit.headers, header.first) == nullptr) {
                unit.headers.push_back(header);
            }
        }
        for (const std::string& folder : folders_) {
            unit.options.push_back("-I" + folder);
        }
        return unit;
    }

    // If the file compiles with no entry named, then the entry is what is wrong.
    Compilation explain(const std::string& log) {
        try {
            return explain_entry(compile_device_code({}).ptx, log);
        } catch (const CompileError& error) {
            const auto says = [&](const char* words) {
                return error.log.find(words) != std::string::npos;
            };
            const bool lacks_header = says("open source file");
            const bool may_be_host_code =
                lacks_header || says("JIT mode") || says("namespace \"std\"");
            return {Blame::source,
                    formatted("NVRTC {} does not compile it{}:", nvrtc_.full_version(),
                              lacks_header && folders_.empty()
                                  ? ", and this toolkit has no headers of its own"
                                  : ""),
                    trimmed(shortened(error.log)) + (may_be_host_code ? kAdviceOnHostCode : "")};
        }
    }

    Compilation explain_entry(const std::string& ptx, const std::string& log) const {
        std::vector<std::string> names;
        for (const SourceFile& file : program_.files) {
            for (const KernelDeclaration& kernel : kernels_in(file.text)) {
                names.push_back(kernel.name + (kernel.template_parameters.empty() ? "" : "<...>"));
            }
        }
        for (const std::string& symbol : entries_in(ptx)) {
            if (const std::string name = plain_name_of(symbol); !contains(names, name)) {
                names.push_back(name);
            }
        }
        const std::string& entry = request_.entry;
        const std::string as_template = entry.substr(0, entry.find('<')) + "<...>";
        if (entry.find('<') == std::string::npos && contains(names, as_template)) {
            return {
                Blame::entry,
                formatted("'{0}' is a template; name its arguments, as in '{0}<float>'", entry)};
        }
        if (contains(names, entry) || contains(names, as_template)) {
            return {Blame::entry, formatted("'{}' does not compile as an entry:", entry),
                    shortened(log)};
        }
        return {Blame::entry,
                formatted("unknown entry '{}'; the file has {}", entry,
                          names.empty() ? "no __global__ function" : joined(names, ", "))};
    }

    const CompileRequest& request_;
    Program program_;
    const Nvrtc& nvrtc_;
    std::vector<std::string> folders_;
    Named<std::string> stand_ins_;
};

Compilation compile_formulas(const CompileRequest& request, const Nvrtc& nvrtc) {
    const SourceFile& file = request.program.files.front();
    SourceUnit unit = with_embedded_headers(file.path, file.text);
    // Otherwise a formula could be fused one way where it fills and another where it verifies.
    unit.options = {"--fmad=false"};
    try {
        CompiledCode code = nvrtc.compile(unit, request.architecture);
        return {.ptx = std::move(code.ptx), .cubin = std::move(code.cubin)};
    } catch (const CompileError& error) {
        return {Blame::source, "a formula does not compile:", shortened(error.log)};
    }
}

} // namespace

Compilation compile(const CompileRequest& request, const Toolkit& toolkit) {
    try {
        const Nvrtc nvrtc(*toolkit.library("nvrtc"));
        return request.entry.empty() ? compile_formulas(request, nvrtc)
                                     : KernelCompiler(request, toolkit, nvrtc).compile();
    } catch (const CannotTest& error) {
        return {Blame::toolkit, error.what()};
    }
}

} // namespace culimit

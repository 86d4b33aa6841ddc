#include "worker/user_code/by_nvrtc.h"

#include "worker/toolkit/nvrtc.h"
#include "worker/user_code/by_nvcc.h"
#include "worker/user_code/entries.h"
#include "worker/user_code/host_code.h"
#include "worker/user_code/stand_ins.h"

#include <span>

namespace culimit {
namespace {

class KernelCompiler {
public:
    KernelCompiler(const CompileRequest& request, const Toolkit& toolkit, const Nvrtc& nvrtc)
        : request_(request), toolkit_(toolkit), program_(request.program), nvrtc_(nvrtc),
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
                    .binary = std::move(code.cubin)};
        } catch (const CompileError& error) {
            return find_nvcc(toolkit_) && !is_about_entry(error.log)
                       ? kernel_by_nvcc(request_, toolkit_)
                       : explain(error.log);
        }
    }

private:
    // NVRTC compiles the names that it is given in a file of its own, after the user's.
    static bool is_about_entry(std::string_view log) {
        const std::string_view before = log.substr(0, log.find("error"));
        return before.substr(before.rfind('\n') + 1).starts_with("__nv_name_map");
    }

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
        // nvcc's -O3 is for host code, and NVRTC refuses it.
        std::erase_if(unit.options, [](const std::string& option) {
            return option.size() == 3 && option.starts_with("-O");
        });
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
            return explain_entry(request_, compile_device_code({}).ptx, log);
        } catch (const CompileError& error) {
            return {Compilation::Blame::source,
                    formatted("NVRTC {} does not compile it, and there is no nvcc to try{}:",
                              nvrtc_.full_version(),
                              folders_.empty() ? ". This toolkit has no headers of its own" : ""),
                    shortened_log(error.log)};
        }
    }

    const CompileRequest& request_;
    const Toolkit& toolkit_;
    Program program_;
    const Nvrtc& nvrtc_;
    std::vector<std::string> folders_;
    Named<std::string> stand_ins_;
};

} // namespace

Compilation kernel_by_nvrtc(const CompileRequest& request, const Toolkit& toolkit) {
    const Nvrtc nvrtc(*toolkit.library("nvrtc"));
    return KernelCompiler(request, toolkit, nvrtc).compile();
}

Compilation formulas_by_nvrtc(const CompileRequest& request, const Toolkit& toolkit) {
    const Nvrtc nvrtc(*toolkit.library("nvrtc"));
    const SourceFile& file = request.program.files.front();
    SourceUnit unit = with_embedded_headers(file.path, file.text);
    // Otherwise a formula could be fused one way where it fills and another where it verifies.
    unit.options = {"--fmad=false"};
    try {
        CompiledCode code = nvrtc.compile(unit, request.architecture);
        return {.ptx = std::move(code.ptx), .binary = std::move(code.cubin)};
    } catch (const CompileError& error) {
        return {Compilation::Blame::source,
                "a formula does not compile:", shortened_log(error.log)};
    }
}

} // namespace culimit

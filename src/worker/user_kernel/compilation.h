// Compiles a user's kernel, or the formulas of its call. Only a worker does this.
#pragma once

#include "model/user_kernel/signature.h"
#include "worker/toolkit/toolkit.h"

namespace culimit {

struct CompileRequest {
    Program program;
    // Empty for a program of formulas.
    std::string entry;
    int architecture = 0;

    static void fields(auto& self, auto&& visit) {
        visit("program", self.program);
        visit("entry", self.entry);
        visit("architecture", self.architecture);
    }
};

struct Compilation {
    // Whose fault it is that there is no code.
    enum class Blame { nobody, source, entry, toolkit };

    Blame blame = Blame::nobody;
    std::string message;
    // The compiler's own words.
    std::string log;
    std::string symbol;
    std::vector<KernelParameter> parameters;
    std::string ptx;
    // It travels as an attachment.
    std::string cubin;

    const std::string& image() const { return cubin.empty() ? ptx : cubin; }

    static void fields(auto& self, auto&& visit) {
        visit("blame", self.blame);
        visit("message", self.message);
        visit("log", self.log);
        visit("symbol", self.symbol);
        visit("parameters", self.parameters);
        visit("ptx", self.ptx);
    }
};

constexpr auto names_of(Compilation::Blame /*tag*/) {
    return std::to_array<std::string_view>({"nobody", "source", "entry", "toolkit"});
}

// The toolkit has an NVRTC.
Compilation compile(const CompileRequest& request, const Toolkit& toolkit);

} // namespace culimit

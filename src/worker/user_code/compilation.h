// Gets a user's code ready to run: compiles it, or finds its symbol, and reads its parameters. Only
// a worker does this, and none of the code is run.
#pragma once

#include "model/user_code/signature.h"
#include "worker/toolkit/toolkit.h"

namespace culimit {

struct CompileRequest {
    Program program;
    // Empty for a program of formulas.
    std::string entry;
    // 0 for the host device.
    int architecture = 0;
    CodeKind kind = CodeKind::kernel_source;
    // Compilers run in the scenario's folder. The path is that of a binary, or of the interpreter.
    std::string folder;
    std::string path;

    static void fields(auto& self, auto&& visit) {
        visit("program", self.program);
        visit("entry", self.entry);
        visit("architecture", self.architecture);
        visit("kind", self.kind);
        visit("folder", self.folder);
        visit("path", self.path);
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
    // None where nothing tells them.
    std::optional<std::vector<DeclaredParameter>> parameters;
    // How many of the last have defaults in Python.
    std::size_t defaults = 0;
    // Such as "nvcc 13.0.88", unless it was the run's own NVRTC.
    std::string compiler;
    std::string ptx;
    // A cubin or a shared object. It travels as an attachment.
    std::string binary;

    const std::string& image() const { return binary.empty() ? ptx : binary; }

    static void fields(auto& self, auto&& visit) {
        visit("blame", self.blame);
        visit("message", self.message);
        visit("log", self.log);
        visit("symbol", self.symbol);
        visit("parameters", self.parameters);
        visit("defaults", self.defaults);
        visit("compiler", self.compiler);
        visit("ptx", self.ptx);
    }
};

constexpr auto names_of(Compilation::Blame /*tag*/) {
    return std::to_array<std::string_view>({"nobody", "source", "entry", "toolkit"});
}

// The start of a compiler's log.
std::string shortened_log(const std::string& log);

// The toolkit has an NVRTC, where the request is for a kernel's source or a GPU's formulas.
Compilation compile(const CompileRequest& request, const Toolkit& toolkit);

} // namespace culimit

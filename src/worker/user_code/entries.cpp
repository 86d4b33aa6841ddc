#include "worker/user_code/entries.h"

#include "support/elf_functions.h"
#include "worker/user_code/declarations.h"

namespace culimit {
namespace {

std::string without_spaces(std::string text) {
    std::erase(text, ' ');
    return text;
}

// By its symbol, by its name in C++, or by that with its parameter types.
Compilation choose_symbol(const std::string& entry, std::vector<std::string> symbols,
                          std::string_view kind) {
    constexpr std::size_t kLongestMessage = 1000;
    std::ranges::sort(symbols);
    symbols.erase(std::unique(symbols.begin(), symbols.end()), symbols.end());
    std::vector<std::string> names;
    std::vector<std::string> fitting;
    for (const std::string& symbol : symbols) {
        names.push_back(plain_name_of(symbol));
        if (contains(
                std::array{symbol, without_spaces(names.back()), without_spaces(demangled(symbol))},
                without_spaces(entry))) {
            fitting.push_back(symbol);
        }
    }
    if (fitting.size() == 1 || contains(fitting, entry)) {
        const std::string& symbol = contains(fitting, entry) ? entry : fitting.front();
        return {.symbol = symbol, .parameters = parameters_in_name(symbol)};
    }
    if (!fitting.empty()) {
        std::ranges::transform(fitting, fitting.begin(), demangled);
        return {Compilation::Blame::entry,
                formatted("'{}' is overloaded; name one of {}", entry, joined(fitting, " and "))};
    }
    return {Compilation::Blame::entry,
            names.empty()
                ? formatted("the file has no {}", kind)
                : cut_to(unknown_word(kind, entry, {names.begin(), names.end()}), kLongestMessage)};
}

Compilation find_in_ptx(const CompileRequest& request) {
    const std::string& ptx = request.program.files.front().text;
    Compilation found = choose_symbol(request.entry, entries_in(ptx), "entry");
    if (found.blame == Compilation::Blame::nobody) {
        const std::vector<u64> sizes = parameter_sizes(found.symbol, ptx);
        std::vector<DeclaredParameter>& parameters =
            found.parameters ? *found.parameters : found.parameters.emplace();
        parameters.resize(sizes.size());
        for (std::size_t at = 0; at < sizes.size(); ++at) {
            parameters[at].bytes = sizes[at];
        }
        found.ptx = ptx;
    }
    return found;
}

Compilation find_in_binary(const CompileRequest& request) {
    constexpr u64 kLargestCubin = 256 * kMiB;
    const bool is_cubin = request.kind == CodeKind::cubin;
    const std::string cubin = is_cubin ? read_file(request.path, kLargestCubin) : "";
    // Only the driver can look inside one.
    if (cubin.starts_with("\x50\xed\x55\xba")) {
        return {.symbol = request.entry, .binary = cubin};
    }
    std::vector<std::string> symbols;
    for (const ElfFunction& function : functions_in(request.path)) {
        if (is_cubin ? function.is_kernel : function.is_exported) {
            symbols.push_back(function.symbol);
        }
    }
    Compilation found =
        choose_symbol(request.entry, std::move(symbols), is_cubin ? "entry" : "exported function");
    found.binary = cubin;
    return found;
}

} // namespace

Compilation explain_entry(const CompileRequest& request, const std::string& ptx,
                          const std::string& log) {
    std::vector<std::string> names;
    for (const SourceFile& file : request.program.files) {
        for (const FunctionDeclaration& kernel : kernels_in(file.text)) {
            names.push_back(kernel.name + (kernel.template_parameters.empty() ? "" : "<...>"));
        }
    }
    for (const std::string& symbol : entries_in(ptx)) {
        add_missing(names, {plain_name_of(symbol)});
    }
    const std::string& entry = request.entry;
    const std::string as_template = entry.substr(0, entry.find('<')) + "<...>";
    if (entry.find('<') == std::string::npos && contains(names, as_template)) {
        return {Compilation::Blame::entry,
                formatted("'{0}' is a template; name its arguments, as in '{0}<float>'", entry)};
    }
    if (contains(names, entry) || contains(names, as_template)) {
        return {Compilation::Blame::entry, formatted("'{}' does not compile as an entry:", entry),
                shortened_log(log)};
    }
    return {Compilation::Blame::entry,
            formatted("unknown entry '{}'; the file has {}", entry,
                      names.empty() ? "no __global__ function" : joined(names, ", "))};
}

Compilation find_in_compiled(const CompileRequest& request) {
    try {
        return request.kind == CodeKind::ptx ? find_in_ptx(request) : find_in_binary(request);
    } catch (const ValueError& error) {
        return {Compilation::Blame::source, formatted("{}: {}", request.path, error.what())};
    } catch (const InputError& error) {
        return {Compilation::Blame::source, error.what()};
    }
}

} // namespace culimit

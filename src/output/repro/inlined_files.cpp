#include "output/repro/inlined_files.h"

#include "support/cpp_tokens.h"
#include "support/embedded.h"
#include "support/names.h"

#include <sstream>

namespace culimit {
namespace {

void append_file(const std::string& name, std::vector<std::string>& done, std::string& text) {
    if (contains(done, name)) {
        return;
    }
    done.push_back(name);
    std::istringstream lines{std::string(embedded_file(name).content)};
    // The comment at its head stays with its code, after what it includes first.
    std::string own;
    bool has_code = false;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("#include \"")) {
            text += has_code ? std::exchange(own, {}) : "";
            append_file(line.substr(line.find('"') + 1, line.rfind('"') - line.find('"') - 1), done,
                        text);
        } else if (line != "#pragma once" && line.find("namespace culimit") == std::string::npos &&
                   !line.starts_with("// clang-format") &&
                   !(line.empty() && (own.empty() || own.ends_with("\n\n")))) {
            own += line + '\n';
            has_code |= !line.empty() && !line.starts_with("//");
        }
    }
    text += own + (own.empty() || own.ends_with("\n\n") ? "" : "\n");
}

} // namespace

std::string inlined_files(const std::vector<std::string>& names,
                          std::vector<std::string> left_out) {
    std::string text;
    for (const std::string& name : names) {
        append_file(name, left_out, text);
    }
    return replaced(text, "CULIMIT_", "REPRO_");
}

std::string file_of_kernel(std::string_view name) {
    for (const EmbeddedFile& file : embedded_files()) {
        if (file.name.ends_with(".cuh") && mentions(file.content, name)) {
            return std::string(file.name);
        }
    }
    throw std::logic_error(formatted("no kernel file defines {}", name));
}

} // namespace culimit

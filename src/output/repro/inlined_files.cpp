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
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("#include \"")) {
            append_file(line.substr(line.find('"') + 1, line.rfind('"') - line.find('"') - 1), done,
                        text);
        } else if (line != "#pragma once" && line.find("namespace culimit") == std::string::npos &&
                   !(line.empty() && text.ends_with("\n\n"))) {
            text += line + '\n';
        }
    }
    text += text.ends_with("\n\n") ? "" : "\n";
}

template <class Defines> std::string kernel_file_that(std::string_view name, Defines defines) {
    for (const EmbeddedFile& file : embedded_files()) {
        if (file.name.ends_with(".cuh") && defines(file.content)) {
            return std::string(file.name);
        }
    }
    throw std::logic_error(formatted("no kernel file defines {}", name));
}

} // namespace

std::string inlined_files(const std::vector<std::string>& names) {
    std::vector<std::string> done;
    std::string text;
    for (const std::string& name : names) {
        append_file(name, done, text);
    }
    return replaced(text, "CULIMIT_", "REPRO_");
}

std::string file_of_struct(std::string_view name) {
    return kernel_file_that(name, [&](std::string_view source) {
        return source.find(formatted("struct {} {{", name)) != std::string_view::npos;
    });
}

std::string file_of_kernel(std::string_view name) {
    return kernel_file_that(name, [&](std::string_view source) { return mentions(source, name); });
}

} // namespace culimit

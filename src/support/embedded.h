// The kernel sources, their fatbin and the shipped scenarios, as built into the binary.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace culimit {

// A NUL follows both the name and the content.
struct EmbeddedFile {
    std::string_view name;
    std::string_view content;
};

std::span<const EmbeddedFile> embedded_files();

inline const EmbeddedFile& embedded_file(std::string_view name) {
    for (const EmbeddedFile& file : embedded_files()) {
        if (file.name == name) {
            return file;
        }
    }
    throw std::logic_error("no embedded file " + std::string(name));
}

} // namespace culimit

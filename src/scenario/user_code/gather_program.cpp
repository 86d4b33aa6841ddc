#include "scenario/user_code/gather_program.h"

#include "support/cpp_includes.h"
#include "support/files.h"

#include <map>

namespace culimit {
namespace {

std::string plain_name(std::string name) {
    std::replace_if(
        name.begin(), name.end(),
        [](char letter) { return std::isalnum(static_cast<u8>(letter)) == 0 && letter != '.'; },
        '_');
    return name;
}

std::string line_directive(std::string path) {
    std::replace_if(
        path.begin(), path.end(),
        [](char letter) {
            return letter == '"' || letter == '\\' || static_cast<u8>(letter) < ' ';
        },
        '_');
    return formatted("#line 1 \"{}\"\n", path);
}

std::optional<std::string> read_text(const SourceReader& read, const fs::path& path) {
    std::optional<std::string> text = read(path);
    if (text && text->find('\0') != std::string::npos) {
        throw ValueError(
            formatted("'{}' is not text in UTF-8; if it is UTF-16, save it anew", path.string()));
    }
    return text ? std::optional<std::string>(without_byte_order_mark(*text)) : text;
}

ValueError no_such_file(const std::string& source) {
    return ValueError{formatted("there is no file '{}'", source)};
}

class Gatherer {
public:
    Gatherer(const std::vector<std::string>& options, const SourceReader& read) : read_(read) {
        for (std::size_t at = 0; at < options.size(); ++at) {
            const std::string& option = options[at];
            const bool stands_apart = (option == "-I" || option == "-D") && at + 1 < options.size();
            const std::string whole = stands_apart ? option + options[++at] : option;
            if (whole.starts_with("-I") || whole.starts_with("--include-path=")) {
                folders_.emplace_back(whole.substr(whole[1] == 'I' ? 2 : whole.find('=') + 1));
            } else {
                program_.options.push_back(whole);
            }
        }
    }

    Program gather(const std::string& source) {
        if (!add(source)) {
            throw no_such_file(source);
        }
        for (std::size_t at = 0; at < paths_.size(); ++at) {
            const std::string text = std::move(program_.files[at].text);
            const fs::path path = paths_[at];
            const std::string rewritten = with_includes_renamed(
                text, [&](const Include& include) { return find(include, path.parent_path()); });
            SourceFile& file = program_.files[at];
            const bool has_its_path = file.path == path || text.starts_with("#line 1 ");
            file.text = (has_its_path ? "" : line_directive(path)) + rewritten;
        }
        return std::move(program_);
    }

private:
    // Gives the file's name in the program.
    std::optional<std::string> add(const fs::path& written) {
        const fs::path path = written.lexically_normal();
        if (const auto known = names_.find(path); known != names_.end()) {
            return known->second;
        }
        std::optional<std::string> text = read_text(read_, path);
        if (!text) {
            return std::nullopt;
        }
        bytes_ += text->size();
        if (bytes_ > kLargestProgram || paths_.size() == kMostProgramFiles) {
            throw ValueError(formatted("with its includes it is past the limit of {} or {}; name a "
                                       "large library's folder with -isystem, and not with -I",
                                       human_bytes(kLargestProgram),
                                       counted(kMostProgramFiles, "file")));
        }
        program_.files.push_back({free_name(path), std::move(*text)});
        paths_.push_back(path);
        return names_[path] = program_.files.back().path;
    }

    // With its folder's name, so that "lib/math.h" does not take the place of <math.h>. Files that
    // lie together keep their names, as a bundle's must when they are gathered again.
    std::string free_name(const fs::path& path) const {
        const bool is_beside_main = paths_.empty() || paths_[0].parent_path() == path.parent_path();
        const fs::path folder = is_beside_main ? "" : path.parent_path().filename();
        const std::string name =
            plain_name(folder == ".." ? "up" / path.filename() : folder / path.filename());
        const bool is_taken =
            std::any_of(program_.files.begin(), program_.files.end(),
                        [&](const SourceFile& file) { return file.path == name; });
        return is_taken ? formatted("{}_{}", paths_.size(), name) : name;
    }

    std::optional<std::string> find(const Include& include, const fs::path& own_folder) {
        std::optional<std::string> name =
            include.written[0] == '"' ? add(own_folder / include.path()) : std::nullopt;
        for (auto folder = folders_.begin(); !name && folder != folders_.end(); ++folder) {
            name = add(*folder / include.path());
        }
        return name;
    }

    const SourceReader& read_;
    std::vector<fs::path> folders_;
    Program program_;
    // Of the program's files, in their order.
    std::vector<fs::path> paths_;
    std::map<fs::path, std::string> names_;
    u64 bytes_ = 0;
};

} // namespace

SourceReader files_under(const std::string& folder) {
    return [folder](const std::string& path) {
        const fs::path file = fs::path(folder) / path;
        std::error_code ignored;
        return fs::is_regular_file(file, ignored) ? std::optional(read_file(file, kLargestProgram))
                                                  : std::nullopt;
    };
}

Program gather_program(const std::string& source, const std::vector<std::string>& options,
                       const SourceReader& read) {
    return Gatherer(options, read).gather(source);
}

Program single_file_program(const std::string& source, const SourceReader& read) {
    std::optional<std::string> text = read_text(read, fs::path(source).lexically_normal());
    if (!text) {
        throw no_such_file(source);
    }
    return {{{fs::path(source).filename(), std::move(*text)}}};
}

} // namespace culimit

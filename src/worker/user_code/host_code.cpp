#include "worker/user_code/host_code.h"

#include "worker/user_code/declarations.h"

#include <sstream>

namespace culimit {
namespace {

struct Complaint {
    std::string file;
    std::size_t line;
    bool is_of_host_code;
};

// Each is like "main.cu(12): error: ... host functions are not allowed in JIT mode".
std::vector<Complaint> complaints_in(std::string_view log) {
    std::vector<Complaint> complaints;
    std::istringstream lines{std::string(log)};
    for (std::string line; std::getline(lines, line);) {
        const std::size_t close = line.find("): error: ");
        const std::size_t open = close != std::string::npos ? line.rfind('(', close) : close;
        if (open != std::string::npos) {
            complaints.push_back({line.substr(0, open), std::strtoul(&line[open + 1], nullptr, 10),
                                  line.find("not allowed in JIT mode") != std::string::npos});
        }
    }
    return complaints;
}

// A complaint names only a line, which device code and the fields of a struct may share.
bool may_be_dropped(const Declaration& declaration) {
    const auto has = [&](const char* word) { return declaration.find(word) != nullptr; };
    const std::array device_words{"__global__", "__device__", "__constant__", "__shared__"};
    const bool is_field = declaration.is_member && !has("(") && !has("static");
    // What follows a struct's closing brace.
    const bool is_ending = declaration.tokens.size() <= 2;
    return !is_field && !is_ending && std::none_of(device_words.begin(), device_words.end(), has);
}

bool is_refused(const Declaration& declaration, const std::vector<Complaint>& complaints) {
    // Such as "using std::cout;".
    const bool borrows_from_std =
        declaration.find("std") != nullptr &&
        (declaration.tokens[0].text == "using" || declaration.tokens[0].text == "typedef");
    const auto points_at_it = [&](const Complaint& complaint) {
        return (complaint.is_of_host_code || borrows_from_std) &&
               complaint.file == declaration.file && complaint.line >= declaration.first_line &&
               complaint.line <= declaration.last_line;
    };
    return std::any_of(complaints.begin(), complaints.end(), points_at_it) &&
           may_be_dropped(declaration);
}

std::string without_host_code(const SourceFile& file, const std::vector<Complaint>& complaints) {
    std::string text;
    const char* done = file.text.data();
    const auto replace = [&](const Token& token, std::string_view by) {
        text.append(done, token.text.begin()).append(by);
        done = token.text.end();
    };
    for (const Declaration& declaration : declarations_in(file.path, file.text)) {
        if (!is_refused(declaration, complaints)) {
            continue;
        }
        // nvcc lets device code take constants from such a function.
        const Token* const constant = declaration.find("constexpr");
        if (constant != nullptr && constant < declaration.find("(")) {
            replace(*constant, "__device__ constexpr");
            continue;
        }
        for (const Token& token : declaration.tokens) {
            const auto lines = std::count(token.text.begin(), token.text.end(), '\n');
            replace(token, std::string(static_cast<std::size_t>(lines), '\n'));
        }
    }
    return text.append(done);
}

} // namespace

bool drop_host_code(Program& program, std::string_view log) {
    const std::vector<Complaint> complaints = complaints_in(log);
    bool dropped = false;
    for (SourceFile& file : program.files) {
        std::string text = without_host_code(file, complaints);
        dropped |= text != file.text;
        file.text = std::move(text);
    }
    return dropped;
}

} // namespace culimit

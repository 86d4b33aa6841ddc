#include "output/repro/listing.h"

#include "support/cpp_tokens.h"

namespace culimit {
namespace {

// Where to break a statement within that width: at the last semicolon that ends a part of it, or
// else, of the commas in its second half, at the last that is least deep in brackets. 0 where there
// is none outside its strings and comments.
std::size_t mark_to_break_at(std::string_view statement, std::size_t width) {
    std::size_t semicolon = 0;
    std::size_t comma = 0;
    int comma_depth = 0;
    int depth = 0;
    bool is_in_loop_head = false;
    for (const Token& token : tokens_of(statement)) {
        const auto at = static_cast<std::size_t>(token.text.data() - statement.data());
        depth += token.text == "{" || token.text == "("   ? 1
                 : token.text == "}" || token.text == ")" ? -1
                                                          : 0;
        is_in_loop_head = token.text == "for" || (is_in_loop_head && token.text != ")");
        if (at >= width || !statement.substr(at + 1).starts_with(' ')) {
            continue;
        }
        if (token.text == ";" && !is_in_loop_head) {
            semicolon = at;
        } else if (token.text == "," && (comma < width / 2 || depth <= comma_depth)) {
            comma = at;
            comma_depth = depth;
        }
    }
    return semicolon != 0 ? semicolon : comma;
}

} // namespace

std::string broken_lines(std::string_view statement, std::size_t depth) {
    constexpr std::size_t kWidth = 100;
    std::string lines;
    std::string indent(statement.empty() || statement.starts_with('#') ? 0 : 4 * depth, ' ');
    while (indent.size() + statement.size() > kWidth &&
           statement.find('\n') == std::string_view::npos) {
        const std::size_t mark = mark_to_break_at(statement, kWidth - indent.size());
        if (mark == 0) {
            break;
        }
        lines += formatted("{}{}\n", indent, statement.substr(0, mark + 1));
        statement.remove_prefix(mark + 2);
        indent.assign(4 * depth + 4, ' ');
    }
    return formatted("{}{}{}\n", lines, indent, statement);
}

void Listing::line(std::string_view statement) {
    statements += broken_lines(statement, depth_);
}

void Listing::require(std::string_view call) {
    line(formatted("{}({});", is_under_test ? "TEST" : "SETUP", call));
}

void Listing::open_block(std::string_view head) {
    line(formatted("{} {{", head));
    ++depth_;
}

void Listing::close_block() {
    --depth_;
    line("}");
}

std::string Listing::buffer_name(BufferId buffer) const {
    return (plan.call() != nullptr ? "d_" : "") + plan.buffers[buffer].name;
}

} // namespace culimit

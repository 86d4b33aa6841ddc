#include "output/repro/listing.h"

#include "support/cpp_tokens.h"

namespace culimit {
namespace {

// Where to break a statement within that width: of the commas in its second half, the last that is
// least deep in braces. 0 where there is none outside its strings and comments.
std::size_t comma_to_break_at(std::string_view statement, std::size_t width) {
    std::size_t best = 0;
    int best_depth = 0;
    int depth = 0;
    for (const Token& token : tokens_of(statement)) {
        const auto at = static_cast<std::size_t>(token.text.data() - statement.data());
        depth += token.text == "{" ? 1 : token.text == "}" ? -1 : 0;
        if (token.text == "," && at < width && statement.substr(at).starts_with(", ") &&
            (best < width / 2 || depth <= best_depth)) {
            best = at;
            best_depth = depth;
        }
    }
    return best;
}

} // namespace

void Listing::line(std::string_view statement) {
    constexpr std::size_t kWidth = 100;
    std::string indent(statement.empty() || statement.starts_with('#') ? 0 : 4 * depth_, ' ');
    while (indent.size() + statement.size() > kWidth &&
           statement.find('\n') == std::string_view::npos) {
        const std::size_t comma = comma_to_break_at(statement, kWidth - indent.size());
        if (comma == 0) {
            break;
        }
        statements += formatted("{}{}\n", indent, statement.substr(0, comma + 1));
        statement.remove_prefix(comma + 2);
        indent.assign(4 * depth_ + 4, ' ');
    }
    statements += formatted("{}{}\n", indent, statement);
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
    return (plan.call ? "d_" : "") + plan.buffers[buffer].name;
}

} // namespace culimit

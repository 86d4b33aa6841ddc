// Reads the short texts of programs and of patterns.
#pragma once

#include "support/text.h"

namespace culimit::compiler {

class Words {
public:
    explicit Words(std::string_view text) : rest_(text) {}

    bool is_at_end() { return skip_blanks().empty(); }

    // Passes the sign, if it comes next.
    bool take(char sign) {
        const bool is_next = skip_blanks().starts_with(sign);
        rest_.remove_prefix(is_next ? 1 : 0);
        return is_next;
    }

    // These three throw ValueError.
    void require(char sign) {
        if (!take(sign)) {
            fail(formatted("'{}'", sign));
        }
    }

    std::string_view word(std::string_view what) {
        const std::string_view text = skip_blanks();
        const std::string_view found = text.substr(0, text.find_first_of(" \t\r\n()[],;=&~>"));
        if (found.empty()) {
            fail(what);
        }
        rest_.remove_prefix(found.size());
        return found;
    }

    [[noreturn]] void fail(std::string_view expected) const {
        constexpr std::size_t kShown = 20;
        throw ValueError(formatted(
            "expected {} {}", expected,
            rest_.empty() ? "at its end"
                          : formatted("before '{}'", cut_to(std::string(rest_), kShown))));
    }

private:
    std::string_view skip_blanks() {
        rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t\r\n")));
        return rest_;
    }

    std::string_view rest_;
};

} // namespace culimit::compiler

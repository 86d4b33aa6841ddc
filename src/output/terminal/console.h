// Standard output: colour and a status line on a terminal, plain text anywhere else.
#pragma once

#include "support/errors.h"
#include "support/log.h"

#include <string>
#include <string_view>
#include <vector>

namespace culimit {

enum class Style { plain, heading, good, bad, notice };

class Console {
public:
    Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;
    ~Console() { status({}); }

    // Control characters in the text are shown as escapes.
    void line(std::string_view text = {}) { line(Style::plain, {}, text); }
    void line(Style style, std::string_view styled, std::string_view rest = {});

    bool is_interactive() const { return interactive_; }
    // A line that the next output replaces. It is cut to the terminal's width.
    void status(std::string_view text);

private:
    void emit(std::string text);

    bool interactive_;
    bool coloured_;
    bool shows_status_ = false;
};

// With its log, if it has one.
void complain(const InputError& error);

// Throws CannotTest where a Console could not write all that it was given.
void require_whole_output();

// A whole document, such as JSON, to standard output. Throws CannotTest where it cannot be written.
void print_text(std::string_view text);

} // namespace culimit

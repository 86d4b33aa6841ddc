#include "output/terminal/console.h"

#include "support/environment_variable.h"
#include "support/files.h"
#include "support/text.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <sstream>

namespace culimit {
namespace {

constexpr std::array kStyleCodes{"0", "1", "32", "1;31", "33"};

std::string output_failure;

std::size_t terminal_width() {
    winsize size{};
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : 80;
}

} // namespace

Console::Console()
    : interactive_(isatty(STDOUT_FILENO) != 0 && environment_variable("TERM") != "dumb"),
      coloured_(interactive_ && environment_variable("NO_COLOR").empty()) {}

void Console::line(Style style, std::string_view styled, std::string_view rest) {
    std::string text = printable(styled);
    if (coloured_ && style != Style::plain) {
        text =
            formatted("\x1b[{}m{}\x1b[0m", kStyleCodes.at(static_cast<std::size_t>(style)), text);
    }
    emit(text + printable(rest) + '\n');
}

void Console::status(std::string_view text) {
    if (interactive_) {
        const std::string shown = cut_to(printable(text), terminal_width() - 1);
        emit(shown);
        shows_status_ = !shown.empty();
    }
}

void Console::emit(std::string text) {
    if (std::exchange(shows_status_, false)) {
        text.insert(0, "\r\x1b[K");
    }
    try {
        print_text(text);
    } catch (const CannotTest& error) {
        output_failure = error.what();
    }
}

void require_whole_output() {
    if (!output_failure.empty()) {
        throw CannotTest(output_failure);
    }
}

void complain(const InputError& error) {
    complain(error.what());
    std::istringstream lines(error.log);
    for (std::string line; std::getline(lines, line);) {
        std::replace(line.begin(), line.end(), '\t', ' ');
        std::erase(line, '\r');
        write_all(STDERR_FILENO, formatted("  {}\n", printable(line)));
    }
}

void print_text(std::string_view text) {
    if (!write_all(STDOUT_FILENO, text)) {
        throw CannotTest("cannot write to standard output: " + system_error_text());
    }
}

} // namespace culimit

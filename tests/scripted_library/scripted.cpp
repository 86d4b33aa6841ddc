// A stand-in for any routine of any library, which knows no mathematics. It takes the calls that
// the file FAKE_SCRIPT lists, in that order, and refuses any other. A line of the script is a
// symbol and then its arguments, each one of these:
//     number BYTES VALUE      an integer or a constant, or a null pointer
//     value BYTES             a slot that an earlier call filled, or a workspace
//     in BYTES VALUE          the address of a slot that holds this
//     out BYTES               the address of a slot to fill
//     operand NAME            the address of the buffer that holds what the file NAME.before does
// A line that starts with "!" is the call under test, which writes NAME.after over each operand.
#include "support/environment_variable.h"

#include <cstdarg>
#include <cstring>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>
#include <vector>

namespace {

constexpr int kRefused = 7;

std::map<std::string, char*> operands;

std::string file_text(const std::string& name) {
    std::ostringstream text;
    text << std::ifstream(name).rdbuf();
    return text.str();
}

bool take_argument(const std::string& kind, std::istream& words, char* passed) {
    if (kind == "operand") {
        std::string name;
        words >> name;
        return operands.emplace(name, passed).first->second == passed;
    }
    std::size_t bytes = 0;
    unsigned long value = 0;
    words >> bytes;
    if (kind == "out") {
        // A handle, a count or a size of 1.
        std::memset(passed, 0, bytes);
        *passed = 1;
        return true;
    }
    if (kind == "value") {
        return std::memcmp(&passed, &value, bytes) != 0;
    }
    words >> value;
    return std::memcmp(kind == "in" ? static_cast<void*>(passed) : &passed, &value,
                       std::min(bytes, sizeof value)) == 0;
}

// A repeat for timing finds the results of the first call.
bool compute(bool is_repeat) {
    for (const auto& [name, address] : operands) {
        const std::string before = file_text(name + ".before");
        const std::string after = file_text(name + ".after");
        if (before.empty() ||
            (!is_repeat && before.compare(0, before.size(), address, before.size()) != 0)) {
            return false;
        }
        after.copy(address, after.size());
    }
    return true;
}

std::vector<std::string> read_script() {
    std::vector<std::string> lines;
    std::ifstream file(culimit::environment_variable("FAKE_SCRIPT"));
    for (std::string line; std::getline(file, line);) {
        lines.push_back(line);
    }
    return lines;
}

} // namespace

// Integers and pointers are passed alike, whether or not the function is variadic.
extern "C" int scripted_call(const char* symbol, char* first, va_list rest) {
    static const std::vector<std::string> script = read_script();
    static std::size_t next = 0;
    const std::string under_test = std::string("!") + symbol;
    const bool is_repeat = next != 0 && script[next - 1].starts_with(under_test + ' ');
    std::istringstream words(is_repeat              ? script[next - 1]
                             : next < script.size() ? script[next++]
                                                    : "");
    std::string name;
    bool is_right = words >> name && (name == symbol || name == under_test);
    bool is_first = true;
    for (std::string kind; is_right && words >> kind; is_first = false) {
        is_right = take_argument(kind, words, is_first ? first : va_arg(rest, char*));
    }
    is_right = is_right && (name != under_test || compute(is_repeat));
    if (!is_right) {
        std::cerr << "the script did not expect this call of " << symbol << ": " << words.str()
                  << '\n';
        next = script.size();
    } else if (next == script.size()) {
        const std::ofstream mark("script.done");
    }
    return is_right ? 0 : kRefused;
}

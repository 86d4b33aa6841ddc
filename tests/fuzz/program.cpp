// Any text is a ValueError, or a program that can be printed, read again and evaluated. A pattern
// may follow it, after a '#'.
#include "model/compiler/kernel_source.h"
#include "model/compiler/program_text.h"
#include "model/compiler/wrong_results.h"

using namespace culimit;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const std::string_view text(data, size);
    const std::size_t mark = std::min(size, text.find('#'));
    const auto language = static_cast<compiler::Language>(size % 2);
    std::vector<compiler::Pattern> patterns;
    try {
        check_names(
            patterns.emplace_back(compiler::parse_pattern(text.substr(std::min(size, mark + 1)))));
    } catch (const ValueError&) {
        // Refused, as it may be.
    }
    std::optional<compiler::Program> program;
    try {
        program = parse_program(text.substr(0, mark), language);
    } catch (const ValueError&) {
        return 0;
    }
    if (text_of(parse_program(text_of(*program), language)) != text_of(*program)) {
        std::abort();
    }
    compiler::unit_source({&*program, 1});
    unaccounted(all_results(*program), patterns, *program, compiler::Evaluation(*program, true));
    return 0;
}

// Any text is a value or a ValueError.
#include "scenario/expression/expression.h"
#include "support/errors.h"

using namespace culimit;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const auto lookup = [](const std::string& name) {
        return name == "type" ? Value(Word{"u8"})
                              : Value(Number(i128{1} << 4 * (name.size() % 16)));
    };
    try {
        as_number(evaluate(parse_expression({data, size}), lookup)).to_integer();
    } catch (const ValueError&) {
        // Refused, as it may be.
    }
    try {
        parse_duration({data, size});
    } catch (const ValueError&) {
        // The same.
    }
    return 0;
}

#include "output/repro/python_program.h"

#include "kernels/within_rounding.h"
#include "support/embedded.h"
#include "support/json.h"

namespace culimit {
namespace {

std::string dtype_of(ElementType type) {
    using enum ElementType;
    return type == e4m3   ? "float8_e4m3fn"
           : type == e5m2 ? "float8_e5m2"
           : type == bf16 ? "bfloat16"
                          : formatted("{}{}",
                                      is_floating(type)   ? "float"
                                      : is_unsigned(type) ? "uint"
                                                          : "int",
                                      8 * size_of(type));
}

// Empty where it cannot be made.
std::string library_for(const UserCall& call, const ReproRequest& request) {
    const auto is_beyond = [](const UserArgument& one) {
        return one.has_formula() || one.offset != 0 ||
               (one.check == CheckKind::written && !is_floating(one.type));
    };
    if (std::ranges::any_of(call.arguments, is_beyond) || call.arrays == ArrayKind::jax) {
        return {};
    }
    if (call.arrays != ArrayKind::dlpack) {
        return std::string(name_of(call.arrays));
    }
    for (const char* const library : {"torch", request.is_on_host ? "numpy" : "cupy"}) {
        if (find_named(request.details, library) != nullptr) {
            return library;
        }
    }
    return {};
}

std::string array_for(const UserArgument& buffer) {
    const std::string start = formatted("{}, \"{}\"", dump(buffer.shape), dtype_of(buffer.type));
    return buffer.data
               ? formatted("arrays.drawn({}, {}, {}, {})", start, buffer.least, buffer.most,
                           buffer.data == DataKind::repeats ? "PERIOD"
                                                            : std::to_string(buffer.shape.front()))
               : formatted("arrays.filled({}, {})", start,
                           buffer.check && is_floating(buffer.type) ? "math.nan" : "0");
}

// Its buffers' names get that prefix. An exception in the call itself ends the script with `code`.
std::string call_lines(const UserCall& call, const std::string& function, std::string_view prefix,
                       int code) {
    std::string before = formatted("function = function_in(names, {})\n", dump(function));
    std::string after;
    std::vector<std::string> passed;
    std::size_t returned = 0;
    for (const UserArgument& argument : call.arguments) {
        const std::string name = formatted("{}{}", prefix, argument.name);
        if (!argument.count) {
            passed.push_back(is_floating(argument.type)
                                 ? formatted("{:#}", value_of(argument.type, argument.bits))
                                 : value_text(argument.type, argument.bits));
        } else if (argument.parameter) {
            before += formatted("{} = {}\n", passed.emplace_back(name), array_for(argument));
        } else {
            after += formatted("{} = outputs_of(result)[{}]\n", name, returned++);
        }
    }
    return formatted("{}exit_on_exception({})\nresult = function({})\nexit_on_exception(2)\n{}",
                     before, code, joined(passed, ", "), after);
}

std::string rounding_argument(const UserArgument& buffer) {
    return formatted(", rounding={}", rounding_share(traits_of(buffer.type).encoding));
}

// The large results are cut down first, since the small call may return the same memory.
std::string small_run_lines(const UserCall& call, const SmallRun& small) {
    std::string before =
        formatted("# The first rows must be as in the same call with {}.\n", small.setting);
    std::string after;
    for (std::size_t at = 0; at < call.arguments.size(); ++at) {
        const UserArgument& buffer = call.arguments[at];
        const UserArgument& part = small.call.arguments[at];
        if (buffer.is_held_against_small_run() && part.count < buffer.count) {
            const u64 count = std::min(kRowPeriod, part.shape.front()) * part.row_length();
            before += formatted("d_{0} = arrays.start_of(d_{0}, {1})\n", buffer.name, count);
            after += formatted("wrong |= arrays.differs(\"{0}\", d_{0}, arrays.start_of(s_{0}, "
                               "{1}), atol={2}, rtol={3}, equal_nan=True{4})\n",
                               buffer.name, count, buffer.tolerance.absolute,
                               buffer.tolerance.relative, rounding_argument(buffer));
        }
    }
    return before + call_lines(small.call, call.entry, "s_", 2) + after;
}

std::string check_line(const UserArgument& buffer, bool allows_rounding) {
    const Tolerance& tolerance = buffer.tolerance;
    const std::string own = "d_" + buffer.name;
    const auto against = [&](const std::string& expected, bool equal_nan) {
        return formatted(
            "wrong |= arrays.differs(\"{}\", {}, {}, atol={}, rtol={}, equal_nan={}{})\n",
            buffer.name, own, expected, tolerance.absolute, tolerance.relative,
            equal_nan ? "True" : "False",
            allows_rounding && buffer.check == CheckKind::repeats ? rounding_argument(buffer) : "");
    };
    // An unwritten element is a NaN, which differs even from itself.
    return buffer.check == CheckKind::reference ? against("r_" + buffer.name, tolerance.equal_nan)
           : buffer.check == CheckKind::written ? against(own, false)
           : buffer.check
               ? against(formatted("{}.reshape(-1)[: PERIOD * {}]", own, buffer.row_length()),
                         tolerance.equal_nan || buffer.is_filled() || !buffer.parameter)
               : "";
}

} // namespace

std::optional<Reproducer> print_python_reproducer(const ReproRequest& request) {
    const UserCall& call = request.plan.code().call;
    const std::string library = library_for(call, request);
    if (library.empty()) {
        return std::nullopt;
    }
    std::string test =
        formatted("exit_on_exception(2)\narrays = Arrays(\"{}\", \"{}\")\nnames = load({})\n",
                  library, request.is_on_host ? "cpu" : "cuda", dump(call.file));
    test += call_lines(call, call.entry, "d_", 1);
    test += call.reference.empty() ? "" : call_lines(call, call.reference, "r_", 2);
    test += "wrong = False\n";
    for (const UserArgument& argument : call.arguments) {
        test += check_line(argument, find_named(request.details, kAllowsRounding) != nullptr);
    }
    if (request.plan.code().small_run) {
        test += small_run_lines(call, *request.plan.code().small_run);
    }
    return Reproducer{
        .source = formatted(
            "# {}\n# It exits 0 if all is right, 1 if not, and 2 if it could not be set up.\n{}\n\n"
            "# What the case did.\n{}print(\"WRONG\" if wrong else \"all "
            "right\")\nsys.exit(int(wrong))\n",
            printable(request.title), embedded_file("repro_checks.py").content, test),
        .compiler = "",
        .file = "repro.py"};
}

} // namespace culimit

#include "output/repro/users_data.h"

#include "model/user_code/formulas.h"
#include "output/repro/initializer.h"

#include <span>
#include <sstream>

namespace culimit {
namespace {

std::string without_line_directives(const std::string& text) {
    std::istringstream lines(text);
    std::string kept;
    for (std::string line; std::getline(lines, line);) {
        kept += line.starts_with("#line ") ? "" : line + '\n';
    }
    return kept;
}

std::string formulas_initializer(const UserCall& call, const UserFormula& formula) {
    std::vector<std::string> salts;
    for (const u64 salt : std::span(formula.words).first(call.arguments.size())) {
        salts.push_back(formatted("{:#x}UL", salt));
    }
    std::string values;
    for (const auto& [name, value] : call.values) {
        values += std::visit(
            [&name = name](const auto& held) { return formatted(", /* {} */ {}", name, held); },
            value);
    }
    return formatted("{{{{}}, {{{}}}{}}}", joined(salts, ", "), values);
}

} // namespace

std::string formula_data(const UserFormula& formula, Listing& listing) {
    const UserCall& call = listing.plan.code().call;
    if (!contains(listing.files, "formula_data.h")) {
        listing.use("formula_data.h");
        // Not inlined, so that a formula is rounded in one way where it fills and where it checks.
        listing.declarations += without_line_directives(formula_declarations(
            call, listing.is_for_host ? "[[gnu::noinline]]" : "__device__ __noinline__"));
        listing.line(formatted("const Formulas formulas{};", formulas_initializer(call, formula)));
    }
    return formatted("ByFormula<Rule{}, Formulas>{{formulas, {}}}", formula.argument,
                     initializer_of(formula.tolerance));
}

std::string generated_data(const Generated& data, Listing& listing) {
    constexpr std::array kStarts{"unknown", "drawn", "poison", "marks", "copy"};
    constexpr std::array kDemands{"unchanged", "written", "agreement"};
    const auto& [encoding, is_signed, start, drawn, poison, demand, other_length, tolerance,
                 other] = data;
    listing.use("generated_data.h");
    return formatted("Generated{{{}, {}, Start::{}, {}, {:#x}UL, Demand::{}, {}, {}, {}}}",
                     initializer_of(encoding), is_signed,
                     kStarts.at(static_cast<std::size_t>(start)), initializer_of(drawn), poison,
                     kDemands.at(static_cast<std::size_t>(demand)), initializer_of(other_length),
                     initializer_of(tolerance), other);
}

std::string remark_on_parameter(const UserCall& call, std::size_t position) {
    std::vector<std::string> scalars;
    for (const UserArgument& given : call.arguments) {
        if (given.parameter == position && !given.count) {
            scalars.push_back(
                formatted("the {} {}", name_of(given.type), value_text(given.type, given.bits)));
        }
    }
    return scalars.empty() ? "" : formatted(" /* {} */", joined(scalars, ", "));
}

} // namespace culimit

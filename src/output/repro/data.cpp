#include "output/repro/data.h"

#include "output/repro/initializer.h"
#include "output/repro/users_data.h"
#include "support/overloaded.h"

namespace culimit {
namespace {

std::string data_text(const Source& source, Listing& listing) {
    return std::visit(
        Overloaded{[]<class Values>(const Content<Values>& /*content*/) -> std::string {
                       throw std::logic_error("only a routine's operand holds a Content");
                   },
                   [&](const Copied& copied) {
                       listing.use("copied.cuh");
                       return "Copied" + initializer_of(copied);
                   },
                   [](const Pattern& pattern) { return "Pattern" + initializer_of(pattern); },
                   [&](const Generated& data) { return generated_data(data, listing); },
                   [&](const UserFormula& formula) { return formula_data(formula, listing); }},
        source);
}

} // namespace

std::string data_name(BufferId buffer, const Source& source, Listing& listing) {
    const std::string text = data_text(source, listing);
    std::string& name = entry_named(listing.declared_data, text);
    if (name.empty()) {
        name =
            formatted("data{}_{}", listing.declared_data.size(), listing.plan.buffers[buffer].name);
        listing.line(formatted("const auto {} = {};", name, text));
    }
    return name;
}

} // namespace culimit

#include "probes/probe.h"

namespace culimit {

const Probe& find_probe(std::string_view name) {
    return all_probes()[choose("probe", name, names_of_each(all_probes()))];
}

void ProbeInput::require_multiple(std::string_view name, u64 factor, std::string_view cause) const {
    if (size(name) % factor != 0) {
        throw ValueError(formatted("'{}' is {}, and must be a multiple of {}{}", name,
                                   with_commas(size(name)), factor, cause));
    }
}

const Parameter* Probe::find(std::string_view parameter) const {
    for (const Parameter& candidate : parameters) {
        if (candidate.name == parameter && !candidate.is_read_apart) {
            return &candidate;
        }
    }
    return nullptr;
}

std::vector<std::string_view> Probe::parameter_names() const {
    return names_of_each(parameters);
}

Named<Scalar> without_vars(std::string_view probe, Named<Scalar> values) {
    for (const Probe& known : all_probes()) {
        if (known.name == probe && !runs_users_code(probe)) {
            std::erase_if(values,
                          [&](const auto& value) { return known.find(value.first) == nullptr; });
        }
    }
    return values;
}

} // namespace culimit

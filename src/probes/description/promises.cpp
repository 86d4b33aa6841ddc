#include "probes/description/promises.h"

namespace culimit::routines {

Parameter promise_parameter(const std::vector<Routine>& members) {
    constexpr std::array kMeanings{"result, that it is right",
                                   "precision, that a long sum is rounded to 16 bits only once",
                                   "nan_input, that a NaN in an input reaches the result",
                                   "nan_output, that with a beta of 0 a NaN in the output does not",
                                   "same_bits, that two calls on real values agree in every bit"};
    static_assert(kMeanings.size() == names_of(Promise{}).size());
    std::vector<std::string_view> choices;
    std::vector<std::string_view> meanings;
    for (std::size_t at = 0; at < kMeanings.size(); ++at) {
        const auto promise = static_cast<Promise>(at);
        if (promise == Promise::result || std::ranges::any_of(members, [&](const Routine& one) {
                return one.promised.contains(promise);
            })) {
            choices.push_back(name_of(promise));
            meanings.emplace_back(kMeanings.at(at));
        }
    }
    return as_role(ParameterRole::check,
                   choice_parameter("promise", "result",
                                    formatted("What is checked: {}.", joined(meanings, "; ")),
                                    std::move(choices)));
}

Promise promise_of(const Routine& routine, const ProbeInput& input) {
    const auto promise = input.choice<Promise>("promise");
    const auto found = routine.promised.find(promise);
    if (promise != Promise::result && (found == routine.promised.end() || !found->second(input))) {
        throw ValueError(formatted("'promise' is {}, which is not promised or cannot be checked "
                                   "with these types and settings",
                                   name_of(promise)));
    }
    return promise;
}

} // namespace culimit::routines

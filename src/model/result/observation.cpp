#include "model/result/observation.h"

namespace culimit {

std::string effect_of(const Observation& seen) {
    switch (seen.outcome) {
    case Outcome::wrong_result:
        return find_named(seen.details, "missing_terms") != nullptr ? "terms of each sum are lost"
                                                                    : "wrong results";
    case Outcome::out_of_bounds:
        return "writes outside its output";
    case Outcome::timeout:
        return "does not return";
    case Outcome::crash:
        return "crashes the process";
    default:
        return seen.error.empty() ? std::string(name_of(seen.outcome)) : seen.error;
    }
}

} // namespace culimit

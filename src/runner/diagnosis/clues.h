// The facts that the rules of a diagnosis go by.
#pragma once

#include "model/plan/plan.h"
#include "model/result/observation.h"

namespace culimit {

struct Clues {
    const Plan& plan;
    const Observation& seen;
    // That of a host function is not known, and has no threads.
    LaunchShape shape;
    // The buffer that was found wrong; null where none was.
    const Buffer* buffer;
    // The case's whole numbers above 1: any may be a stride.
    Named<u64> numbers;
    // Where the elements start that were left unwritten, with none written wrongly after them.
    std::optional<u64> unwritten_from;
    // The first wrong element, and the first of those.
    std::vector<u64> starts;
};

// Each adds what fits.
void look_for_wraps(const Clues& clues, std::vector<Diagnosis>& found);
void look_at_refusal(const Clues& clues, std::vector<Diagnosis>& found);
void look_at_alignment(const Clues& clues, std::vector<Diagnosis>& found);
void look_at_values(const Clues& clues, std::vector<Diagnosis>& found);

} // namespace culimit

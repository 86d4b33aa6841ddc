#pragma once

#include "output/compare/comparison.h"
#include "output/formats/document.h"

namespace culimit {

// Its title is the verdict.
Document comparison_document(const Comparison& comparison, std::size_t most_rows);

std::string comparison_json(const Comparison& comparison);

// The table of faults alone.
Document fault_document(const FaultHistory& history);
std::string fault_json(const FaultHistory& history);

} // namespace culimit

// The data and the scalars of a call of a user's code, as a reproducer states them.
#pragma once

#include "output/repro/listing.h"

namespace culimit {

// Both give the Data of reproducer/data_checks.h.
std::string formula_data(const UserFormula& formula, Listing& listing);
std::string generated_data(const Generated& data, Listing& listing);

// Such as " /* the i32 5 */" for a scalar, which is passed by its bits.
std::string remark_on_parameter(const UserCall& call, std::size_t position);

} // namespace culimit

// Library calls and their slots, as C++.
#pragma once

#include "model/libraries.h"
#include "output/repro/listing.h"

namespace culimit {

// Such as "alpha = 2", and "float alpha = 2;".
std::string declarator_of(const Slot& slot, const Listing& listing);
std::string declaration_of(const Slot& slot, const Listing& listing);
std::string argument_text(const CallArgument& argument, const Listing& listing);

std::vector<SlotId> slots_of(const LibraryCall& call);
// Those that have not been declared yet.
void declare_slots_of(const LibraryCall& call, Listing& listing);

// Without a check of its status.
std::string call_text(const LibraryCall& call, const Listing& listing);
void print_call(const LibraryCall& call, Listing& listing);

} // namespace culimit

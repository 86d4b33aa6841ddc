// Library calls and their slots, as C++.
#pragma once

#include "output/repro/listing.h"

namespace culimit {

// Such as "cublas_v2.h".
std::string header_of(std::string_view library);

// Such as "float alpha = 2;".
std::string declaration_of(const Slot& slot);
std::string argument_text(const CallArgument& argument, const Listing& listing);

// Declares a slot, or those that a call uses, unless that has been done.
void declare_slot(SlotId slot, Listing& listing);
void declare_slots_of(const LibraryCall& call, Listing& listing);

// Without a check of its status.
std::string call_text(const LibraryCall& call, const Listing& listing);
void print_call(const LibraryCall& call, Listing& listing);

} // namespace culimit

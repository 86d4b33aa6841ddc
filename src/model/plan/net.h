// The guard net, and the rings that give an operand with wide gaps its span in little memory.
//
// A ring is one allocation that is mapped again and again over all of an operand's addresses. The
// operand fits it if no two of its elements then share memory. The size of a ring is an odd prime
// times 2 MiB, so an address that is off by a power of two never finds the right element.
#pragma once

#include "model/device/facts.h"
#include "model/plan/plan.h"

namespace culimit {

// A larger operand gets a ring if it fits one.
inline constexpr u64 kLargestWithoutRing = 32 * kMiB;

// The addresses that the net keeps for one. A wider operand takes a tenth of a second to map.
inline constexpr u64 kWidestKeptSpan = 128 * kGiB;

// Whether a worker keeps memory for such a buffer from case to case.
bool fits_kept_memory(const Buffer& buffer, const Plan& plan);
// Whether each of its buffers does.
bool fits_kept_memory(const Plan& plan);

u64 net_bytes_on(const DeviceFacts& facts);
bool fits_ring(const OperandLayout& operand, u64 ring_bytes);
Pattern net_poison();

// Sets the plan's net and rings. An operand in a ring has only its elements in use filled and
// checked. They are then poisoned again, so that the check of the ring sees any other write.
void add_net(Plan& plan, const DeviceFacts& facts);

} // namespace culimit

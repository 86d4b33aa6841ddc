// The closed forms of the sums that checking kernels make of the indices they saw.
#pragma once

#include "kernels/tally.cuh"

namespace culimit {

// The count and sums, modulo 2^64, of each index in [first, end) taken once. `first` may be
// negative.
Tally index_sums(i64 first, i64 end);

// Whether the counts and the sums of low and high words are equal.
bool same_indices(const Tally& left, const Tally& right);

// Adds `part` that many times; -1 takes it away.
void add_sums(Tally& total, const Tally& part, i64 times = 1);

} // namespace culimit

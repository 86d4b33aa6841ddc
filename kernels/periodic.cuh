// 0, 1, ... period - 1, 0, ... An odd period tells apart positions that are a power of two apart.
#pragma once

#include "cell.cuh"
#include "divider.cuh"

namespace culimit {

struct Periodic {
    Divider period;
    u64 phase = 0;
};

CULIMIT_FUNCTION u64 periodic_at(const Periodic& sequence, u64 position) {
    return residue(position + sequence.phase, sequence.period);
}

} // namespace culimit

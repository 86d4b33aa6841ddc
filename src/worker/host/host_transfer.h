#pragma once

#include "model/device/transfer.h"

#include <cstring>

namespace culimit {

inline void transfer_on_host(const Transfer& transfer) {
    for (u64 row = 0; row < transfer.rows; ++row) {
        u8* const to = transfer.to + row * transfer.to_pitch;
        if (transfer.value_bytes == 0) {
            std::memcpy(to, transfer.from + row * transfer.from_pitch, transfer.width);
        } else if (transfer.value_bytes == 1) {
            std::memset(to, static_cast<u8>(transfer.value), transfer.width);
        } else {
            for (u64 at = 0; at < transfer.width; ++at) {
                to[at] = static_cast<u8>(transfer.value >> (8 * (at & (transfer.value_bytes - 1))));
            }
        }
    }
}

} // namespace culimit

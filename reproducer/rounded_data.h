// A comparison that allows for rounding.
#pragma once

#include "within_rounding.h"

inline Generated within_rounding(Generated data) {
    return widened(data, rounding_share(data.encoding), [](void* to, u64 from, u64 bytes) {
#ifdef __CUDACC__
        SETUP(cudaMemcpy(to, (const void*)from, bytes, cudaMemcpyDefault));
#else
        memcpy(to, (const void*)from, bytes);
#endif
    });
}

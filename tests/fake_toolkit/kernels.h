// The kernels that the stand-in libraries claim to launch, and the faults planted in some of them.
#pragma once

#include "product.h"

namespace fake {

// That of the last call that named one.
inline thread_local void* current_stream = nullptr;

// Gives whether the kernel is only captured, and must not run.
bool launch(const std::string& kernel, long blocks);

// What FAKE_BLAS has planted in the kernel of a product.
struct Flaws {
    bool is_captured = false;
    int status = 0;
    // Its offsets are worked out in an int, or in an unsigned.
    bool wraps_inputs = false;
    bool wraps_output = false;
    long lost_terms = 0;
};

Flaws launch_product(const Sizes& sizes, const Matrix& a, const Matrix& b, const Matrix& d,
                     int rank);

} // namespace fake

#include "model/device/launch_shape.h"

#include "support/text.h"

namespace culimit {

LaunchShape linear_launch(u64 threads, u64 block) {
    const u64 blocks = ceil_div(threads, block);
    if (std::max(blocks, block) > std::numeric_limits<u32>::max()) {
        throw ValueError(formatted("needs {} of {}, and a launch takes only 32-bit dimensions",
                                   counted(blocks, "block"), counted(block, "thread")));
    }
    return {{static_cast<u32>(blocks)}, {static_cast<u32>(block)}};
}

} // namespace culimit

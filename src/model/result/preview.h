// What a library would do for a call, learnt without running it.
#pragma once

#include "model/result/kernel_names.h"
#include "support/names.h"

namespace culimit {

// The key of a result's details.
inline constexpr std::string_view kKernelDetail = "kernel";

struct Preview {
    // In the order of their launch. None where the call could not be captured.
    std::vector<std::string> kernels;
    // Of the largest launch.
    u64 blocks = 0;
    // Why the library would not make the call, if it would not.
    std::string refusal;
    // That is its NOT_SUPPORTED or the like, and no other error.
    bool is_unsupported = false;

    std::string kernel_text() const { return joined(kernels, kKernelSeparator); }

    static void fields(auto& self, auto&& visit) {
        visit("kernels", self.kernels);
        visit("blocks", self.blocks);
        visit("refusal", self.refusal);
        visit("is_unsupported", self.is_unsupported);
    }
};

} // namespace culimit

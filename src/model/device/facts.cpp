#include "model/device/facts.h"

namespace culimit {

Named<std::optional<u64>> numeric_facts(const DeviceFacts& facts) {
    Named<std::optional<u64>> numbers;
    DeviceFacts::fields(facts, [&]<class Fact>(const char* key, const Fact& fact) {
        if constexpr (std::is_constructible_v<std::optional<u64>, Fact>) {
            numbers.emplace_back(std::string("device.") + key, fact);
        }
    });
    return numbers;
}

std::string broken_launch_limit(const LaunchShape& shape, const DeviceFacts& facts) {
    struct Axis {
        std::string_view name;
        u64 size;
        u64 limit;
    };
    for (const Axis& axis :
         {Axis{"grid x", shape.grid.x, facts.max_grid_x},
          Axis{"grid y", shape.grid.y, facts.max_grid_y},
          Axis{"grid z", shape.grid.z, facts.max_grid_z},
          Axis{"block x", shape.block.x, facts.max_block_x},
          Axis{"block y", shape.block.y, facts.max_block_y},
          Axis{"block z", shape.block.z, facts.max_block_z},
          Axis{"the block's size", shape.block.volume(), facts.max_threads_per_block}}) {
        if (axis.size == 0 || axis.size > axis.limit) {
            return formatted("{} is {}, and the device reports that it takes 1 to {}", axis.name,
                             with_commas(axis.size), with_commas(axis.limit));
        }
    }
    if (facts.max_shared_opt_in && shape.shared_bytes > *facts.max_shared_opt_in) {
        return formatted(
            "it asks for {} of shared memory, and the device reports that a block can have {}",
            counted(shape.shared_bytes, "byte"), with_commas(*facts.max_shared_opt_in));
    }
    return {};
}

} // namespace culimit

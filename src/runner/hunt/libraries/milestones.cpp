#include "runner/hunt/libraries/milestones.h"

namespace culimit {

std::vector<Milestone> milestones_of(const Call& stretched, const Plan& plan,
                                     const DeviceFacts& facts) {
    constexpr u64 kLargestTile = 256;
    const Parameter& parameter = stretched.stretched();
    const std::span<const Buffer> buffers = plan.operands();
    const BufferId operand = stretched.stretch.value().operand;
    const bool is_size = parameter.role == ParameterRole::size;
    std::vector<Milestone> milestones;
    for (const Threshold& threshold : kSpanThresholds) {
        for (BufferId id = 0; id < buffers.size(); ++id) {
            Call call = stretched;
            call.stretch.value().operand = id;
            const u64 elements = threshold.in_elements(buffers[id].operand.value().element_bytes);
            if (const std::optional<i64> value = is_size || id == operand
                                                     ? value_reaching(call, elements, facts)
                                                     : std::nullopt) {
                milestones.push_back(
                    {*value,
                     formatted("{}{} spans",
                               parameter.role == ParameterRole::batch_stride ? "the batch of " : "",
                               buffers[id].name),
                     threshold});
            }
        }
    }
    for (const Threshold& threshold :
         is_size ? std::vector<Threshold>{}
                 : std::vector(kSpanThresholds.begin(), kSpanThresholds.end())) {
        milestones.push_back({static_cast<i64>(threshold.in_elements(
                                  buffers[operand].operand.value().element_bytes)),
                              formatted("{} reaches", parameter.name), threshold});
    }
    for (u64 tile = 1; is_size && tile <= kLargestTile; tile *= 2) {
        const Threshold grid{Threshold::Unit::blocks, kGridLimit * tile};
        milestones.push_back(
            {static_cast<i64>(grid.count + 1), formatted("{} passes", parameter.name), grid});
    }
    return milestones;
}

} // namespace culimit

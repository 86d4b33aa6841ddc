#include "probes/load_parameters.h"

namespace culimit {
namespace {

constexpr i64 kMostRanks = 1 << 16;

Plan plan_collective(const ProbeInput& input) {
    if (input.size(kRanksParameter) == 1) {
        throw ValueError("'ranks' is 1, and a collective needs at least 2; 0 gives each GPU one");
    }
    // The runs settle a 0 when they meet.
    const auto ranks = static_cast<u32>(std::max<u64>(input.size(kRanksParameter), 2));
    const auto op = input.choice<CollectiveOp>("op");
    Collective call{op,
                    input.choice<ElementType>("type"),
                    ranks,
                    ceil_div(input.size("elements"), u64{has_parts(op) ? ranks : 1}),
                    input.salt_for("data"),
                    input.size("passes"),
                    input.real(kDurationParameter)};
    Plan plan;
    const auto add = [&](const char* name, u64 elements) {
        return plan.add({name, call.type, checked_multiply(elements, size_of(call.type)),
                         noise(input.salt_for(name))});
    };
    call.sent = add("sent", call.sent_elements());
    call.received = add("received", call.received_elements());
    plan.test(std::move(call));
    return plan;
}

} // namespace

Probe collective_probe() {
    return {
        kCollectiveProbe,
        "Runs a collective of NCCL's on new data each time, checks every element on every "
        "rank, and gives the algorithm and bus bandwidth.",
        {choice_parameter("op", "all_reduce",
                          "The operation. Reductions are sums, and the ranks take turns as the "
                          "root of a broadcast.",
                          all_names<CollectiveOp>()),
         choice_parameter("type", "f32", "The type of the elements.",
                          {"u8", "i8", "u32", "i32", "u64", "i64", "f16", "bf16", "f32", "f64"}),
         number_parameter("elements", "2^26",
                          "Elements in the larger of a rank's two buffers. Where that has a "
                          "part for each rank, it is rounded up to a multiple of their number."),
         number_parameter(kRanksParameter, "0",
                          "With 0, each GPU of the run is a rank. With more ranks than GPUs, "
                          "ranks share a GPU, which tests NCCL and no link.",
                          0, kMostRanks),
         number_parameter("passes", "3",
                          "The minimum number of calls. The first is checked but not timed."),
         load_duration_parameter()},
        plan_collective,
        {},
        "collective"};
}

} // namespace culimit

#include "probes/load_parameters.h"

namespace culimit {
namespace {

Plan plan_link(const ProbeInput& input) {
    const u64 words = input.size("bytes") / 16 * 2;
    Plan plan;
    const auto add = [&](const char* name, MemorySpace space) {
        return plan.add({name, ElementType::uint64, 8 * words, noise(input.salt_for(name)), space});
    };
    LinkTest test{.to = input.choice<FarEnd>("to"),
                  .sent = add("sent", MemorySpace::device),
                  .returned = add("returned", MemorySpace::device),
                  .words = static_cast<i64>(words),
                  .salt = input.salt_for("link")};
    if (test.to == FarEnd::host) {
        test.on_host = add("on_host", MemorySpace::pinned);
    }
    // Another GPU cannot reach memory that was mapped by hand.
    plan.guard = test.to == FarEnd::peers ? Guard::none : plan.guard;
    plan.test(Load{
        .passes = input.size("passes"), .seconds = input.real(kDurationParameter), .link = test});
    return plan;
}

} // namespace

Probe link_probe() {
    return {"link",
            "Copies new data out of the GPU and back again without pause, times each way, and "
            "checks every byte.",
            {choice_parameter("to", "host",
                              "Pinned host memory, or each other GPU of a run with `--device all`. "
                              "A run on one GPU copies to a second context on it.",
                              all_names<FarEnd>()),
             number_parameter("bytes", "256MiB",
                              "Bytes in each copy, rounded down to a multiple of 16.", 32),
             passes_parameter("The minimum number of round trips to each destination."),
             load_duration_parameter()},
            plan_link};
}

} // namespace culimit

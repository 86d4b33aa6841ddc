#include "probes/indexed_access.h"
#include "probes/probe.h"

namespace culimit {
namespace {

Plan plan_index_width(const ProbeInput& input) {
    const u64 count = input.size("elements");
    const auto type = input.choice<ElementType>("type");
    const Pattern content = noise(input.salt_for("out"));

    Plan plan;
    std::optional<BufferId> source;
    if (input.word("access") == "gather") {
        source = plan.add_input("in", type, count, content, MemorySpace::device);
    }
    const BufferId out = plan.add_output("out", type, count, content, MemorySpace::device);
    plan.test(IndexedAccess{type, count, out, content, source, input.choice<IndexKind>("index"),
                            input.word("unit") == "bytes", input.size("block")}
                  .launch());
    plan.test(Verify{out, count, content});
    if (source) {
        plan.test(Verify{*source, count, content, Role::input});
    }
    return plan;
}

} // namespace

Probe index_width_probe() {
    return {
        "index_width",
        "Stores or gathers one element per thread through an index of a chosen width. An index "
        "that comes "
        "out wrong is dropped, so the first unwritten element is that width's limit.",
        {number_parameter("elements", "", "Length of the buffer."),
         choice_parameter("type", "u8", "Element type.", {"u8", "i32", "f32", "f64", "float2"}),
         number_parameter("block", "256", "Threads in a block.", 1, kLargestDimension),
         choice_parameter("access", "store", "Whether the narrow index writes or reads.",
                          {"store", "gather"}),
         choice_parameter("unit", "elements", "What the narrow index counts.",
                          {"elements", "bytes"}),
         choice_parameter(
             "index", "int64",
             "The integer types compute block x size + thread in that width; mad24 is "
             "__mul24(size, block) + thread; mul24, umul24 and float pass the true index through "
             "__mul24(i, 1), __umul24(i, 1) or a float.",
             all_names<IndexKind>())},
        plan_index_width};
}

} // namespace culimit

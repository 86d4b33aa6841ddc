#include "probes/indexed_access.h"
#include "probes/probe.h"

namespace culimit {
namespace {

Plan plan_managed_fill(const ProbeInput& input) {
    const u64 count = input.size("elements");
    const auto type = input.choice<ElementType>("type");
    const auto writer = input.choice<Side>("writer");
    const Side checker = writer == Side::host ? Side::device : Side::host;
    const Pattern content = noise(input.salt_for("data"));

    Plan plan;
    const Buffer buffer{"data", type, input.size("bytes"), complement(content),
                        MemorySpace::managed};
    const BufferId data = plan.add(buffer);
    if (buffer.bytes < checked_multiply(count, size_of(type))) {
        plan.note = formatted("the allocation of {} holds only {}, and the fill writes {}",
                              counted(buffer.bytes, "byte"), counted(buffer.capacity(), "element"),
                              with_commas(count));
    }
    // The checking side writes the poison, so a stale copy of a page there is caught.
    plan.prepare(Fill{data, buffer.capacity(), complement(content), checker});
    const auto prefetch = [&](Side side) {
        if (input.flag("prefetch")) {
            plan.test(Prefetch{data, side});
        }
    };
    prefetch(writer);
    if (writer == Side::host) {
        plan.test(Fill{data, count, content, Side::host});
    } else {
        plan.test(IndexedAccess{type, count, data, content}.launch());
    }
    prefetch(checker);
    plan.test(Verify{data, count, content, Role::output, checker});
    return plan;
}

} // namespace

Probe managed_fill_probe() {
    return {
        "managed_fill",
        "Writes managed memory on one side and checks it on the other.",
        {number_parameter("elements", "", "Elements to write."),
         choice_parameter("type", "f32", "Element type.", {"u8", "i32", "f32", "f64", "float2"}),
         choice_parameter("writer", "host", "The side that writes; the other checks.",
                          all_names<Side>()),
         flag_parameter("prefetch", "false",
                        "Whether the pages are prefetched to each side before it uses them."),
         number_parameter("bytes", "elements * sizeof(type)", "The size allocated.")},
        plan_managed_fill};
}

} // namespace culimit

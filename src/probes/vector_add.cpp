#include "probes/probe.h"

namespace culimit {
namespace {

Plan plan_vector_add(const ProbeInput& input) {
    const u64 count = input.size("elements");
    const u64 per_thread = input.size("per_thread");
    const auto type = input.choice<ElementType>("type");
    const auto space = input.choice<MemorySpace>("memory");
    const Pattern left = addends(type, input.salt_for("a"));
    const Pattern right = addends(type, input.salt_for("b"));
    const Pattern sum = sum_of(type, left, right);

    Plan plan;
    const BufferId a = plan.add_input("a", type, count, left, space);
    const BufferId b = plan.add_input("b", type, count, right, space);
    const BufferId c = plan.add_output("c", type, count, sum, space);
    const u64 bound = input.flag("bounds_check") ? count : kNoIndex;
    plan.test(Launch{"vector_add_" + input.word("type"),
                     linear_launch(ceil_div(count, per_thread), input.size("block")),
                     {BufferAddress{a}, BufferAddress{b}, BufferAddress{c}, bound, per_thread},
                     footprint_of(plan).total});
    plan.test(Verify{c, count, sum});
    plan.test(Verify{a, count, left, Role::input});
    plan.test(Verify{b, count, right, Role::input});
    return plan;
}

} // namespace

Probe vector_add_probe() {
    return {"vector_add",
            "Computes c = a + b and checks every sum exactly.",
            {number_parameter("elements", "", "Length of each of the three vectors."),
             choice_parameter("type", "f32", "Element type; float2 is a struct of two floats.",
                              {"u8", "i32", "f32", "f64", "float2"}),
             choice_parameter("memory", "device", "Where the vectors live.",
                              {"device", "managed", "pinned"}),
             number_parameter("block", "256", "Threads in a block.", 1, kLargestDimension),
             number_parameter(
                 "per_thread", "if(bounds_check, 16 / sizeof(type), 1)",
                 "Consecutive elements that one thread adds. 16 bytes for each thread is fastest.",
                 1, 1 << 20),
             flag_parameter("bounds_check", "true", "Whether threads past the end stop.")},
            plan_vector_add};
}

} // namespace culimit

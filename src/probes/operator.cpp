#include "probes/operator.h"

#include "model/operators/tensor.h"

namespace culimit {
namespace {

constexpr std::string_view kFirstType = "auto";

Plan plan_operator(const ProbeInput& input) {
    TestOperator test = operator_test_of(input.params);
    test.salt = input.salt;
    // Its tensors lie in the framework's heap, which has a net of its own.
    Plan plan{.guard = Guard::none};
    plan.test(std::move(test));
    return plan;
}

} // namespace

Job job_of(const TestOperator& test) {
    return {std::string(kOperatorProbe),
            {{"python", test.file},
             {"function", test.function},
             {"axis", test.axis},
             {"length", static_cast<i64>(test.length)},
             {"elements", static_cast<i64>(test.elements)},
             {"stride", static_cast<i64>(test.stride)},
             {"sizes", sizes_text(test.sizes)},
             {"type", std::string(test.type ? name_of(*test.type) : kFirstType)},
             {"layout", std::string(name_of(test.order))},
             {"dense", test.is_dense},
             {"longest_ms", static_cast<i64>(test.longest_ms)}},
            Guard::none};
}

TestOperator operator_test_of(const Named<Scalar>& params) {
    const DeviceFacts any;
    const ProbeInput input{params, any, 0, std::nullopt};
    TestOperator test{input.word("python"),
                      input.word("function"),
                      parse_sizes(input.word("sizes")),
                      input.word("axis"),
                      input.size("length"),
                      input.size("elements"),
                      input.size("stride"),
                      input.word("type") != kFirstType
                          ? std::optional(input.choice<ElementType>("type"))
                          : std::nullopt,
                      input.choice<TensorOrder>("layout"),
                      input.flag("dense"),
                      input.size("longest_ms")};
    if ((test.length == 0) == (test.elements == 0) || (test.stride != 0 && test.length < 2)) {
        throw ValueError("give 'length' or 'elements', and with 'stride' a 'length' of 2 or more");
    }
    if (find_named(test.sizes, test.axis) != nullptr) {
        throw ValueError(
            formatted("'sizes' is for the other axes; give {} as 'length'", test.axis));
    }
    return test;
}

Probe operator_probe() {
    using enum ParameterKind;
    return {
        kOperatorProbe,
        "Calls an operator in Python with one axis or stride enlarged, and holds its outputs and "
        "gradients against a small run. A hunt of operators is made of these cases.",
        {{"python", std::string(kTorchOperators),
          "A file of operators, as a path from the scenario's folder, or torch for the built-in "
          "ones.",
          text},
         {"function", "", "The operator's name.", text},
         {"axis", "", "The axis that is enlarged.", text},
         number_parameter("length", "0", "Its length.", 0),
         number_parameter("elements", "0",
                          "In place of the length: the axis is made so long that an input or a "
                          "result has more elements than this.",
                          0),
         number_parameter("stride", "0",
                          "Where it is not 0, the inputs have this stride along the axis, in "
                          "elements, and the length may be small.",
                          0),
         {"sizes", "none", "Those of the other axes, such as \"C=64 H=8\".", text},
         choice_parameter("type", kFirstType,
                          "Of the inputs that declare none. auto is the operator's first.",
                          {kFirstType, "bf16", "f16", "f32", "f64"}),
         choice_parameter("layout", "contiguous", "Of the inputs that have four or five axes.",
                          all_names<TensorOrder>()),
         flag_parameter("dense", "false",
                        "Whether all data must be random. Otherwise the middle of the axis may "
                        "hold zeros, so that sums over it can be checked."),
         number_parameter("longest_ms", std::to_string(kLongestOperatorMs),
                          "The case is skipped if shorter calls show that it would take longer. "
                          "The host device has ten times as long.")},
        plan_operator,
        {},
        kTensorKernels};
}

} // namespace culimit

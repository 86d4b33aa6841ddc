#include "runner/hunt/operators/operator_finding.h"

#include <bit>

namespace culimit {
namespace {

// Of a name such as "output", "output:1", "grad:x" or "changed:x".
std::string result_in_words(std::string_view result) {
    const std::string_view which = result.substr(result.find(':') + 1);
    return result.starts_with("grad:")      ? formatted("the gradient of {}", which)
           : result.starts_with("changed:") ? formatted("what it leaves in {}", which)
           : which != result                ? formatted("its output {}", which)
                                            : formatted("its {}", result);
}

std::string effect_on_result(const Result& failure) {
    const std::string_view result = detail_text(failure, kResultDetail);
    const std::string_view pass = is_in_backward_pass(failure) ? " in the backward pass" : "";
    switch (failure.seen.outcome) {
    case Outcome::wrong_result:
        return result_in_words(result) + " is wrong";
    case Outcome::out_of_bounds:
        return "it writes outside its memory";
    case Outcome::refused:
        return formatted("a launch fails{}", pass);
    case Outcome::fault:
        return formatted("the GPU faults{}", pass);
    default:
        return "it " + effect_of(failure.seen);
    }
}

std::string size_text(const FailingSize& found) {
    const TestOperator test = test_reached_by(found.failure);
    const u64 elements = detail_number(found.failure, kElementsDetail).value_or(test.elements + 1);
    const u64 right_elements =
        found.neighbour ? detail_number(*found.neighbour, kElementsDetail).value_or(0) : 0;
    // Only where the threshold is at that boundary, or is not known.
    const bool passes_power =
        elements > u64{1} << 30 && (right_elements <= std::bit_floor(elements) ||
                                    elements - std::bit_floor(elements) < elements / 1024);
    return formatted(
        "{} {}{}", found.repeats == 1 ? "from" : "with",
        test.stride != 0 ? formatted("a stride of {} along {}", with_commas(test.stride), test.axis)
        : test.length != 0 ? formatted("{}={}", test.axis, with_commas(test.length))
                           : "a long " + test.axis,
        passes_power ? formatted(", at 2^{} elements", std::bit_width(elements) - 1) : "");
}

} // namespace

std::string aim_of(const TestOperator& test) {
    return test.stride != 0     ? "a wide stride along " + test.axis
           : test.elements != 0 ? formatted("over 2^{} elements along {}",
                                            std::bit_width(test.elements) - 1, test.axis)
                                : "a long " + test.axis;
}

Finding operator_finding(const Result& failure) {
    const TestOperator test = test_reached_by(failure);
    Finding finding{.target = "operators",
                    .call = test.function,
                    .outcome = failure.seen.outcome,
                    .known = failure.known,
                    .example = {failure.id, failure.probe, failure.params},
                    .trigger = find_named(failure.seen.details, kSmallSizesDetail) != nullptr
                                   ? Trigger::small_shapes
                               : test.stride != 0 ? Trigger::wide_input
                                                  : Trigger::long_dimension,
                    .result = std::string(detail_text(failure, kResultDetail)),
                    .bytes = failure.bytes};
    finding.cause = finding.symptom().with_families(
        formatted("{} of {} in {}", is_in_backward_pass(failure) ? "gradients" : "outputs",
                  test.function, test.file.substr(test.file.rfind('/') + 1)));
    return finding;
}

Finding operator_finding(const FailingSize& found) {
    Finding finding = operator_finding(found.failure);
    const TestOperator test = test_reached_by(found.failure);
    std::vector<std::string> settings;
    if (!test.sizes.empty()) {
        settings.push_back(sizes_text(test.sizes));
    }
    if (test.type) {
        settings.emplace_back(name_of(*test.type));
    }
    if (test.order == TensorOrder::channels_last) {
        settings.emplace_back("channels-last");
    }
    if (found.repeats > 1) {
        settings.push_back(found.failed_repeats == 0
                               ? "did not repeat in " + counted(found.repeats, "run")
                               : "where it begins depends on the data");
    }
    finding.title = formatted("{}: {} {}{}", test.function, effect_on_result(found.failure),
                              finding.trigger == Trigger::small_shapes ? "at small sizes too"
                                                                       : size_text(found),
                              settings.empty() ? "" : formatted(" ({})", joined(settings, ", ")));
    finding.repeats = found.repeats;
    finding.failed_repeats = found.failed_repeats;
    if (found.neighbour) {
        finding.nearest_ok = {found.neighbour->id, found.neighbour->probe, found.neighbour->params};
    }
    return finding;
}

} // namespace culimit

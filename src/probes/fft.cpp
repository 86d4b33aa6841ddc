#include "probes/probe.h"

namespace culimit {
namespace {

constexpr u64 kAmplitudes = 7;

Plan plan_fft(const ProbeInput& input) {
    const u64 n = input.size("n");
    const auto type = input.choice<ElementType>("type");
    const double roundoff = 1 / static_cast<double>(traits_of(type).largest_whole);
    const auto wave = [&](Formula formula, std::string_view name, double magnitude,
                          double roundoffs) {
        Content content = content_of(formula, type, input.salt_for(name));
        content.rows = cycle(kAmplitudes, input.salt_for("amplitudes"));
        content.terms.salt = input.salt_for("shifts");
        content.magnitude = magnitude;
        content.tolerance = roundoffs * roundoff;
        return content;
    };
    // The host's cosine and the device's differ in their last bits.
    const Content signal = wave(Formula::signal, "in", 1, 8);
    const Content spectrum = wave(Formula::spectrum, "out", std::sqrt(static_cast<double>(n)),
                                  8 * (2 + std::log2(static_cast<double>(n))));

    Plan plan;
    const Shape shape = matrices(2 * n, 1, 2 * n, false, input.size("batch"));
    plan.test_call(Fft{type, input.number("n"), input.number("batch"),
                       plan.add_operand("in", type, shape, signal),
                       plan.add_result("out", type, shape, spectrum)});
    return plan;
}

} // namespace

Probe fft_probe() {
    return {
        "fft",
        "A forward complex transform of a chirp by cuFFT, against its closed form. Each real and "
        "imaginary part may be off by "
        "8 (2 + log2 n) roundoffs of the spectrum's magnitude, and counts as one element.",
        {number_parameter("n", "", "Length of each transform.", 1, i64{1} << 36),
         number_parameter("batch", "1", "Transforms, back to back."),
         choice_parameter("type", "f32", "Type of the real and imaginary parts.", {"f32", "f64"})},
        plan_fft,
        {"cufft"},
        "content"};
}

} // namespace culimit

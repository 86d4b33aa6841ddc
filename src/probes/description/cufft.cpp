#include "probes/description/cufft.h"

#include "probes/description/fft_operand.h"

#include <bit>

namespace culimit::routines {
namespace {

constexpr auto kLengths = std::to_array<const char*>({"n", "n2", "n3"});

bool is_16_bit(const ProbeInput& input) {
    return size_of(real_type(input)) == 2;
}

ElementType complex_type(const ProbeInput& input) {
    return complex_of(real_type(input));
}

u64 points_of(const ProbeInput& input) {
    return checked_multiply(checked_multiply(input.size("n"), input.size("n2")), input.size("n3"));
}

Constant transform_type(Transform kind, const ProbeInput& input) {
    static constexpr auto kTypes = std::to_array<Constant>({{"CUFFT_C2C", 0x29},
                                                            {"CUFFT_R2C", 0x2a},
                                                            {"CUFFT_C2R", 0x2c},
                                                            {"CUFFT_Z2Z", 0x69},
                                                            {"CUFFT_D2Z", 0x6a},
                                                            {"CUFFT_Z2D", 0x6c}});
    return kTypes.at(static_cast<std::size_t>(kind) +
                     (real_type(input) == ElementType::f64 ? 3 : 0));
}

// One side of a transform. In place, both lie in one operand.
struct End {
    std::string_view operand;
    FftSide side;
    bool is_real;

    ElementType type(const ProbeInput& input) const {
        return is_real ? real_type(input) : complex_type(input);
    }
    // Of these in one element of the operand.
    i64 per_element(CallBuilder& call) const {
        return is_real && traits_of(call.operand(operand).type).is_complex ? 2 : 1;
    }
    OperandAddress address(CallBuilder& call) const {
        const OperandAddress whole = call.operand(operand).address();
        return {whole.buffer, type(call.input), whole.offset * static_cast<u64>(per_element(call))};
    }
};

// cuFFT lists the dimensions from the outermost.
SlotAddress dimensions(CallBuilder& call, std::string name,
                       const std::array<Quantity, 3>& innermost_first, u64 rank) {
    std::vector<i64> lengths;
    std::vector<Quantity> formulas;
    for (u64 axis = rank; axis-- > 0;) {
        lengths.push_back(innermost_first.at(axis).in(call.input));
        formulas.push_back(innermost_first.at(axis));
    }
    return {call.plan.add(Slot{std::move(name), "long long", 8, lengths, rank, formulas})};
}

// The embedding, the stride and the distance of each end.
std::array<CallArguments, 2> layouts_of(CallBuilder& call, const std::array<End, 2>& ends,
                                        u64 rank) {
    const ProbeInput& input = call.input;
    std::array<CallArguments, 2> layouts;
    bool is_basic = true;
    for (std::size_t at = 0; at < ends.size(); ++at) {
        const End& end = ends.at(at);
        const Shape& shape = call.operand(end.operand).shape;
        const auto in_own_type = [&](const Quantity& count) {
            return end.per_element(call) == 2 ? count.times(2) : count;
        };
        const i64 distance = input.number(end.side.distance);
        is_basic &= input.number(end.side.stride) == 1 &&
                    shape.span() * shape.batches == shape.elements_in_use() &&
                    (shape.batches == 1 || static_cast<u64>(distance) == shape.span());
        layouts.at(at) = {
            dimensions(call, at == 0 ? "input_lengths" : "output_lengths",
                       {in_own_type(end.side.embedding), end.side.second_embedding, "n3"}, rank),
            integer_of(end.side.stride, input), integer_of(in_own_type(end.side.distance), input)};
    }
    if (is_basic) {
        // Without an embedding, cuFFT ignores the strides.
        layouts[0].front() = layouts[1].front() = nullptr;
    }
    return layouts;
}

void pass_plan(CallBuilder& call, Transform kind, const std::array<End, 2>& ends) {
    const ProbeInput& input = call.input;
    const SlotValue plan = call.slot("plan", "cufftHandle", 4);
    call.set_up("cufftCreate", {SlotAddress{plan}});
    call.clean_up("cufftDestroy", {plan});
    // The workspace is culimit's, so that it counts against the safety limits.
    call.set_up("cufftSetAutoAllocation", {plan, int32_value(0)});
    const u64 rank = input.size("n3") > 1 ? 3 : input.size("n2") > 1 ? 2 : 1;
    CallArguments passed{plan, int32_value(static_cast<i64>(rank)),
                         dimensions(call, "lengths", {"n", "n2", "n3"}, rank)};
    const std::array<CallArguments, 2> layouts = layouts_of(call, ends, rank);
    for (std::size_t at = 0; at < ends.size(); ++at) {
        passed.insert(passed.end(), layouts.at(at).begin(), layouts.at(at).end());
        if (is_16_bit(input)) {
            passed.emplace_back(data_type_of(ends.at(at).type(input)));
        }
    }
    const SlotValue bytes = call.slot("workspace_bytes", "size_t", 8);
    if (!is_16_bit(input)) {
        passed.emplace_back(transform_type(kind, input));
    }
    passed.insert(passed.end(), {integer_of("batch", input), SlotAddress{bytes}});
    if (is_16_bit(input)) {
        passed.emplace_back(data_type_of(complex_type(input)));
    }
    call.set_up(is_16_bit(input) ? "cufftXtMakePlanMany" : "cufftMakePlanMany64",
                std::move(passed));
    call.set_up("cufftSetWorkArea", {plan, call.allocate_asked_workspace(bytes)});
    call.set_stream("cufftSetStream", plan);
    call.pass(plan);
}

bool is_inverse(Transform kind, const ProbeInput& input) {
    return kind == Transform::c2c ? input.flag("inverse") : kind == Transform::c2r;
}

void hold_chirps(CallBuilder& call, Transform kind, const std::array<End, 2>& ends) {
    // Two real signals may be transformed as one complex one, and then share their errors.
    const u64 amplitudes = kind == Transform::c2c ? 7 : 3;
    const ProbeInput& input = call.input;
    const auto n = static_cast<double>(points_of(input));
    const double roundoff = roundoff_of(real_type(input));
    call.plan.routine().sizes.lengths = {"n", "n2", "n3"};
    const auto chirp = [&](const End& end, bool is_spectrum, double magnitude, double tolerance) {
        return call.operand(end.operand)
            .content_with(Chirp{is_spectrum,
                                kind != Transform::c2c,
                                end.per_element(call) == 2,
                                {input.size("n"), input.size("n2"), input.size("n3")},
                                magnitude,
                                periodic(amplitudes, input.salt_for("amplitudes")),
                                input.salt_for("shifts"),
                                tolerance});
    };
    // The host's cosine and the device's differ in their last bits.
    const Source before = chirp(ends[0], is_inverse(kind, input), 1, 8 * roundoff);
    PlacedOperand& in = call.operand(ends[0].operand);
    in.start = in.content = before;
    // The signal is worked out in doubles, and at some lengths its errors add up in one bin.
    const double from_signal = std::sqrt(n) * std::numeric_limits<double>::epsilon();
    call.operand(ends[1].operand).content =
        chirp(ends[1], !is_inverse(kind, input), std::sqrt(n),
              (is_16_bit(input) ? 2 : 8) * (2 + std::log2(n)) * roundoff + from_signal);
}

// From "Half-precision cuFFT Transforms" and "Bfloat16-precision cuFFT Transforms".
bool suits_16_bits(const ProbeInput& input, const std::array<End, 2>& ends) {
    const auto is_plain = [&](const End& end) {
        return !end.is_real || input.number(end.side.stride) == 1;
    };
    return std::has_single_bit(points_of(input)) && is_plain(ends[0]) && is_plain(ends[1]) &&
           points_of(input) <= (u64{1} << 32) / input.size("batch");
}

Routine transform(Transform kind, const std::array<End, 2>& ends,
                  const std::vector<Operand>& operands) {
    const TextRule usual_name = [=](const ProbeInput& input) {
        return formatted("cufftExec{}",
                         transform_type(kind, input).name.substr(std::size("CUFFT")));
    };
    const Argument::Pass pass = [=](CallBuilder& call) {
        pass_plan(call, kind, ends);
        call.pass(ends[0].address(call), ends[1].address(call));
        if (kind == Transform::c2c || is_16_bit(call.input)) {
            call.pass(is_inverse(kind, call.input) ? Constant{"CUFFT_INVERSE", 1}
                                                   : Constant{"CUFFT_FORWARD", -1});
        }
    };
    Routine routine{
        .libraries = {"cufft"},
        .symbol =
            [=](const ProbeInput& in) { return is_16_bit(in) ? "cufftXtExec" : usual_name(in); },
        .manual_section =
            [=](const ProbeInput& in) {
                return is_16_bit(in) ? "cufftXtExec()" : usual_name(in) + "()";
            },
        .set_up_seconds = 6e-3};
    routine
        .parameters(
            {size_parameter(kLengths[0], "Length of the innermost dimension.", "", i64{1} << 36),
             size_parameter(kLengths[1], "Length of the second dimension, if there is one.", "1"),
             size_parameter(kLengths[2], "Length of the third.", "1"),
             size_parameter("batch", "Transforms.", "1"),
             type_parameter("type", "f32", "Type of the real and imaginary parts.",
                            {"f32", "f64", "f16", "bf16"}),
             layout_flag("in_place", "Whether the result replaces the input. The complex "
                                     "side's layout then serves for both."),
             layout_flag("interleaved", "Whether, by default, the transforms of a batch "
                                        "take turns element by element.")})
        .arguments(Argument(pass, {}, operands))
        .require([](const ProbeInput& input) { return points_of(input) <= u64{1} << 36; },
                 "a transform can have at most 2^36 points")
        .require(
            [=](const ProbeInput& input) {
                return !is_16_bit(input) || suits_16_bits(input, ends);
            },
            "16-bit transforms need lengths that are powers of two, at most 2^32 points in "
            "all, and a stride of 1 on a real side")
        // From "Data Layout": a real side must be aligned as a complex one is.
        .require(
            [=](const ProbeInput& input) {
                return std::ranges::all_of(operands, [&](const Operand& one) {
                    return traits_of(one.type(input)).is_complex || input.size(one.offset) % 2 == 0;
                });
            },
            "the offset of a real operand must be even")
        .exact([=](CallBuilder& call) { hold_chirps(call, kind, ends); });
    return kind == Transform::c2c
               ? routine.parameters(
                     {layout_flag("inverse", "Whether it is the inverse transform.")})
               : routine;
}

} // namespace

std::vector<Routine> cufft_transforms(Transform kind) {
    const End from{"in", kFftInput, kind == Transform::r2c};
    const End to{"out", kFftOutput, kind == Transform::c2r};
    const auto length = [&](const End& end) {
        return kind == Transform::c2c || end.is_real ? Quantity("n")
                                                     : Quantity("n").over(2).plus(1);
    };
    const auto operand = [&](const End& end, Access access) {
        return fft_operand({end.operand, access}, end.side, length(end),
                           [=](const ProbeInput& input) { return end.type(input); });
    };
    // From "Fourier Transform Setup": C2R always overwrites its input.
    const Operand source = kind == Transform::c2r ? operand(from, Access::in_out).as_scratch()
                                                  : operand(from, Access::in);
    Routine apart = transform(kind, {from, to}, {source, operand(to, Access::out)})
                        .parameters(fft_parameters(from.side, length(from)))
                        .parameters(fft_parameters(to.side, length(to)))
                        .when([](const ProbeInput& input) { return !input.flag("in_place"); });
    const End& both = from.is_real ? to : from;
    Routine in_place =
        transform(
            kind,
            {End{both.operand, both.side, from.is_real}, End{both.operand, both.side, to.is_real}},
            {operand(both, Access::in_out)})
            .parameters(fft_parameters(both.side, length(both)))
            .require(
                [=](const ProbeInput& input) {
                    return kind == Transform::c2c || input.number(both.side.stride) == 1;
                },
                "a real transform in place needs a stride of 1");
    return {std::move(apart), std::move(in_place)};
}

} // namespace culimit::routines

#include "runner/hunt/operators/sweeps.h"

#include <set>

namespace culimit {
namespace {

// Of the axes that are not enlarged. A single sample is wide, but for its first axis.
enum class Width { thin, narrow, wide, odd, single };

enum class AxisChoice { first, others, all };

struct SweepRule {
    Reach reach;
    AxisChoice axes;
    Width width;
    TensorOrder order = TensorOrder::contiguous;
    // A size that is right past 2^32 is mostly right past 2^31 too.
    unsigned boundary = 32;
    std::size_t type = 0;
    bool is_dense = false;
};

std::vector<SweepRule> sweep_rules(std::size_t types) {
    using enum Reach;
    using enum AxisChoice;
    using enum Width;
    using enum TensorOrder;
    // Between them these take each choice at least once.
    std::vector<SweepRule> rules{{long_axis, all, thin},
                                 {wide_stride, first, narrow},
                                 {many_elements, first, odd},
                                 {many_elements, others, single, channels_last, 31},
                                 {many_elements, first, wide},
                                 {long_axis, all, thin, channels_last},
                                 {wide_stride, others, odd},
                                 {many_elements, first, narrow, channels_last, 31},
                                 {long_axis, all, thin, contiguous, 32, types - 1},
                                 {many_elements, others, single},
                                 {wide_stride, first, wide, channels_last, 31},
                                 {many_elements, first, thin, contiguous, 31, types - 1}};
    for (std::size_t type = 0; type < types; ++type) {
        for (const Width width : {wide, odd, single, narrow, thin}) {
            for (const TensorOrder order : {contiguous, channels_last}) {
                for (const unsigned boundary : {31U, 32U}) {
                    for (const Reach reach : {long_axis, wide_stride, many_elements}) {
                        rules.push_back({reach, all, width, order, boundary, type,
                                         reach == many_elements && boundary == 31});
                    }
                }
            }
        }
    }
    return rules;
}

u64 size_at(const DeclaredAxis& axis, Width width, bool is_first, std::size_t rank) {
    // By the number of axes, so that a sample has some thousands of elements.
    constexpr std::array<std::array<u64, 4>, 4> kSizes{
        {{4, 128, 4096, 1001}, {4, 16, 64, 33}, {4, 8, 32, 15}, {4, 8, 16, 9}}};
    const std::vector<u64>& usual = axis.usual;
    const bool is_least = width == Width::thin || (width == Width::single && is_first);
    if (!usual.empty()) {
        const auto odd = std::ranges::find_if(usual.rbegin(), usual.rend(),
                                              [](u64 size) { return size % 2 != 0 && size != 1; });
        return is_least                                     ? usual.front()
               : width == Width::narrow                     ? usual[(usual.size() - 1) / 2]
               : width == Width::odd && odd != usual.rend() ? *odd
                                                            : usual.back();
    }
    const u64 size =
        kSizes.at(std::clamp<std::size_t>(rank, 2, 5) - 2)
            .at(static_cast<std::size_t>(width == Width::single ? Width::wide : width));
    return round_up(width == Width::single && is_first ? 1 : std::min(size, axis.most),
                    axis.multiple);
}

class SweepMaker {
public:
    SweepMaker(const DeclaredOperator& declared, const std::string& file)
        : declared_(declared), file_(file) {}

    std::vector<OperatorSweep> sweeps() {
        const auto first = std::ranges::find(declared_.axes, false, &DeclaredAxis::is_fixed);
        for (const SweepRule& rule : sweep_rules(declared_.types.size())) {
            for (const DeclaredAxis& axis : declared_.axes) {
                if (!axis.is_fixed && (rule.axes == AxisChoice::all ||
                                       (rule.axes == AxisChoice::first) == (&axis == &*first))) {
                    add(rule, axis);
                }
            }
            ++round_;
        }
        return std::move(sweeps_);
    }

private:
    TestOperator shape_for(const SweepRule& rule, const DeclaredAxis& enlarged) const {
        TestOperator test{.file = file_,
                          .function = declared_.name,
                          .axis = enlarged.name,
                          .type = declared_.types[rule.type],
                          .is_dense = rule.is_dense};
        std::size_t rank = 0;
        for (const DeclaredInput& input : declared_.inputs) {
            rank = std::max(rank, input.dims.size());
            test.order = input.has_channels() ? rule.order : test.order;
        }
        if (std::ranges::all_of(declared_.inputs, [](const DeclaredInput& one) {
                return one.type || one.kind == InputKind::size;
            })) {
            test.type.reset();
        }
        for (const DeclaredAxis& axis : declared_.axes) {
            if (&axis != &enlarged) {
                test.sizes.emplace_back(
                    axis.name, size_at(axis, rule.width, &axis == &declared_.axes.front(), rank));
            }
        }
        return test;
    }

    // Past 65,535 blocks of 1, 32 and 1,024 places.
    std::vector<TestOperator> long_axes(TestOperator test, const DeclaredAxis& axis) const {
        constexpr u64 kMostThinElements = u64{1} << 28;
        const u64 period = checked_multiply(kShortPeriod * kLongPeriodFactor, axis.multiple);
        std::vector<TestOperator> tests;
        for (const unsigned power : {16U, 21U, 26U}) {
            const u64 length = std::min(round_up((u64{1} << power) + 2 * axis.multiple, period),
                                        axis.most / period * period);
            const bool rises = std::exchange(test.length, std::max(length, period)) < test.length;
            const auto is_large = [&](const DeclaredInput& input) {
                return input_of(input, declared_, test).elements() > kMostThinElements;
            };
            if (rises && (tests.empty() || std::ranges::none_of(declared_.inputs, is_large))) {
                tests.push_back(test);
            }
        }
        return tests;
    }

    void add(const SweepRule& rule, const DeclaredAxis& axis) {
        constexpr u64 kStridedLength = 4;
        TestOperator test = shape_for(rule, axis);
        if (!added_
                 .insert(formatted("{} {} {} {} {} {}", static_cast<int>(rule.reach), axis.name,
                                   sizes_text(test.sizes), name_of(test.order),
                                   test.type ? name_of(*test.type) : "",
                                   rule.reach == Reach::long_axis ? 0 : rule.boundary))
                 .second) {
            return;
        }
        OperatorSweep sweep{rule.reach, round_};
        if (rule.reach == Reach::long_axis) {
            sweep.tests = long_axes(test, axis);
        }
        for (unsigned power = rule.boundary; rule.reach != Reach::long_axis && power >= 31;
             --power) {
            if (rule.reach == Reach::many_elements) {
                test.elements = u64{1} << power;
            } else {
                test.length = round_up(kStridedLength, axis.multiple);
                test.stride = round_up((u64{1} << power) / (test.length - 1) + 1, kStrideStep);
            }
            if (const u64 least = test.stride != 0 ? least_stride(declared_, test) : 1;
                least != 0 && (test.stride == 0 || test.stride > 2 * least) &&
                u64{1} << power < declared_.most_elements) {
                sweep.tests.push_back(test);
            }
        }
        if (!sweep.tests.empty()) {
            sweeps_.push_back(std::move(sweep));
        }
    }

    const DeclaredOperator& declared_;
    const std::string& file_;
    u64 round_ = 0;
    std::set<std::string> added_;
    std::vector<OperatorSweep> sweeps_;
};

} // namespace

std::vector<OperatorSweep> sweeps_of(const DeclaredOperator& declared, const std::string& file) {
    return SweepMaker(declared, file).sweeps();
}

} // namespace culimit

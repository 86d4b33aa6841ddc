#include "runner/hunt/operators/sweeps.h"

#include <set>

namespace culimit {
namespace {

// Of the axes that are not enlarged. A single sample is wide, but for its first axis.
enum class Width { thin, narrow, wide, odd, single };

enum class AxisChoice { first, others, all };

struct SweepRule {
    u64 round;
    Reach reach;
    AxisChoice axes;
    Width width;
    // As a power of two. A size that is right past 2^32 is mostly right past 2^31 too.
    unsigned boundary;
    TensorOrder order = TensorOrder::contiguous;
    std::size_t type = 0;
    // Of the rules that go through every combination, which may take their time.
    bool is_thorough = false;
};

std::vector<SweepRule> sweep_rules(std::size_t types) {
    using enum Reach;
    using enum AxisChoice;
    using enum Width;
    using enum TensorOrder;
    // Between them these take each choice at least once.
    std::vector<SweepRule> rules{{0, long_axis, all, thin, 16},
                                 {0, wide_stride, first, narrow, 32},
                                 {0, many_elements, first, odd, 32},
                                 {1, many_elements, others, single, 31, channels_last},
                                 {1, long_axis, all, thin, 26},
                                 {2, many_elements, first, wide, 32},
                                 {3, long_axis, all, thin, 26, channels_last},
                                 {3, wide_stride, others, odd, 32},
                                 {4, many_elements, first, narrow, 31, channels_last},
                                 {5, long_axis, all, thin, 26, contiguous, types - 1},
                                 {5, wide_stride, first, wide, 31, channels_last},
                                 {6, many_elements, others, single, 32},
                                 {7, many_elements, first, thin, 31, contiguous, types - 1}};
    for (std::size_t type = 0; type < types; ++type) {
        for (const Width width : {wide, odd, single, narrow, thin}) {
            for (const TensorOrder order : {contiguous, channels_last}) {
                for (const unsigned boundary : {31U, 32U}) {
                    for (const Reach reach : {long_axis, wide_stride, many_elements}) {
                        rules.push_back({rules.back().round + 1, reach, all, width,
                                         reach == long_axis ? 26 : boundary, order, type, true});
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
    // A matrix keeps a few rows, since loops along one row of 2^31 elements may never end.
    const u64 samples = rank > 2 ? 1 : 3;
    return round_up(std::min(width == Width::single && is_first ? samples : size, axis.most),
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
        }
        return std::move(sweeps_);
    }

private:
    TestOperator shape_for(const SweepRule& rule, const DeclaredAxis& enlarged) const {
        TestOperator test{.file = file_,
                          .function = declared_.name,
                          .axis = enlarged.name,
                          .type = declared_.types[rule.type],
                          .is_dense = rule.is_thorough && rule.reach == Reach::many_elements &&
                                      rule.boundary == 31};
        // A slow kernel would take the time of many others.
        if (!rule.is_thorough && rule.reach != Reach::wide_stride) {
            test.longest_ms = rule.reach == Reach::long_axis ? 100 : 500;
        }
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
    static std::vector<TestOperator> long_axes(TestOperator test, const DeclaredAxis& axis,
                                               unsigned most_power) {
        const u64 period = checked_multiply(kShortPeriod * kLongPeriodFactor, axis.multiple);
        std::vector<TestOperator> tests;
        for (const unsigned power : {16U, 21U, 26U}) {
            const u64 length = std::min(round_up((u64{1} << power) + 2 * axis.multiple, period),
                                        axis.most / period * period);
            const bool rises = std::exchange(test.length, std::max(length, period)) < test.length;
            if (rises && power <= most_power) {
                tests.push_back(test);
            }
        }
        return tests;
    }

    void add(const SweepRule& rule, const DeclaredAxis& axis) {
        constexpr u64 kStridedLength = 4;
        TestOperator test = shape_for(rule, axis);
        if (!added_
                 .insert(formatted("{} {} {} {} {} {} {}", static_cast<int>(rule.reach), axis.name,
                                   sizes_text(test.sizes), name_of(test.order),
                                   test.type ? name_of(*test.type) : "", rule.boundary,
                                   rule.is_thorough))
                 .second) {
            return;
        }
        OperatorSweep sweep{rule.reach, rule.round};
        if (rule.reach == Reach::long_axis) {
            sweep.tests = long_axes(test, axis, rule.boundary);
        }
        for (unsigned power = rule.boundary; rule.reach != Reach::long_axis && power >= 31;
             --power) {
            if (rule.reach == Reach::many_elements) {
                test.elements = u64{1} << power;
            } else {
                test.length =
                    round_up(std::max(kStridedLength, axis.usual.empty() ? 0 : axis.usual.front()),
                             axis.multiple);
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
    std::set<std::string> added_;
    std::vector<OperatorSweep> sweeps_;
};

} // namespace

std::vector<OperatorSweep> sweeps_of(const DeclaredOperator& declared, const std::string& file) {
    return SweepMaker(declared, file).sweeps();
}

} // namespace culimit

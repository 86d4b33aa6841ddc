#include "worker/operators/tensor_checker.h"

#include <cmath>

namespace culimit {
namespace {

Walk whole_walk(const Tensor& tensor, const std::vector<Fold>& folds,
                const std::vector<i64>& folded_strides) {
    if (tensor.shape.size() > kMostTensorAxes) {
        throw std::runtime_error(
            formatted("its {} has more axes than the limit of {}", tensor.name, kMostTensorAxes));
    }
    const std::vector<i64> index_strides = packed_strides(tensor.shape);
    Walk walk{tensor.address, traits_of(tensor.type).encoding, tensor.elements(), 0, 1};
    for (const std::size_t at : tensor.order()) {
        walk.axes[walk.rank++] = {divider(std::max<u64>(tensor.shape[at], 1)),
                                  0,
                                  tensor.strides[at],
                                  folded_strides[at],
                                  index_strides[at],
                                  folds[at]};
    }
    return walk;
}

// Together they cover it once: the head, most of the middle as copies of one box, and the rest.
std::vector<Walk> split_for_copies(const Walk& whole) {
    constexpr u64 kMostCopies = 64;
    const auto periods_of = [](const WalkedAxis& axis) {
        const u64 end = std::min(axis.fold.tail, axis.extent.divisor);
        return end > axis.fold.head ? (end - axis.fold.head) / axis.fold.period.divisor : 0;
    };
    const std::span axes(whole.axes, whole.rank);
    const auto longest = std::ranges::max_element(axes, {}, periods_of);
    if (whole.count == 0) {
        return {};
    }
    if (axes.empty() || periods_of(*longest) < 2 * kSecondRunPeriods) {
        return {whole};
    }
    std::vector<Walk> parts;
    const auto add = [&](u64 first, u64 length, u64 copies) {
        if (length == 0) {
            return;
        }
        Walk& part = parts.emplace_back(whole);
        WalkedAxis& axis = part.axes[longest - axes.begin()];
        part.count = whole.count / axis.extent.divisor * length;
        part.copies = static_cast<u32>(copies);
        part.copy_stride = static_cast<i64>(length) * axis.stride;
        part.copy_index_stride = static_cast<i64>(length) * axis.index_stride;
        axis.first = first;
        axis.extent = divider(length);
    };
    const Fold& fold = longest->fold;
    // Where it can, each copy starts as aligned as the box does.
    constexpr u64 kAlignedPeriods = 64;
    const u64 least_periods = std::max<u64>(1, ceil_div(periods_of(*longest), kMostCopies));
    const u64 periods_of_box = least_periods > kAlignedPeriods * kMostCopies
                                   ? round_up(least_periods, kAlignedPeriods)
                                   : least_periods;
    const u64 box = periods_of_box * fold.period.divisor;
    const u64 copies = periods_of(*longest) / periods_of_box;
    add(0, fold.head, 1);
    add(fold.head, box, copies);
    add(fold.head + box * copies, longest->extent.divisor - fold.head - box * copies, 1);
    return parts;
}

template <class... Arguments>
void launch_walks(Checker& checker, const char* kernel, const Walk& whole, Arguments... arguments) {
    for (const Walk& part : split_for_copies(whole)) {
        launch_on(checker.device(), {kernel, linear_launch(part.count, kSpanBlock)}, part,
                  arguments...);
    }
}

} // namespace

void fill_with(Checker& checker, const Tensor& tensor, const std::vector<Fold>& folds,
               const TensorValues& values) {
    // The values go by the place in a shape that is the same at any length.
    std::vector<u64> shape = tensor.shape;
    for (std::size_t at = 0; at < shape.size(); ++at) {
        shape[at] = folds[at].head != kPastAnyAxis ? 3 * folds[at].period.divisor : shape[at];
    }
    launch_walks(checker, "fill_tensor", whole_walk(tensor, folds, packed_strides(shape)), values);
}

double typical_value(Checker& checker, const Tensor& tensor) {
    constexpr double kExponentBias = 1023;
    launch_walks(checker, "measure_tensor",
                 whole_walk(tensor, std::vector<Fold>(tensor.shape.size()), tensor.strides),
                 checker.clear_tallies());
    const Tally tally = checker.read_tallies();
    if (tally.count == 0) {
        return 1;
    }
    // A few huge values, as of a mask, must not raise it, nor many tiny ones lower it much.
    const double mean_exponent =
        static_cast<double>(tally.low_word_sum) / static_cast<double>(tally.count) - kExponentBias;
    return std::min(double_from(tally.largest_error_bits) / 4, 16 * std::exp2(mean_exponent));
}

Tally verify_against(Checker& checker, const Tensor& large, const Tensor& small,
                     const std::vector<Fold>& folds, TensorReference reference) {
    reference.address = small.address;
    reference.elements = large.elements();
    launch_walks(checker, "verify_tensor", whole_walk(large, folds, small.strides), reference,
                 checker.clear_tallies());
    const Tally tally = checker.read_tallies();
    if (const u64 count = reference.elements;
        tally.count != count ||
        tally.low_word_sum != static_cast<u64>(u128{count} * (count - 1) / 2)) {
        throw CheckerFailed(formatted("the checker did not see each of the {} of {} once",
                                      counted(count, "element"), large.name));
    }
    return tally;
}

u64 read_element(Device& device, const Tensor& tensor, const std::vector<u64>& place) {
    i64 offset = 0;
    for (std::size_t at = 0; at < place.size(); ++at) {
        offset += static_cast<i64>(place[at]) * tensor.strides[at];
    }
    u64 bits = 0;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Python gives the address as a number.
    const auto* const origin = reinterpret_cast<const u8*>(tensor.address);
    device.read(&bits, origin + offset * static_cast<i64>(size_of(tensor.type)),
                size_of(tensor.type));
    return bits;
}

} // namespace culimit

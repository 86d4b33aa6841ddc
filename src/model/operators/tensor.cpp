#include "model/operators/tensor.h"

#include <charconv>
#include <numeric>
#include <sstream>

namespace culimit {
namespace {

std::vector<std::size_t> last_axis_first(std::size_t rank) {
    std::vector<std::size_t> order(rank);
    std::iota(order.rbegin(), order.rend(), 0);
    return order;
}

u64 length_of(const std::string& axis, const TestOperator& test) {
    const u64* const size = axis == test.axis ? &test.length : find_named(test.sizes, axis);
    if (size == nullptr) {
        throw ValueError(formatted("'sizes' lacks the axis {} of {}", axis, test.function));
    }
    return *size;
}

} // namespace

u64 Tensor::elements() const {
    return std::accumulate(shape.begin(), shape.end(), u64{1}, checked_multiply);
}

u64 Tensor::span_bytes() const {
    u64 last = 0;
    for (std::size_t at = 0; at < shape.size(); ++at) {
        last = checked_add(last, checked_multiply(shape[at] - 1, static_cast<u64>(strides[at])));
    }
    return checked_multiply(last + 1, size_of(type));
}

std::vector<std::size_t> Tensor::order() const {
    std::vector<std::size_t> axes = last_axis_first(shape.size());
    std::ranges::stable_sort(axes, {}, [&](std::size_t at) { return std::abs(strides[at]); });
    return axes;
}

std::vector<i64> packed_strides(const std::vector<u64>& shape, std::vector<std::size_t> order) {
    std::vector<i64> strides(shape.size());
    u64 stride = 1;
    for (const std::size_t at : order.empty() ? last_axis_first(shape.size()) : std::move(order)) {
        strides[at] = static_cast<i64>(stride);
        stride = checked_multiply(stride, shape[at]);
    }
    return strides;
}

Tensor input_of(const DeclaredInput& input, const DeclaredOperator& of, const TestOperator& test) {
    Tensor tensor{input.name, input.type.value_or(test.type.value_or(of.types.front())),
                  input.is_bool};
    for (const DeclaredDim& dim : input.dims) {
        tensor.shape.push_back(
            checked_multiply(dim.factor, dim.axis.empty() ? 1 : length_of(dim.axis, test)));
    }
    std::vector<std::size_t> order = last_axis_first(input.dims.size());
    if (test.order == TensorOrder::channels_last && input.has_channels()) {
        std::rotate(order.begin(), order.end() - 2, order.end() - 1);
    }
    const auto spread = static_cast<std::size_t>(
        std::ranges::find(input.dims, test.axis, &DeclaredDim::axis) - input.dims.begin());
    const bool is_spread = test.stride != 0 && input.can_spread_along(test.axis);
    if (is_spread) {
        std::erase(order, spread);
        order.push_back(spread);
    }
    tensor.strides = packed_strides(tensor.shape, order);
    if (is_spread) {
        tensor.strides[spread] = std::max(tensor.strides[spread], static_cast<i64>(test.stride));
    }
    return tensor;
}

u64 least_stride(const DeclaredOperator& of, TestOperator test) {
    test.stride = 1;
    u64 least = 0;
    for (const DeclaredInput& input : of.inputs) {
        if (input.can_spread_along(test.axis)) {
            least = std::max(least,
                             static_cast<u64>(std::ranges::max(input_of(input, of, test).strides)));
        }
    }
    return round_up(least, kStrideStep);
}

Named<u64> parse_sizes(const std::string& text) {
    Named<u64> sizes;
    std::istringstream words(replaced(text == "none" ? "" : text, ",", " "));
    for (std::string word; words >> word;) {
        const std::size_t sign = std::min(word.find('='), word.size() - 1);
        const std::string axis = word.substr(0, sign);
        u64 size = 0;
        const char* const end = word.data() + word.size();
        if (std::from_chars(word.data() + sign + 1, end, size).ptr != end || size == 0 ||
            size > kLargestSize || axis.empty() || find_named(sizes, axis) != nullptr) {
            throw ValueError(formatted("'sizes' gives each axis one whole number from 1, as \"C=64 "
                                       "H=8\" does, and not '{}'",
                                       word));
        }
        sizes.emplace_back(axis, size);
    }
    return sizes;
}

std::string sizes_text(const Named<u64>& sizes) {
    std::vector<std::string> words;
    words.reserve(sizes.size());
    for (const auto& [axis, size] : sizes) {
        words.push_back(formatted("{}={}", axis, size));
    }
    return words.empty() ? "none" : joined(words, " ");
}

std::string shape_text(const std::vector<u64>& shape) {
    const std::string list = list_literal(shape);
    return formatted("[{}]", list.substr(1, list.size() - 2));
}

} // namespace culimit

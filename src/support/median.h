#pragma once

#include <algorithm>
#include <vector>

namespace culimit {

// Of an even number it is the higher, so that of two the lower stands out. Of none it is 0.
template <class Number> Number upper_median(std::vector<Number> values) {
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return values.empty() ? Number{} : *middle;
}

} // namespace culimit

#include "model/data/boundary.h"

#include "support/text.h"

#include <algorithm>
#include <array>

namespace culimit {
namespace {

constexpr std::array kPowers{16, 23, 24, 31, 32};

struct Boundary {
    std::string name;
    i64 index;
    bool in_bytes = false;
};

std::vector<Boundary> boundaries(u64 count, u64 element_size) {
    std::vector<Boundary> all;
    for (const bool in_bytes : {false, true}) {
        for (const int power : kPowers) {
            const u64 index = (u64{1} << power) / (in_bytes ? element_size : 1);
            if (index <= count) {
                all.push_back({formatted("2^{}", power), static_cast<i64>(index), in_bytes});
            }
        }
    }
    all.push_back({"start", 0});
    all.push_back({"end", static_cast<i64>(count)});
    return all;
}

} // namespace

std::string nearest_boundary(i64 index, u64 count, u64 element_size) {
    const auto distance = [&](const Boundary& from) { return std::abs(index - from.index); };
    const std::vector<Boundary> all = boundaries(count, element_size);
    const Boundary& nearest =
        *std::min_element(all.begin(), all.end(), [&](const Boundary& left, const Boundary& right) {
            return distance(left) < distance(right);
        });
    const u64 apart = static_cast<u64>(distance(nearest));
    return formatted("{} {} {}", nearest.name, index < nearest.index ? '-' : '+',
                     nearest.in_bytes ? counted(apart * element_size, "byte")
                                      : counted(apart, "element"));
}

std::vector<i64> boundary_indices(u64 count, u64 element_size) {
    std::vector<i64> indices;
    for (const Boundary& boundary : boundaries(count, element_size)) {
        for (const i64 index : {boundary.index - 1, boundary.index}) {
            if (index >= 0 && static_cast<u64>(index) < count) {
                indices.push_back(index);
            }
        }
    }
    std::sort(indices.begin(), indices.end());
    indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
    return indices;
}

} // namespace culimit

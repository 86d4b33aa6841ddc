#include "model/operators/repetition.h"

namespace culimit {

std::vector<u64> LearntResult::shape_after(u64 periods) const {
    std::vector<u64> shape = small.shape;
    for (std::size_t at = 0; growth && at < shape.size(); ++at) {
        shape[at] = checked_add(shape[at], checked_multiply((*growth)[at], periods));
    }
    return shape;
}

std::optional<std::vector<u64>> growth_between(const Tensor& first, const Tensor& second) {
    if (first.type != second.type || first.shape.size() != second.shape.size()) {
        return std::nullopt;
    }
    std::vector<u64> growth;
    for (std::size_t at = 0; at < first.shape.size(); ++at) {
        const u64 more = second.shape[at] - first.shape[at];
        // The first run must hold a period, and one more for its ends.
        if (second.shape[at] < first.shape[at] || more % kPeriodsBetweenRuns != 0 ||
            first.shape[at] < 2 * (more / kPeriodsBetweenRuns)) {
            return std::nullopt;
        }
        growth.push_back(more / kPeriodsBetweenRuns);
    }
    return growth;
}

std::vector<Fold> folds_onto(const Tensor& small, const Tensor& large,
                             const std::vector<u64>& growth) {
    std::vector<Fold> folds(growth.size());
    for (std::size_t at = 0; at < growth.size(); ++at) {
        if (const u64 period = growth[at]; period != 0) {
            const u64 head = (small.shape[at] - period) / 2;
            folds[at] = {head, divider(period),
                         large.shape[at] - (small.shape[at] - head - period)};
        }
    }
    return folds;
}

std::vector<Fold> folds_of_data(const Tensor& tensor, const std::vector<u64>& periods,
                                bool has_empty_middle) {
    std::vector<Fold> folds(periods.size());
    for (std::size_t at = 0; at < periods.size(); ++at) {
        if (const u64 period = periods[at]; period != 0) {
            folds[at] = has_empty_middle ? Fold{period, divider(period), tensor.shape[at] - period}
                                         : Fold{0, divider(period)};
        }
    }
    return folds;
}

double rounding_of(ElementType result, const std::vector<Tensor>& inputs) {
    // Eight roundings. In f32 a library may use TF32, which has the precision of f16.
    const auto share_of = [](ElementType type) {
        return !is_floating(type)         ? 0
               : type == ElementType::f64 ? 1e-7
               : type == ElementType::f32 ? 8 * roundoff_of(ElementType::f16)
                                          : std::min(8 * roundoff_of(type), 0.125);
    };
    double share = share_of(result);
    for (const Tensor& input : inputs) {
        share = is_floating(result) ? std::max(share, share_of(input.type)) : 0;
    }
    return share;
}

double least_accused_error(double tolerance) {
    return std::max(tolerance, std::min(8 * tolerance, 0.4));
}

std::vector<u64> coordinates_of(u64 index, const std::vector<u64>& shape) {
    std::vector<u64> coordinates(shape.size());
    for (std::size_t at = shape.size(); at-- != 0; index /= shape[at]) {
        coordinates[at] = index % shape[at];
    }
    return coordinates;
}

} // namespace culimit

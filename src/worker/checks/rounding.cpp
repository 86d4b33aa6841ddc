#include "worker/checks/rounding.h"

#include "kernels/within_rounding.h"

namespace culimit {
namespace {

Check widened_by(Check check, double share, Checker& checker) {
    if (auto* const formula = std::get_if<UserFormula>(&check.target.source)) {
        formula->tolerance.relative += share;
    } else if (auto* const data = std::get_if<Generated>(&check.target.source)) {
        *data = widened(*data, share, [&](void* to, u64 from, u64 bytes) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the check holds it as a number.
            checker.device().read(to, reinterpret_cast<const u8*>(from), bytes);
        });
    }
    return check;
}

double share_for(const Check& check) {
    return rounding_share(traits_of(check.buffer->type).encoding);
}

} // namespace

Check allowing_rounding(const Check& check, Checker& checker) {
    return widened_by(check, share_for(check), checker);
}

void look_for_rounding(const Check& check, Checker& checker, Observation& seen) {
    if (check.kind.value_or(CheckKind::written) == CheckKind::written || seen.unwritten != 0U ||
        !is_floating(check.buffer->type)) {
        return;
    }
    const auto is_within = [&](double share) {
        return checker.verify({widened_by(check, share, checker).target}).front().mismatches == 0;
    };
    // As of TF32 in the place of f32, or of many roundings in a row.
    constexpr double kLowerPrecision = 0x1p-7;
    if (!check.allows_rounding && is_within(share_for(check))) {
        seen.details.emplace_back(kWithinRounding, true);
    } else if (check.is_of_small_run && !is_fp8(check.buffer->type) &&
               is_within(std::max(kLowerPrecision, 3 * share_for(check)))) {
        seen.details.emplace_back(kWithinLowerPrecision, true);
    }
}

} // namespace culimit

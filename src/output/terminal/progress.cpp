#include "output/terminal/progress.h"

#include "support/text.h"

#include <cmath>
#include <numeric>

namespace culimit {

Progress::Progress(const std::vector<double>& estimates_s) : before_(estimates_s.size() + 1) {
    std::partial_sum(estimates_s.begin(), estimates_s.end(), before_.begin() + 1);
}

std::string Progress::describe(std::size_t done, double elapsed_s, double in_case_s) const {
    constexpr std::size_t kWidth = 20;
    // So that the first few cases do not set the pace alone.
    constexpr double kPriorSeconds = 2;
    const double behind =
        std::min(before_.at(done) + in_case_s, before_.at(std::min(done + 1, before_.size() - 1)));
    const double left_s =
        (before_.back() - behind) * (elapsed_s + kPriorSeconds) / (behind + kPriorSeconds);
    const auto filled =
        static_cast<std::size_t>(before_.back() > 0 ? kWidth * (behind / before_.back()) : 0);
    return formatted("[{}{}] {}/{}, about {} left", std::string(filled, '#'),
                     std::string(kWidth - filled, '.'), done, before_.size() - 1,
                     human_seconds(std::max(1.0, std::round(left_s))));
}

} // namespace culimit

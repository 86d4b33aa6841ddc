#include "model/result/failure_groups.h"

#include <map>
#include <sstream>

namespace culimit {
namespace {

std::optional<i64> number_of(const Result& result, const std::string& name) {
    const Scalar* const value = find_named(result.params, name);
    return value != nullptr && std::holds_alternative<i64>(*value)
               ? std::optional(std::get<i64>(*value))
               : std::nullopt;
}

std::optional<Neighbour> as_neighbour(const Result& right, const Result& failure,
                                      const std::vector<std::string>& point) {
    const std::vector<std::string> other = swept_values_of(right.id);
    const auto [mine, theirs] =
        std::mismatch(point.begin(), point.end(), other.begin(), other.end());
    if (mine == point.end() || theirs == other.end() ||
        !std::equal(mine + 1, point.end(), theirs + 1, other.end())) {
        return std::nullopt;
    }
    const std::string name = mine->substr(0, mine->find('='));
    const std::optional<i64> right_at = number_of(right, name);
    const std::optional<i64> wrong_at = number_of(failure, name);
    return right_at && wrong_at ? std::optional(Neighbour{name, *right_at, *wrong_at, &right})
                                : std::nullopt;
}

i128 distance_of(const Neighbour& neighbour) {
    const i128 apart = i128{neighbour.wrong_at} - neighbour.right_at;
    return apart < 0 ? -apart : apart;
}

const Result* case_named(const Report& report, const std::string& id) {
    const auto found = std::find_if(report.cases.begin(), report.cases.end(),
                                    [&](const Result& one) { return one.id == id; });
    return found != report.cases.end() ? &*found : nullptr;
}

std::vector<FailureGroup> groups_of_hunt(const Report& report, const HuntRecord& hunt) {
    std::vector<FailureGroup> groups;
    for (const Finding& finding : hunt.findings) {
        if (const Result* const example = case_named(report, finding.example.id)) {
            groups.push_back({example, finding.count, {example}});
        }
    }
    for (const Result& result : report.cases) {
        // An uncorrected memory error fails a case that was right.
        if (result.verdict == Verdict::error ||
            (result.verdict == Verdict::fail && result.seen.outcome == Outcome::ok)) {
            groups.push_back({&result, 1, {&result}});
        }
    }
    return groups;
}

// The first number that differs. A hunt's cases that pass list only the parameters that they set.
std::optional<Neighbour> neighbour_in_hunt(const Report& report, const CaseReference& right,
                                           const Result& failure) {
    for (const auto& [name, value] : right.params) {
        const i64* const right_at = std::get_if<i64>(&value);
        if (const std::optional<i64> wrong_at = number_of(failure, name);
            right_at != nullptr && wrong_at && wrong_at != *right_at) {
            return Neighbour{name, *right_at, *wrong_at, case_named(report, right.id)};
        }
    }
    return std::nullopt;
}

} // namespace

std::string_view sweep_of(std::string_view id) {
    return id.substr(0, id.find('/', id.find('/') + 1));
}

std::vector<std::string> swept_values_of(std::string_view id) {
    std::vector<std::string> values;
    std::istringstream rest(std::string(id.substr(std::min(id.size(), sweep_of(id).size() + 1))));
    for (std::string value; std::getline(rest, value, ',');) {
        values.push_back(value);
    }
    return values;
}

std::vector<FailureGroup> failure_groups(const Report& report) {
    if (report.hunt) {
        return groups_of_hunt(report, *report.hunt);
    }
    std::vector<FailureGroup> groups;
    std::map<std::string, std::size_t> positions;
    for (const Result& result : report.cases) {
        if (result.verdict == Verdict::pass || result.verdict == Verdict::skip) {
            continue;
        }
        const std::string key = !result.known.empty() || !result.like.empty()
                                    ? result.known + result.like
                                    : formatted("{} {} {}", sweep_of(result.id),
                                                name_of(result.seen.outcome), result.seen.error);
        const auto [found, is_new] =
            positions.emplace(formatted("{} {}", name_of(result.verdict), key), groups.size());
        FailureGroup& group =
            is_new ? groups.emplace_back(FailureGroup{&result, 0}) : groups[found->second];
        ++group.cases;
        group.members.push_back(&result);
        group.example = result.bytes < group.example->bytes ? &result : group.example;
    }
    std::stable_partition(groups.begin(), groups.end(), [](const FailureGroup& group) {
        return group.example->verdict != Verdict::known;
    });
    return groups;
}

const Finding* finding_of(const Report& report, const Result& result) {
    if (report.hunt) {
        for (const Finding& finding : report.hunt->findings) {
            if (finding.example.id == result.id) {
                return &finding;
            }
        }
    }
    return nullptr;
}

std::optional<Neighbour> right_neighbour(const Report& report, const Result& failure) {
    if (const Finding* const finding = finding_of(report, failure);
        finding != nullptr && finding->nearest_ok) {
        return neighbour_in_hunt(report, *finding->nearest_ok, failure);
    }
    if (failure.limit) {
        return Neighbour{failure.limit->parameter, failure.limit->last_ok,
                         failure.limit->first_bad};
    }
    const std::vector<std::string> point = swept_values_of(failure.id);
    std::optional<Neighbour> nearest;
    for (const Result& other : report.cases) {
        if (other.seen.outcome == Outcome::ok && sweep_of(other.id) == sweep_of(failure.id)) {
            const std::optional<Neighbour> neighbour = as_neighbour(other, failure, point);
            nearest = neighbour && (!nearest || distance_of(*neighbour) < distance_of(*nearest))
                          ? neighbour
                          : nearest;
        }
    }
    return nearest;
}

} // namespace culimit

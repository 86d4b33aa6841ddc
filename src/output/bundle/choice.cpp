#include "output/bundle/choice.h"

#include "runner/record/saved_run.h"

namespace culimit {
namespace {

constexpr std::size_t kMostFilings = 100;

// The best that has a right neighbour, or else the best.
FaultCase example_among(const std::vector<FaultCase>& cases, const Report& report) {
    // Each look for a neighbour reads the whole run.
    constexpr std::size_t kMostTried = 200;
    const auto end = cases.begin() + static_cast<i64>(std::min(cases.size(), kMostTried));
    const auto found = std::find_if(cases.begin(), end, [&](const FaultCase& one) {
        return one.entry == cases.front().entry && right_neighbour(report, *one.result);
    });
    return found != end ? *found : cases.front();
}

std::optional<Filing> by_fault_name(const Report& report, const RunFaults& faults,
                                    const std::string& name) {
    for (const RunFault& fault : faults.all()) {
        std::vector<FaultCase> cases = fault.cases;
        std::erase_if(cases, [&](const FaultCase& one) {
            return !(fault.is_known && fault.key == name) &&
                   (one.entry == nullptr || one.entry->name != name);
        });
        if (!cases.empty()) {
            return Filing{example_among(cases, report), &fault};
        }
    }
    return std::nullopt;
}

// A run of a hunt's findings.json has them under their numbers too.
std::string id_of_finding(const Report& report, const std::string& digits) {
    if (!report.hunt) {
        return "findings/" + digits;
    }
    const std::vector<Finding>& findings = report.hunt->findings;
    const u64 number = std::strtoull(digits.c_str(), nullptr, 10);
    if (number < 1 || number > findings.size()) {
        throw InputError(
            formatted("--case {}: the hunt has {}", digits, counted(findings.size(), "finding")));
    }
    return findings[number - 1].example.id;
}

Filing filing_named(const Report& report, const RunFaults& faults, const std::string& name) {
    if (const std::optional<Filing> filing = by_fault_name(report, faults, name)) {
        return *filing;
    }
    const bool is_number =
        !name.empty() && name.find_first_not_of("0123456789") == std::string::npos;
    std::vector<std::string_view> known;
    for (const RunFault& fault : faults.all()) {
        known.insert(known.end(), fault.is_known ? 1 : 0, fault.key);
    }
    const Result* result = nullptr;
    try {
        result = &find_case(report, is_number ? id_of_finding(report, name) : name);
    } catch (const InputError& error) {
        const bool could_be_fault =
            !known.empty() && !is_number && name.find_first_of("/*") == std::string::npos;
        throw InputError(could_be_fault ? formatted("{}, and among its faults it is an {}",
                                                    error.what(), unknown_word("name", name, known))
                                        : error.what());
    }
    for (const RunFault& fault : faults.all()) {
        if (const auto own = std::ranges::find(fault.cases, result, &FaultCase::result);
            own != fault.cases.end()) {
            return {*own, &fault};
        }
    }
    return {{result, nullptr}, nullptr};
}

} // namespace

std::vector<Filing> choose_filings(const Report& report, const RunFaults& faults,
                                   const std::vector<std::string>& names) {
    const std::size_t count = names.empty() ? faults.all().size() : names.size();
    if (count == 0 || count > kMostFilings) {
        throw InputError(count == 0 ? "the run has no failure to bundle; name a case with --case"
                                    : formatted("the run has {} distinct failures, and a bundle "
                                                "takes {}; name some with --case",
                                                count, kMostFilings));
    }
    std::vector<Filing> filings;
    for (std::size_t at = 0; at < count; ++at) {
        Filing filing =
            names.empty() ? Filing{example_among(faults.all()[at].cases, report), &faults.all()[at]}
                          : filing_named(report, faults, trimmed(names[at]));
        const Finding* const finding = finding_of(report, *filing.example.result);
        filing.number =
            finding != nullptr
                ? static_cast<std::size_t>(finding - report.hunt.value().findings.data()) + 1
                : filings.size() + 1;
        if (std::ranges::none_of(filings, [&](const Filing& other) {
                return other.example.result == filing.example.result;
            })) {
            filings.push_back(filing);
        }
    }
    return filings;
}

} // namespace culimit

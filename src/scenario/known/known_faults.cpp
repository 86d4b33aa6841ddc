#include "scenario/known/known_faults.h"

#include "model/compiler/program_text.h"
#include "model/compiler/wrong_results.h"
#include "model/result/hunt_record.h"
#include "model/result/preview.h"
#include "scenario/known/condition.h"

#include <sstream>

namespace culimit {
namespace {

// So that 13.10 comes after 13.9, and 13.3.33 is not before 13.3.
std::vector<u64> numbers_of(const std::string& version) {
    std::vector<u64> numbers;
    std::istringstream parts(version);
    for (std::string part; std::getline(parts, part, '.');) {
        numbers.push_back(std::strtoul(part.c_str(), nullptr, 10));
    }
    while (!numbers.empty() && numbers.back() == 0) {
        numbers.pop_back();
    }
    return numbers;
}

std::string version_of(const std::string& component, const Environment& environment) {
    if (component == kDriverComponent) {
        return environment.driver ? environment.driver->version : "";
    }
    const Component* const loaded =
        environment.toolkit ? find_named(environment.toolkit->components, component) : nullptr;
    return loaded != nullptr ? loaded->version : "";
}

bool covers_kernel(const KnownFault& fault, std::string_view kernels) {
    return fault.kernels.empty() ||
           std::any_of(fault.kernels.begin(), fault.kernels.end(), [&](const std::string& part) {
               return kernels.find(part) != std::string_view::npos;
           });
}

// Of a case that was right: whether it could have shown the fault.
bool meets_patterns(const KnownFault& fault, const Result& result) {
    if (fault.patterns.empty() || result.probe != kProgramProbe) {
        return true;
    }
    std::vector<compiler::Pattern> patterns;
    std::ranges::transform(fault.patterns, std::back_inserter(patterns), compiler::parse_pattern);
    const Scalar* const language = find_named(result.params, "language");
    return account_for(patterns,
                       compiler::parse_program(
                           scalar_text(parameter_named(result.params, "program")),
                           language != nullptr
                               ? parse_name<compiler::Language>("language", scalar_text(*language))
                               : compiler::Language::cpp),
                       result.seen);
}

} // namespace

bool KnownFaults::is_untested_here(const KnownFault& fault) const {
    return !fault.tested_on.empty() &&
           !contains(fault.tested_on, architecture_of(environment_.device.value()));
}

bool KnownFaults::covers_version(const KnownFault& fault) const {
    if (fault.component.empty() || is_untested_here(fault)) {
        return true;
    }
    const std::vector<u64> version = numbers_of(version_of(fault.component, environment_));
    return !version.empty() && version >= numbers_of(fault.from) &&
           (fault.before.empty() || version < numbers_of(fault.before));
}

bool KnownFaults::fits_kernel(const KnownFault& fault, const Result& failure) const {
    const std::string_view kernels = detail_text(failure, kKernelDetail);
    const bool driver_gives_names =
        !environment_.driver || numbers_of(environment_.driver->cuda_version) >= numbers_of("12.3");
    // A signature in the wrong values is as good as a name.
    return covers_kernel(fault, kernels) ||
           (kernels.empty() && (!driver_gives_names || fault.seen));
}

bool KnownFaults::covers_case(const KnownFault& fault, std::string_view probe,
                              const Named<Scalar>& params, const Plan* plan) const {
    const auto own = std::ranges::find(fault.probes, probe, &Probe::name);
    return own != fault.probes.end() &&
           (!fault.when ||
            holds(*fault.when, **own, params, environment_.device.value(), {}, plan));
}

const KnownFault* KnownFaults::hazard(const Job& coming, const Plan* plan,
                                      std::string_view kernels) const {
    for (const KnownFault& fault : faults_) {
        const bool hurts = (contains(fault.symptom.outcomes, Outcome::fault) &&
                            !(fault.caught_by_net && coming.guard == Guard::net)) ||
                           contains(fault.symptom.outcomes, Outcome::timeout);
        if (hurts && (kernels.empty() || covers_kernel(fault, kernels)) &&
            covers_case(fault, coming.probe, coming.params, plan) && covers_version(fault)) {
            return &fault;
        }
    }
    return nullptr;
}

const KnownFault* KnownFaults::match(const Result& result) const {
    const KnownFault* outside_range = nullptr;
    for (const KnownFault& fault : faults_) {
        // No shipped entry is about a fault that the scenario put there.
        if (!(fault.shipped && result.inject) &&
            contains(fault.symptom.outcomes, result.seen.outcome) &&
            ((result.seen.error.empty() && fault.caught_by_net) ||
             fault.symptom.allows_error(result.seen.error)) &&
            fits_kernel(fault, result) && covers_case(fault, result.probe, result.params) &&
            meets_patterns(fault, result) &&
            (!fault.seen || holds(*fault.seen, find_probe(result.probe), result.params,
                                  environment_.device.value(), result.seen))) {
            if (covers_version(fault)) {
                return &fault;
            }
            if (outside_range == nullptr && !version_of(fault.component, environment_).empty()) {
                outside_range = &fault;
            }
        }
    }
    return outside_range;
}

std::string KnownFaults::range_remark(const KnownFault& fault) const {
    const bool is_older =
        numbers_of(version_of(fault.component, environment_)) < numbers_of(fault.from);
    return formatted("was thought {} in {} {}", is_older ? "to begin" : "fixed", fault.component,
                     is_older ? fault.from : fault.before);
}

std::string KnownFaults::note_for(const KnownFault& fault) const {
    const std::string version = version_of(fault.component, environment_);
    const bool was_seen = std::ranges::any_of(fault.seen_in, [&](const std::string& seen) {
        // A wheel's version can end in such as "+cu130".
        return (version.substr(0, version.find('+')) + '.').starts_with(seen + '.');
    });
    if (is_untested_here(fault)) {
        return formatted("{} It had not been tested on sm_{} before.", fault.note,
                         architecture_of(environment_.device.value()));
    }
    if (!covers_version(fault)) {
        return formatted("{} It {}, so it fails.", fault.note, range_remark(fault));
    }
    std::string note = fault.note;
    if (!was_seen && !fault.seen_in.empty()) {
        note += formatted(" It had not been seen in {} {} before.", fault.component, version);
    }
    return !fault.fixed_in.empty() ? formatted("{} It is fixed in {}.", note, fault.fixed_in)
           : fault.shipped         ? note + " No version is known to fix it."
                                   : note;
}

const KnownFault& KnownFaults::entry(const std::string& name) const {
    return *std::ranges::find(faults_, name, &KnownFault::name);
}

std::string KnownFaults::bug_of(const std::string& name) const {
    const auto found = std::ranges::find(faults_, name, &KnownFault::name);
    return found != faults_.end() ? found->cause() : name;
}

std::vector<std::string> KnownFaults::patterns_of(const std::string& bug) const {
    std::vector<std::string> patterns;
    for (const KnownFault& fault : faults_) {
        if (fault.cause() == bug) {
            add_missing(patterns, fault.patterns);
        }
    }
    return patterns;
}

std::string KnownFaults::likeness_to(const std::string& name) const {
    return formatted("{}'{}', which {}", kLikeFaultLead, bug_of(name), range_remark(entry(name)));
}

void KnownFaults::explain(Result& result, bool shipped_scenario) const {
    const KnownFault* const fault = result.verdict == Verdict::fail ? match(result) : nullptr;
    if (fault == nullptr) {
        return;
    }
    if (!covers_version(*fault)) {
        result.like = fault->name;
        result.seen.reason += likeness_to(fault->name);
        return;
    }
    result.known = fault->cause();
    if (!fault->workaround.empty() && detail_text(result, kWorkaroundDetail).empty()) {
        result.seen.details.emplace_back(kWorkaroundDetail, fault->workaround);
    }
    result.seen.reason +=
        formatted("{}'{}': {}", kKnownFaultLead, fault->cause(), note_for(*fault));
    if (!covers_kernel(*fault, detail_text(result, kKernelDetail))) {
        result.seen.reason += " The kernel's name could not be read, so that was not compared.";
    }
    result.verdict = shipped_scenario || !fault->shipped ? Verdict::known : Verdict::fail;
}

bool KnownFaults::could_have_shown(const KnownFault& fault, const Result& result,
                                   const Report& report) const {
    return covers_kernel(fault, detail_text(result, kKernelDetail)) &&
           covers_case(fault, result.probe, result.params) && meets_patterns(fault, result) &&
           (!fault.shipped || report.is_shipped(result)) &&
           (!fault.seen || may_hold(*fault.seen, find_probe(result.probe), result.params,
                                    environment_.device.value(), result.seen));
}

std::vector<KnownFaultCount> KnownFaults::review(const Report& report) const {
    Named<std::vector<const KnownFault*>> bugs;
    for (const KnownFault& fault : faults_) {
        entry_named(bugs, fault.cause()).push_back(&fault);
    }
    std::vector<std::string> shown;
    shown.reserve(report.cases.size());
    for (const Result& result : report.cases) {
        const std::string name = result.known + result.like;
        shown.push_back(name.empty() ? name : bug_of(name));
    }
    std::vector<KnownFaultCount> counts;
    for (const auto& [bug, entries] : bugs) {
        KnownFaultCount count{bug, entry(bug).note, entry(bug).source};
        bool has_unexplained = false;
        for (std::size_t at = 0; at < shown.size(); ++at) {
            const Result& result = report.cases[at];
            const bool ran = result.verdict != Verdict::skip && result.verdict != Verdict::error;
            if (shown[at] == bug) {
                const KnownFault* const way = count.reproduced++ == 0 ? match(result) : nullptr;
                count.note = way != nullptr ? note_for(*way) : count.note;
                ++count.cases;
            } else if (ran && result.known.empty() &&
                       std::ranges::any_of(entries, [&](const KnownFault* fault) {
                           return could_have_shown(*fault, result, report);
                       })) {
                ++count.cases;
                has_unexplained |= result.verdict == Verdict::fail;
            }
        }
        // Beside a failure of one of its cases, it cannot be said to have gone.
        if (count.reproduced != 0 || (count.cases != 0 && !has_unexplained)) {
            counts.push_back(std::move(count));
        }
    }
    return counts;
}

} // namespace culimit

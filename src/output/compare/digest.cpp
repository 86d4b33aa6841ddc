#include "output/compare/digest.h"

#include "model/case_id.h"
#include "model/result/kernel_names.h"
#include "output/faults/run_faults.h"
#include "output/terminal/result_text.h"
#include "runner/record/saved_run.h"
#include "scenario/defaults.h"
#include "support/threads.h"

#include <unordered_map>
#include <unordered_set>

namespace culimit {
namespace {

u64 call_hash(const Result& result) {
    u64 hash = std::hash<std::string>{}(result.probe);
    // A later release gives a routine more parameters.
    for (const auto& [name, value] : without_defaults(result.probe, result.params)) {
        hash += scramble(std::hash<std::string>{}(name) + std::hash<Scalar>{}(value));
    }
    return hash;
}

TimeDigest digest_of(const Timing& timing) {
    // Where a report states no noise. The slowest launch tells nothing, since any may be held up.
    constexpr double kLeastErrorMs = 0.0012;
    const double error_ms = timing.noise
                                ? *timing.noise * timing.median_ms
                                : std::max((timing.median_ms - timing.min_ms) / 2, kLeastErrorMs);
    std::vector<std::string> reasons = timing.throttled;
    std::ranges::sort(reasons);
    return {timing.median_ms,
            error_ms,
            timing.warm,
            timing.random_factors.has_value(),
            joined(reasons, " and "),
            timing.places > 1U ? std::optional(timing.min_ms) : std::nullopt};
}

CaseDigest digest_of(const Result& result, u64 hash) {
    CaseDigest digest{result.verdict,
                      result.seen.outcome,
                      result.skip != SkipCause::not_reached,
                      result.skip == SkipCause::unsupported,
                      hash,
                      result.bytes};
    digest.weight = result.weight;
    if (result.limit) {
        digest.last_ok = result.limit->last_ok;
    }
    if (result.seen.timing) {
        digest.time = digest_of(*result.seen.timing);
    }
    return digest;
}

Named<std::string> environment_of(const RunHead& head) {
    const Environment& environment = head.environment;
    Named<std::string> parts{
        {"device", environment.device ? describe(*environment.device) : ""},
        {"driver", environment.driver ? describe(*environment.driver) : ""},
        {"compiler", environment.toolkit ? describe(*environment.toolkit) : ""}};
    for (const auto& [name, component] : environment.toolkit.value_or(ToolkitInfo{}).components) {
        if (name != "nvrtc") {
            parts.emplace_back(name, component.version);
        }
    }
    parts.insert(parts.end(), {{"OS", environment.host.os},
                               {"kernel", environment.host.kernel},
                               {"culimit", head.version},
                               {"seed", std::to_string(head.seed)}});
    parts.insert(parts.end(), environment.variables.begin(), environment.variables.end());
    return parts;
}

HuntDigest digest_of(const HuntRecord& hunt) {
    HuntDigest digest{.cases = hunt.coverage.cases};
    for (const Finding& finding : hunt.findings) {
        // A miscompile has no kernel to be told by, and was found by the case of a batch.
        digest.findings.push_back(
            finding.bytes
                ? FindingDigest{finding.title,
                                {finding.call, kind_of_failure(finding.outcome), finding.trigger},
                                {finding.result}}
            : finding.pattern.empty()
                ? FindingDigest{finding.title, finding.symptom(), families_in(finding.kernel)}
                : FindingDigest{finding.title,
                                {std::string(kProgramsProbe), finding.outcome},
                                {finding.known.empty() ? finding.pattern : finding.known}});
    }
    for (const auto& [name, routine] : hunt.coverage.routines) {
        if (routine.cases != 0) {
            digest.routines.push_back(name);
        }
    }
    for (const auto& [name, own] : hunt.coverage.by_operator) {
        if (own.cases != 0) {
            digest.routines.push_back(name);
        }
    }
    return digest;
}

std::vector<FaultDigest> faults_in(const Report& report) {
    const RunFaults faults(report);
    std::vector<FaultDigest> digests;
    for (const RunFault& fault : faults.all()) {
        // A limit that a library states is no fault.
        if (const Result& first = *fault.cases.front().result;
            first.verdict != Verdict::error && (fault.is_known || !is_clean_refusal(first.seen))) {
            FaultDigest& digest = digests.emplace_back(
                FaultDigest{fault.key, fault.is_known, faults.title_of(fault.cases.front()),
                            first.seen.outcome});
            for (const FaultCase& one : fault.cases) {
                digest.calls.push_back(call_hash(*one.result));
            }
        }
    }
    return digests;
}

RunDigest digest_of(const fs::path& file) {
    const Report report = load_report(file);
    const Environment& environment = report.head.environment;
    const DeviceFacts device = environment.device.value_or(DeviceFacts{});
    const ToolkitInfo toolkit = environment.toolkit.value_or(ToolkitInfo{});
    std::error_code ignored;
    RunDigest digest{.label = file.filename() == kReportFile && file.has_parent_path()
                                  ? file.parent_path().lexically_normal()
                                  : file,
                     .device = device.uuid.empty() ? environment.host.name : device.uuid,
                     .model = device.kind == DeviceKind::host ? environment.host.cpu : device.name,
                     .toolkit = toolkit.compiler,
                     .environment = environment_of(report.head),
                     .started = report.head.started,
                     .saved = fs::last_write_time(file, ignored),
                     .stopped = report.ending.stopped};
    if (report.hunt) {
        digest.hunt = digest_of(*report.hunt);
    }
    for (const Result& result : report.cases) {
        const u64 hash = call_hash(result);
        if (!report.hunt) {
            digest.cases.emplace(result.id, digest_of(result, hash));
        }
        if (result.verdict == Verdict::pass) {
            digest.right_calls.push_back(hash);
        }
    }
    std::ranges::sort(digest.right_calls);
    digest.faults = faults_in(report);
    return digest;
}

// A case whose id differs from a later run's only in the order of its keys takes that id.
void align_ids(std::vector<RunDigest>& runs) {
    std::unordered_set<std::string> later_ids;
    std::unordered_map<std::string, std::string> by_sorted_keys;
    for (std::size_t at = runs.size(); at-- > 0;) {
        std::map<std::string, CaseDigest>& cases = runs[at].cases;
        std::vector<std::string> new_ids;
        for (const auto& [id, digest] : cases) {
            if (!later_ids.contains(id)) {
                new_ids.push_back(id);
            }
        }
        for (const std::string& id : new_ids) {
            const std::string& first =
                by_sorted_keys.emplace(with_keys_sorted(id), id).first->second;
            if (cases.contains(first)) {
                later_ids.insert(id);
            } else {
                auto node = cases.extract(id);
                node.key() = first;
                cases.insert(std::move(node));
            }
        }
    }
}

} // namespace

std::vector<RunDigest> digest_reports(const std::vector<fs::path>& files) {
    // Each holds a whole report for a moment.
    constexpr unsigned kMostReaders = 8;
    std::vector<RunDigest> digests(files.size());
    in_threads(files.size(), kMostReaders,
               [&](std::size_t at) { digests[at] = digest_of(files[at]); });
    align_ids(digests);
    return digests;
}

void sort_by_version(std::vector<const RunDigest*>& runs) {
    std::vector<std::string_view> parts{"compiler"};
    add_missing(parts, names_of_each(all_libraries()));
    parts.emplace_back("driver");
    const auto version = [](const RunDigest* run, std::string_view part) {
        const std::string* const named = find_named(run->environment, part);
        const std::string& text = part == "compiler" || named == nullptr ? run->toolkit : *named;
        return named == nullptr
                   ? ""
                   : text.substr(std::min(text.find_first_of("0123456789"), text.size()));
    };
    // A run tells the versions of only those libraries that it loaded.
    std::erase_if(parts, [&](std::string_view part) {
        return std::ranges::any_of(
            runs, [&](const RunDigest* run) { return version(run, part).empty(); });
    });
    std::ranges::stable_sort(runs, [&](const RunDigest* left, const RunDigest* right) {
        for (const std::string_view part : parts) {
            if (version(left, part) != version(right, part)) {
                return precedes_by_version(version(left, part), version(right, part));
            }
        }
        return std::tie(left->started, left->saved) < std::tie(right->started, right->saved);
    });
}

} // namespace culimit

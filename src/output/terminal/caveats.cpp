#include "output/terminal/caveats.h"

#include "model/lt_algorithm.h"
#include "output/terminal/result_text.h"

namespace culimit {

std::string describe_results(const Report& report) {
    const Summary counts = report.summary();
    return formatted("{}{}",
                     !counts.is_mostly_skipped()          ? ""
                     : counts.skip == report.cases.size() ? "All cases were skipped: "
                                                          : "Most cases were skipped: ",
                     describe(counts));
}

std::vector<std::string> caveats_of(const Report& report) {
    std::vector<std::string> caveats;
    const auto add = [&](const std::function<bool(const Observation&)>& applies,
                         const std::function<std::string(const std::string&, const Result&)>& say) {
        u64 count = 0;
        const Result* last = nullptr;
        for (const Result& result : report.cases) {
            if (result.verdict == Verdict::pass && applies(result.seen)) {
                ++count;
                last = &result;
            }
        }
        if (last != nullptr) {
            caveats.push_back(say(counted(count, "case"), *last));
        }
    };
    add([](const Observation& seen) { return seen.outcome == Outcome::ok && seen.faults_only; },
        [](const std::string& cases, const Result& /*example*/) {
            return formatted("Checked for faults only: {} that passed, for lack of an 'expect' or "
                             "a 'check' in any buffer.",
                             cases);
        });
    add([](const Observation& seen) { return seen.outcome == Outcome::ok && seen.proves_little; },
        [](const std::string& cases, const Result& example) {
            return formatted("Proved little: {} that passed, such as {}: {}.", cases, example.id,
                             example.seen.reason);
        });
    add([](const Observation& seen) { return seen.narrow_guard_bytes.has_value(); },
        [](const std::string& cases, const Result& example) {
            return formatted("Narrow guards: {} that passed had only {} of unmapped addresses on "
                             "each side of a buffer, since wider ranges could not be reserved. A "
                             "stray access beyond that may have gone unseen.",
                             cases, human_bytes(example.seen.narrow_guard_bytes.value_or(0)));
        });
    add(
        [](const Observation& seen) {
            return seen.sanitizer && !seen.sanitizer->false_positives.empty();
        },
        [](const std::string& cases, const Result& example) {
            return formatted("Sanitizer false positives: {} that passed, such as {}: {}.", cases,
                             example.id, example.seen.reason);
        });
    add(
        [](const Observation& seen) {
            return !detail_text(seen.details, kRecordedAlgorithmDetail).empty();
        },
        [](const std::string& cases, const Result& example) {
            const std::string_view got = detail_text(example, kLoggedAlgorithmDetail);
            return formatted("Another kernel: {} that passed did not get the algorithm that the "
                             "program got, as is usual "
                             "on another GPU or version. {} got {}, and not '{}'. 'culimit record "
                             "--pin' keeps the program's.",
                             cases, example.id,
                             got.empty() ? "one that cuBLASLt did not log" : formatted("'{}'", got),
                             detail_text(example, kRecordedAlgorithmDetail));
        });
    if (report.ending.suspended_s >= 1) {
        caveats.push_back(formatted("Suspended for {}, which no time-out, load or budget counted.",
                                    human_seconds(report.ending.suspended_s)));
    }
    for (const std::string& warning : report.head.warnings) {
        caveats.push_back(formatted("Warning: {}.", warning));
    }
    return caveats;
}

} // namespace culimit

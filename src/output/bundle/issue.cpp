#include "output/bundle/issue.h"

#include "model/compiler/kernel_source.h"
#include "model/result/kernel_names.h"
#include "model/result/preview.h"
#include "output/bundle/requirements.h"
#include "output/formats/report_formats.h"
#include "output/repro/miscompile.h"
#include "output/terminal/result_text.h"
#include "scenario/defaults.h"
#include "scenario/known/known_faults.h"

namespace culimit {
namespace {

// Null unless the case is of one program of the compiler.
const compiler::Program* program_in(const IssueFacts& facts) {
    const auto tests =
        facts.plan != nullptr ? facts.plan->all<TestProgram>() : std::vector<const TestProgram*>{};
    return tests.empty() ? nullptr : &tests.front()->program;
}

void add_what_happens(Document& issue, const IssueFacts& facts) {
    const Result& result = *facts.group.example;
    const LibraryCall* const call = facts.plan != nullptr ? facts.plan->call_under_test() : nullptr;
    issue.add(Heading{"What happens"});
    Table table{{call != nullptr ? "Call" : "Case", call != nullptr ? call->symbol : result.id}};
    if (call != nullptr) {
        table.rows.push_back(
            {"Arguments", assignments(without_defaults(result.probe,
                                                       without_vars(result.probe, result.params))) +
                              ". The others are as in repro.cu."});
        const std::string_view kernels = detail_text(result, kKernelDetail);
        table.rows.push_back(
            {"Kernel", kernels.empty()
                           ? "Not known, since the call could not be captured in a graph."
                           : std::string(kernels)});
    }
    add_failure_facts(table, facts.report, facts.group, facts.verification.repeats);
    issue.add(std::move(table));
    if (const compiler::Program* const program = program_in(facts)) {
        issue.add(Verbatim{source_lines(*program)});
    }
    Result plain = result;
    // The note of a known bug stands above, and its workaround below.
    plain.seen.reason = plain.seen.reason.substr(0, plain.seen.reason.find(kKnownFaultLead));
    std::erase_if(plain.seen.details, [](const auto& detail) {
        return detail.first == kKernelDetail || detail.first == "call" ||
               detail.first == kWorkaroundDetail;
    });
    issue.add(Verbatim{evidence_lines(plain)});
}

std::string library_of(const IssueFacts& facts) {
    return facts.plan != nullptr ? std::string(facts.plan->library()) : "";
}

// Such as "cublas 13.1.0 (CUDA 13.0)".
std::string version_text(const TestedStack& stack, const std::string& library) {
    const std::string version = stack.version_of(library);
    return version.empty() || stack.name.starts_with(library + ' ') ? stack.name
           : stack.name.starts_with("CUDA ") ? formatted("{} {} ({})", library, version, stack.name)
                                             : formatted("{} {}", library, version);
}

void add_versions(Document& issue, const IssueFacts& facts) {
    issue.add(Heading{"Versions"});
    if (facts.row != nullptr && facts.stacks.size() > 1) {
        Table table{{"Version", "Result"}};
        constexpr std::array kWords{"affected", "not affected", "not tested"};
        for (std::size_t at = 0; at < facts.stacks.size(); ++at) {
            table.rows.push_back({version_text(facts.stacks[at], library_of(facts)),
                                  kWords.at(static_cast<std::size_t>(facts.row->presence[at]))});
        }
        issue.add(std::move(table));
    }
    std::vector<std::string> sentences;
    if (const KnownFault* const entry = facts.entry) {
        if (!entry->seen_in.empty() && facts.stacks.size() < 2) {
            sentences.push_back(formatted("It has been seen in {} {}.", entry->component,
                                          joined(entry->seen_in, ", ")));
        }
        if (!entry->from.empty()) {
            sentences.push_back(formatted("Versions of {} before {} are thought to be free of it.",
                                          entry->component, entry->from));
        }
        if (!entry->fixed_in.empty()) {
            sentences.push_back(formatted("It is thought to be fixed in {}.", entry->fixed_in));
        }
    }
    sentences.emplace_back(facts.stacks.size() > 1 || !sentences.empty()
                               ? "The evidence here is from this machine:"
                               : "No other version was tested than this machine's:");
    issue.add(Paragraph{joined(sentences, " ")});
    issue.add(environment_table(facts.report));
}

void add_legality(Document& issue, const IssueFacts& facts) {
    if (const compiler::Program* const program = program_in(facts)) {
        issue.add(Heading{"Why the answer is well defined"});
        issue.add(Paragraph{joined(rules_behind(*program), " ")});
    }
    const LibraryCall* const call = facts.plan != nullptr ? facts.plan->call_under_test() : nullptr;
    if (call == nullptr) {
        return;
    }
    issue.add(Heading{facts.plan->routine().is_documented ? "Why the call is legal"
                                                          : "The manual does not allow this call"});
    issue.add(Table{{"Manual", formatted("https://docs.nvidia.com/cuda/{}/",
                                         library_facts(call->library).manual)},
                    {{"Section", call->manual_section}}});
    if (facts.plan->routine().is_documented) {
        issue.add(requirements_met(*facts.plan));
    }
}

// The settings in which a right case differs from the failure, unless a size is among them.
std::optional<std::string> other_settings(const Result& right, const Named<Scalar>& failing,
                                          const Probe& routine) {
    const Named<Scalar> own = without_defaults(right.probe, right.params);
    Named<Scalar> changed;
    for (const Parameter& parameter : routine.parameters) {
        const Scalar* const was = find_named(failing, parameter.name);
        const Scalar* const is = find_named(own, parameter.name);
        if (was == is || (was != nullptr && is != nullptr && *was == *is)) {
            continue;
        }
        if (contains(std::array{ParameterRole::size, ParameterRole::stride,
                                ParameterRole::batch_stride, ParameterRole::scale},
                     parameter.role)) {
            return std::nullopt;
        }
        changed.emplace_back(
            parameter.name,
            is != nullptr ? *is : default_value(routine, parameter, right.params).value_or(""));
    }
    return changed.size() == 1 ? std::optional(assignments(changed)) : std::nullopt;
}

void add_workarounds(Document& issue, const IssueFacts& facts) {
    constexpr std::size_t kMostSettings = 8;
    const Result& failure = *facts.group.example;
    const bool is_call = facts.plan != nullptr && facts.plan->call_under_test() != nullptr;
    const std::string listed = facts.entry != nullptr ? facts.entry->workaround : "";
    if ((!is_call && program_in(facts) == nullptr && listed.empty()) ||
        failure.seen.outcome == Outcome::ok) {
        return;
    }
    const Named<Scalar> failing = without_defaults(failure.probe, failure.params);
    std::vector<std::string> settings;
    for (const Result& other : facts.report.cases) {
        if (is_call && other.probe == failure.probe && other.is_right() &&
            settings.size() < kMostSettings) {
            if (const std::optional<std::string> text =
                    other_settings(other, failing, find_probe(failure.probe))) {
                add_missing(settings, {*text});
            }
        }
    }
    std::vector<std::string> sentences;
    if (!settings.empty()) {
        sentences.push_back(formatted("At the same sizes, the call was right with {}.",
                                      joined(settings, ", and with ")));
    }
    if (const std::string_view way = detail_text(failure, kWorkaroundDetail);
        !way.empty() && way != listed) {
        sentences.push_back(formatted("This gave the right answer: {}.", way));
    } else if (!listed.empty()) {
        sentences.insert(sentences.begin(), formatted("To avoid it, {}.", listed));
    }
    std::vector<std::string> versions;
    for (std::size_t at = 0; facts.row != nullptr && at < facts.stacks.size(); ++at) {
        if (facts.row->presence[at] == Presence::absent) {
            versions.push_back(version_text(facts.stacks[at], library_of(facts)));
        }
    }
    if (!versions.empty()) {
        sentences.push_back(formatted("The bug did not show in {}.", joined(versions, " or ")));
    }
    issue.add(Heading{"Workarounds"});
    issue.add(Paragraph{
        sentences.empty() ? formatted("None was seen to work{}.", is_call ? " at these sizes" : "")
                          : joined(sentences, " ")});
}

} // namespace

Document issue_of(const IssueFacts& facts) {
    Document issue{facts.title};
    if (facts.entry != nullptr) {
        issue.add(Paragraph{facts.entry->note});
    }
    add_what_happens(issue, facts);
    if (!facts.commands.lines.empty()) {
        issue.add(Heading{"To reproduce it"});
        issue.add(facts.commands);
        issue.add(Paragraph{facts.verification.finding});
        if (!facts.verification.output.empty()) {
            issue.add(Verbatim{facts.verification.output});
        }
    }
    add_versions(issue, facts);
    add_legality(issue, facts);
    add_workarounds(issue, facts);
    if (facts.entry != nullptr && !facts.entry->source.empty()) {
        issue.add(Heading{"What is on record"});
        issue.add(Paragraph{facts.entry->source});
    }
    if (library_of(facts).empty() && facts.group.example->probe != kOperatorProbe &&
        (facts.plan == nullptr || facts.plan->call() == nullptr)) {
        issue.add(
            Paragraph{"For a bug of the driver or the GPU, please add NVIDIA's own log. Soon "
                      "after the failure, run this, and attach the "
                      "nvidia-bug-report.log.gz that it writes. That file names the machine."});
        issue.add(Verbatim{{"sudo nvidia-bug-report.sh"}});
    }
    return issue;
}

} // namespace culimit

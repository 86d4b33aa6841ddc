#include "output/bundle/bundle.h"

#include "model/case_id.h"
#include "output/bundle/choice.h"
#include "output/bundle/issue.h"
#include "output/bundle/redactor.h"
#include "output/compare/comparison.h"
#include "output/repro/routine/program.h"
#include "runner/record/report_text.h"
#include "runner/record/run_folder.h"
#include "runner/record/saved_run.h"
#include "runner/sanitizer/program.h"
#include "scenario/defaults.h"
#include "scenario/one_case/one_case.h"

namespace culimit {
namespace {

constexpr u64 kLargestAttachment = kGiB;

std::optional<std::string> read_if_there(const fs::path& file) {
    std::error_code ignored;
    return fs::is_regular_file(fs::symlink_status(file, ignored))
               ? std::optional(read_file(file, kLargestAttachment))
               : std::nullopt;
}

std::string sanitizer_text(const SanitizerReport& report) {
    std::string text;
    for (const SanitizerFinding& finding : report.findings) {
        text += formatted("{}\nThe first of {} printed.\n\n", joined(finding.record, "\n    "),
                          counted(finding.printed, "like record"));
    }
    return text + (report.errors ? formatted("{} counted {}.\n", name_of(report.tool),
                                             counted(*report.errors, "error"))
                                 : "");
}

// They would make a filing tens of megabytes large. Neighbours and cases that are asked for stay.
Report without_passes_of_hunt(Report report, const BundleOptions& options) {
    if (report.hunt) {
        std::vector<std::string> kept = options.cases;
        for (const Finding& finding : report.hunt->findings) {
            kept.push_back(finding.nearest_ok.value_or(finding.example).id);
        }
        std::erase_if(report.cases, [&](const Result& result) {
            return result.verdict == Verdict::pass && !id_matches(result.id, kept);
        });
    }
    return report;
}

// The case that was right beside a routine's failure. A search keeps none, so it is made anew.
std::optional<Result> neighbour_case(const Report& report, const Result& failure) {
    const std::optional<Neighbour> near =
        find_probe(failure.probe).is_routine() && failure.seen.outcome != Outcome::ok
            ? right_neighbour(report, failure)
            : std::nullopt;
    if (!near || near->right != nullptr) {
        return near ? std::optional(*near->right) : std::nullopt;
    }
    Result right{.id = failure.id,
                 .probe = failure.probe,
                 .params = without_defaults(failure.probe, failure.params),
                 .guard = failure.guard};
    entry_named(right.params, near->parameter) = near->right_at;
    return right;
}

class Bundler {
public:
    Bundler(const fs::path& report_file, const BundleOptions& options)
        : folder_(report_file.parent_path()), options_(options),
          report_(without_passes_of_hunt(load_report(report_file), options)),
          log_(read_if_there(folder_ / kLogFile).value_or("")),
          redactor_(options.keep_identity ? Redactor() : Redactor(report_, log_)),
          shown_(redactor_(report_)), faults_(report_) {
        if (!options.other_reports.empty()) {
            std::vector<fs::path> reports = options.other_reports;
            reports.push_back(report_file);
            digests_ = digest_reports(reports);
            std::vector<const RunDigest*> runs = pointers_to(digests_);
            sort_by_version(runs);
            history_ = fault_history(runs);
            for (TestedStack& stack : history_.stacks) {
                stack.name = redactor_(stack.name);
            }
        }
    }

    Bundle make() {
        Table index{{"Folder", "Fault"}};
        for (const Filing& filing : choose_filings(report_, faults_, options_.cases)) {
            const std::string folder = folder_of(filing);
            index.rows.push_back({folder, redactor_(faults_.title_of(filing.example))});
            add_filing(filing, folder, index.rows.back().back());
        }
        bundle_.files.insert(
            bundle_.files.begin(),
            {{"README.md", as_markdown({"Each folder is one filing, and its ISSUE.md is the text",
                                        {std::move(index)}})},
             {std::string(kReportFile), report_text(shown_)}});
        if (!log_.empty()) {
            bundle_.files.emplace_back(kLogFile, redactor_(log_));
        }
        return std::move(bundle_);
    }

private:
    const Result& shown_of(const Result& result) const {
        return shown_.cases[static_cast<std::size_t>(&result - report_.cases.data())];
    }

    std::string folder_of(const Filing& filing) const {
        const bool is_known = filing.fault != nullptr && filing.fault->is_known;
        const std::string label =
            cut_to(folder_label(is_known ? redactor_(filing.fault->key)
                                         : sweep_of(shown_of(*filing.example.result).id)),
                   60);
        std::string folder = is_known ? label : formatted("{:02}-{}", filing.number, label);
        // Several cases of one fault may be asked for.
        for (int copy = 2; find_named(bundle_.notes, folder) != nullptr; ++copy) {
            folder = formatted("{:02}-{}-{}", filing.number, label, copy);
        }
        return folder;
    }

    void add_filing(const Filing& filing, const std::string& folder, const std::string& title) {
        const Result& result = *filing.example.result;
        const auto row = std::ranges::find_if(history_.rows, [&](const FaultRow& one) {
            return filing.fault != nullptr && contains(one.keys, filing.fault->key);
        });
        std::optional<KnownFault> entry;
        if (filing.example.entry != nullptr) {
            // It may be from a list of the user's.
            entry = *filing.example.entry;
            entry->note = redactor_(entry->note);
            entry->source = redactor_(entry->source);
        }
        IssueFacts facts{
            .report = shown_,
            .title = title,
            .group = {&shown_of(result), filing.fault != nullptr ? filing.fault->count : 1},
            .entry = entry ? &*entry : nullptr,
            .row = row != history_.rows.end() ? &*row : nullptr,
            .stacks = history_.stacks,
            .tried = {"The journal does not say what it was."}};
        const std::size_t issue_at = bundle_.files.size();
        bundle_.files.emplace_back(folder + "/ISSUE.md", "");
        std::optional<Plan> plan;
        if (!result.probe.empty()) {
            facts.plan = &plan.emplace(OneCase(result, report_.head).plan());
            add_case_files(result, folder, facts);
        }
        bundle_.files[issue_at].second = as_markdown(issue_of(facts));
        bundle_.notes.emplace_back(folder, facts.tried.finding);
    }

    void add_case_files(const Result& result, const std::string& folder, IssueFacts& facts) {
        const Result& shown = shown_of(result);
        const bool hurts = result.seen.outcome == Outcome::fault ||
                           (result.seen.outcome == Outcome::timeout && !result.inject);
        const OneCase one(result, report_.head);
        const std::optional<Result> right = neighbour_case(report_, result);
        const std::optional<OneCase> neighbour =
            right ? std::optional(OneCase(*right, report_.head)) : std::nullopt;
        const ScenarioSource scenario = one.scenario(shown.id, neighbour ? &*neighbour : nullptr);
        bundle_.files.emplace_back(folder + "/scenario.json", redactor_.paths_in(scenario.text));
        for (const SourceFile& file : scenario.files) {
            bundle_.files.emplace_back(formatted("{}/{}", folder, file.path),
                                       redactor_.in_source(file.text));
        }
        const std::optional<SanitizerReport>& sanitizer = shown.seen.sanitizer;
        const bool on_host = report_.head.environment.device &&
                             report_.head.environment.device->kind == DeviceKind::host;
        facts.commands.lines = {
            formatted("culimit run scenario.json{}{}{}", on_host ? " --device host" : "",
                      hurts ? " --allow-faults" : "",
                      sanitizer ? formatted(" --sanitize={}", name_of(sanitizer->tool)) : "")};
        if (sanitizer && !sanitizer->findings.empty()) {
            bundle_.files.emplace_back(folder + "/sanitizer.txt", sanitizer_text(*sanitizer));
        }
        if (!shown.seen.backtrace.empty()) {
            bundle_.files.emplace_back(folder + "/backtrace.txt",
                                       joined(shown.seen.backtrace, "\n") + '\n');
        }
        if (result.inject) {
            facts.tried = {"The fault is an injected one, so it has the scenario alone."};
            return;
        }
        Plan plan = *facts.plan;
        std::vector<std::string> run{"./repro"};
        if (sanitizer && sanitizer->alone) {
            strip_for_sanitizer(plan);
            run = sanitizer_options(sanitizer->tool);
            run.emplace(run.begin(), kSanitizer);
            run.insert(run.end(), {"--error-exitcode", "1", "./repro"});
        }
        const Probe& probe = find_probe(result.probe);
        const Reproducer reproducer =
            probe.is_routine()
                ? print_routine_reproducer(
                      {probe,
                       {one.params(), std::move(plan)},
                       neighbour ? std::optional(RoutineCase{neighbour->params(),
                                                             neighbour->plan_on_data_of(one)})
                                 : std::nullopt,
                       result.seen,
                       facts.title,
                       architecture()})
                : transcript_of(result, plan, folder);
        bundle_.files.emplace_back(folder + "/repro.cu",
                                   result.probe == kKernelProbe
                                       ? redactor_.in_source(reproducer.source)
                                       : reproducer.source);
        facts.commands.lines.insert(facts.commands.lines.begin(),
                                    formatted("nvcc {} && {}",
                                              shell_command(reproducer.nvcc_arguments),
                                              shell_command(run)));
        facts.tried = {"The standalone repro.cu is untried: it has not been built or run."};
        if (options_.verify) {
            const bool may_run =
                !hurts || (options_.allow_faults && result.seen.outcome == Outcome::fault);
            facts.tried = try_out({reproducer, run, report_.head.environment, options_.toolkit,
                                   result.seen.outcome == Outcome::ok, may_run});
            std::ranges::transform(facts.tried.output, facts.tried.output.begin(),
                                   [&](const std::string& line) { return redactor_(line); });
            bundle_.verified = bundle_.verified && facts.tried.agrees;
        }
    }

    int architecture() const {
        return architecture_of(report_.head.environment.device.value_or(DeviceFacts{}));
    }

    // It also attaches the code that ran.
    Reproducer transcript_of(const Result& result, const Plan& plan, const std::string& folder) {
        if (plan.call) {
            add_code(code_stem(sweep_of(result.id), plan.call->entry), folder + "/kernel");
        } else if (plan.library() == "nvrtc") {
            add_code(code_stem(result.id), folder + "/trial");
        } else {
            add_code(kBuiltInCode, formatted("{}/{}", folder, kBuiltInCode));
        }
        const std::optional<DeviceFacts>& device = report_.head.environment.device;
        return print_reproducer({plan, shown_of(result).id, architecture(), result.seen.first_bad,
                                 result.seen.sanitizer.has_value(),
                                 !device || device->virtual_memory});
    }

    void add_code(std::string_view stem, const std::string& name) {
        for (const std::string_view kind : {"ptx", "cubin", "fatbin"}) {
            const std::optional<std::string> code =
                read_if_there(folder_ / kCodeFolder / formatted("{}.{}", stem, kind));
            if (!code) {
                continue;
            }
            const std::string shown = kind == "ptx" ? redactor_.paths_in(*code) : *code;
            bundle_.files.emplace_back(formatted("{}.{}", name, kind), shown);
            if (shown != *code) {
                // Its line information has a home path, and so has the cubin's, which cannot be
                // edited.
                return;
            }
        }
    }

    fs::path folder_;
    const BundleOptions& options_;
    Report report_;
    std::string log_;
    Redactor redactor_;
    // The report as the bundle has it.
    Report shown_;
    RunFaults faults_;
    // Of this run and the others. Without others, both are empty.
    std::vector<RunDigest> digests_;
    FaultHistory history_;
    Bundle bundle_;
};

} // namespace

Bundle make_bundle(const fs::path& report_file, const BundleOptions& options) {
    return Bundler(report_file, options).make();
}

} // namespace culimit

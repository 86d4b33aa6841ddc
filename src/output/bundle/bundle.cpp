#include "output/bundle/bundle.h"

#include "model/case_id.h"
#include "output/bundle/redactor.h"
#include "output/bundle/try_out.h"
#include "output/formats/report_formats.h"
#include "output/terminal/result_text.h"
#include "runner/record/report_text.h"
#include "runner/record/run_folder.h"
#include "runner/record/saved_run.h"
#include "runner/sanitizer/program.h"
#include "scenario/one_case/one_case.h"

namespace culimit {
namespace {

constexpr std::size_t kMostCases = 100;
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

class Bundler {
public:
    Bundler(const fs::path& report_file, const BundleOptions& options)
        : folder_(report_file.parent_path()), options_(options),
          report_(without_passes_of_hunt(load_report(report_file), options)),
          log_(read_if_there(folder_ / kLogFile).value_or("")),
          redactor_(options.keep_identity ? Redactor() : Redactor(report_, log_)),
          shown_(redactor_(report_)) {}

    Bundle make() {
        const std::vector<FailureGroup> groups = chosen_cases();
        const Result& first = shown_of(*groups.front().example);
        const Finding* const finding = finding_of(shown_, first);
        issue_.title =
            groups.size() == 1 && finding != nullptr ? finding->title
            : groups.size() == 1
                ? formatted("{} in {}", name_of(first.seen.outcome), first.id)
                : formatted(
                      "{} found by culimit",
                      counted(groups.size(), options_.cases.empty() ? "distinct failure" : "case"));
        issue_.add(environment_table(shown_.head));
        issue_.add(
            Paragraph{"For a fault of the driver or the GPU, please add NVIDIA's own log. Soon "
                      "after the fault, run this, and attach the "
                      "nvidia-bug-report.log.gz that it writes. That file names the machine."});
        issue_.add(Verbatim{{"sudo nvidia-bug-report.sh"}});
        for (const FailureGroup& group : groups) {
            add_case(group);
        }
        bundle_.files.insert(
            bundle_.files.begin(),
            {{"ISSUE.md", as_markdown(issue_)}, {std::string(kReportFile), report_text(shown_)}});
        if (!log_.empty()) {
            bundle_.files.emplace_back(kLogFile, redactor_(log_));
        }
        return std::move(bundle_);
    }

private:
    const Result& shown_of(const Result& result) const {
        return shown_.cases[static_cast<std::size_t>(&result - report_.cases.data())];
    }

    std::vector<FailureGroup> chosen_cases() const {
        std::vector<FailureGroup> groups =
            options_.cases.empty() ? failure_groups(report_) : std::vector<FailureGroup>{};
        for (const std::string& id : options_.cases) {
            groups.push_back({&find_case(report_, id), 1});
        }
        if (groups.empty() || groups.size() > kMostCases) {
            throw InputError(groups.empty()
                                 ? "the run has no failure to bundle; name a case with --case"
                                 : formatted("the run has {} distinct failures, and a bundle takes "
                                             "{}; name some with --case",
                                             groups.size(), kMostCases));
        }
        return groups;
    }

    void add_case(const FailureGroup& group) {
        const Result& result = *group.example;
        const Result& shown = shown_of(result);
        const std::string folder = formatted("{:02}-{}", bundle_.notes.size() + 1,
                                             cut_to(folder_label(sweep_of(shown.id)), 60));
        add_failure(issue_, shown_, {&shown, group.cases});
        if (result.probe.empty()) {
            bundle_.notes.emplace_back(folder, "The journal does not say what it was.");
            return;
        }
        const bool hurts = result.seen.outcome == Outcome::fault ||
                           (result.seen.outcome == Outcome::timeout && !result.inject);
        const OneCase one(result, report_.head);
        const ScenarioSource scenario = one.scenario(shown.id);
        bundle_.files.emplace_back(folder + "/scenario.json", redactor_.paths_in(scenario.text));
        for (const SourceFile& file : scenario.files) {
            bundle_.files.emplace_back(formatted("{}/{}", folder, file.path),
                                       redactor_.in_source(file.text));
        }
        const std::optional<SanitizerReport>& sanitizer = shown.seen.sanitizer;
        const bool on_host = report_.head.environment.device &&
                             report_.head.environment.device->kind == DeviceKind::host;
        Verbatim commands{
            {"cd " + folder,
             formatted("culimit run scenario.json{}{}{}", on_host ? " --device host" : "",
                       hurts ? " --allow-faults" : "",
                       sanitizer ? formatted(" --sanitize={}", name_of(sanitizer->tool)) : "")}};
        if (sanitizer && !sanitizer->findings.empty()) {
            bundle_.files.emplace_back(folder + "/sanitizer.txt", sanitizer_text(*sanitizer));
        }
        if (!shown.seen.backtrace.empty()) {
            bundle_.files.emplace_back(folder + "/backtrace.txt",
                                       joined(shown.seen.backtrace, "\n") + '\n');
        }
        TryOut tried{"The fault is an injected one, so it has the scenario alone."};
        if (!result.inject) {
            tried = add_reproducer(result, one.plan(), folder, commands, hurts);
        }
        issue_.add(Paragraph{"To reproduce it:"});
        issue_.add(std::move(commands));
        issue_.add(Paragraph{tried.finding});
        if (!tried.output.empty()) {
            std::transform(tried.output.begin(), tried.output.end(), tried.output.begin(),
                           [&](const std::string& line) { return redactor_(line); });
            issue_.add(Verbatim{tried.output});
        }
        bundle_.notes.emplace_back(folder, tried.finding);
    }

    TryOut add_reproducer(const Result& result, Plan plan, const std::string& folder,
                          Verbatim& commands, bool hurts) {
        const Environment& environment = report_.head.environment;
        std::vector<std::string> run{"./repro"};
        if (const std::optional<SanitizerReport>& sanitizer = result.seen.sanitizer;
            sanitizer && sanitizer->alone) {
            strip_for_sanitizer(plan);
            run = sanitizer_options(sanitizer->tool);
            run.emplace(run.begin(), kSanitizer);
            run.insert(run.end(), {"--error-exitcode", "1", "./repro"});
        }
        const Reproducer reproducer = print_reproducer(
            {plan, shown_of(result).id, architecture_of(environment.device.value_or(DeviceFacts{})),
             result.seen.first_bad, result.seen.sanitizer.has_value(),
             !environment.device || environment.device->virtual_memory});
        bundle_.files.emplace_back(folder + "/repro.cu",
                                   plan.call ? redactor_.in_source(reproducer.source)
                                             : reproducer.source);
        if (plan.call) {
            add_code(code_stem(sweep_of(result.id), plan.call->entry), folder + "/kernel");
        } else if (plan.library() == "nvrtc") {
            add_code(code_stem(result.id), folder + "/trial");
        } else {
            add_code(kBuiltInCode, formatted("{}/{}", folder, kBuiltInCode));
        }
        commands.lines.insert(commands.lines.begin() + 1,
                              formatted("nvcc {} && {}", shell_command(reproducer.nvcc_arguments),
                                        shell_command(run)));
        if (!options_.verify) {
            return {"The standalone repro.cu is untried: it has not been built or run."};
        }
        const bool may_run =
            !hurts || (options_.allow_faults && result.seen.outcome == Outcome::fault);
        TryOut tried =
            try_out(reproducer, run, environment, result.seen.outcome == Outcome::ok, may_run);
        bundle_.verified = bundle_.verified && tried.agrees;
        return tried;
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
    Document issue_;
    Bundle bundle_;
};

} // namespace

Bundle make_bundle(const fs::path& report_file, const BundleOptions& options) {
    return Bundler(report_file, options).make();
}

} // namespace culimit

#include "output/bundle/bundle.h"

#include "model/case_id.h"
#include "model/health/health.h"
#include "output/bundle/card_return.h"
#include "output/bundle/case_files.h"
#include "output/bundle/choice.h"
#include "output/bundle/issue.h"
#include "output/bundle/private_parts.h"
#include "output/compare/comparison.h"
#include "runner/record/report_text.h"
#include "runner/record/run_folder.h"
#include "runner/record/saved_run.h"

namespace culimit {
namespace {

// They would make a filing tens of megabytes large. Neighbours and cases that are asked for stay.
Report without_passes_of_hunt(Report report, const BundleOptions& options) {
    if (report.hunt) {
        std::vector<std::string> kept = options.cases;
        for (const Finding& finding : report.hunt->findings) {
            kept.push_back(finding.nearest_ok.value_or(finding.example).id);
            kept.push_back(finding.dense_case.value_or(finding.example).id);
        }
        std::erase_if(report.cases, [&](const Result& result) {
            return result.verdict == Verdict::pass && !id_matches(result.id, kept);
        });
    }
    return report;
}

struct FilingFolder {
    Filing filing;
    std::string name;
    std::string title;
    // A journal may not say what a case was.
    std::optional<CaseFiles> files;
    Verification verification;

    std::string remark() const {
        return files && !files->gap.empty() ? formatted("{} {}", verification.finding, files->gap)
                                            : verification.finding;
    }
};

class Bundler {
public:
    Bundler(const fs::path& report_file, const BundleOptions& options)
        : options_(options),
          run_(report_file.parent_path(), without_passes_of_hunt(load_report(report_file), options),
               options.keep_identity),
          faults_(run_.report) {
        if (!options.other_reports.empty()) {
            std::vector<fs::path> reports = options.other_reports;
            reports.push_back(report_file);
            digests_ = digest_reports(reports);
            std::vector<const RunDigest*> runs = pointers_to(digests_);
            sort_by_version(runs);
            history_ = fault_history(runs);
            for (TestedStack& stack : history_.stacks) {
                stack.name = run_.redactor(stack.name);
            }
        }
    }

    Bundle make() {
        const bool returns_card = is_card_to_return();
        if (!returns_card || !faults_.all().empty()) {
            for (const Filing& filing : choose_filings(run_.report, faults_, options_.cases)) {
                add_folder(filing);
            }
        }
        Bundle bundle{.verified = !options_.verify || verify()};
        Table index{{"Folder", "Bug"}};
        for (const FilingFolder& folder : folders_) {
            index.rows.push_back({folder.name, folder.title});
            bundle.notes.emplace_back(folder.name, folder.remark());
            bundle.files.emplace_back(folder.name + "/ISSUE.md", issue_text(folder));
            for (const auto& [path, content] :
                 folder.files ? folder.files->files : Named<std::string>{}) {
                bundle.files.emplace_back(formatted("{}/{}", folder.name, path), content);
            }
        }
        if (returns_card) {
            index.rows.insert(index.rows.begin(),
                              {std::string(kReturnFile),
                               "The card itself. This file holds its serial number and UUID."});
            bundle.files.emplace_back(kReturnFile, return_text());
            bundle.returns_card = true;
        }
        std::set<std::string_view> sweeps;
        for (const FilingFolder& folder : folders_) {
            sweeps.insert(sweep_of(folder.filing.example.result->id));
        }
        Report filed = run_.report;
        const bool had_other_code = remove_other_code(filed, sweeps);
        bundle.files.insert(
            bundle.files.begin(),
            {{"README.md", as_markdown({"Each folder is one bug report, with its text in ISSUE.md",
                                        {std::move(index)}})},
             {std::string(kReportFile), report_text(run_.shown_form_of(std::move(filed)))}});
        // The log has whatever any case printed.
        if (!run_.log.empty() && !had_other_code) {
            bundle.files.emplace_back(kLogFile, run_.redactor(run_.log));
        }
        return bundle;
    }

private:
    // One that is only to be watched is left out of a bundle of bugs.
    bool is_card_to_return() const {
        const Health health = assess(run_.report).health;
        return options_.cases.empty() && Card(run_.report).was_reached() &&
               (health == Health::bad || (health == Health::watch && faults_.all().empty()));
    }

    std::string return_text() const {
        std::vector<FiledTest> tests;
        for (const FilingFolder& folder : folders_) {
            if (const Result& result = *folder.filing.example.result;
                folder.files && (is_load(result) || tests_the_card(result)) && !result.inject) {
                tests.push_back({run_.shown_of(result), folder.name, folder.files->commands});
            }
        }
        return as_markdown(card_return(run_.report, run_.shown, tests));
    }

    std::string folder_of(const Filing& filing) const {
        // A user's name for a fault may have no letter that a folder can keep.
        const std::string name = filing.fault != nullptr && filing.fault->is_known
                                     ? folder_label(run_.redactor(filing.fault->key))
                                     : "";
        const std::string label = cut_to(
            name.empty() ? folder_label(sweep_of(run_.shown_of(*filing.example.result).id)) : name,
            60);
        std::string folder = name.empty() ? formatted("{:02}-{}", filing.number, label) : label;
        // Several cases of one fault may be asked for.
        for (int copy = 2; contains(names_of_each(folders_), folder); ++copy) {
            folder = formatted("{:02}-{}-{}", filing.number, label, copy);
        }
        return folder;
    }

    void add_folder(const Filing& filing) {
        const Result& result = *filing.example.result;
        FilingFolder folder{filing, folder_of(filing),
                            run_.redactor(faults_.title_of(filing.example))};
        if (!result.probe.empty()) {
            folder.files = case_files(run_, result, folder.title);
        }
        folder.verification.finding =
            !folder.files ? "The journal does not say what it was."
            : !folder.files->reproducer
                ? (result.inject ? "The fault was injected, so there is only a scenario."
                                 : "This case cannot be written as a standalone script, so there "
                                   "is only a scenario.")
                : formatted("The standalone {} is untried: it has not been built or run.",
                            folder.files->reproducer->reproducer.file);
        folders_.push_back(std::move(folder));
    }

    // Whether every reproducer ended as its case did.
    bool verify() {
        std::vector<VerifyRequest> requests;
        std::vector<Verification*> places;
        for (FilingFolder& folder : folders_) {
            if (folder.files && folder.files->reproducer) {
                requests.push_back(*folder.files->reproducer);
                requests.back().repeats = !folder.filing.example.result->runs;
                places.push_back(&folder.verification);
            }
        }
        const std::vector<Verification> results = verify_reproducers(
            requests, {run_.report.head.environment, options_.toolkit, options_.allow_faults});
        for (std::size_t at = 0; at < results.size(); ++at) {
            *places[at] = results[at];
            std::ranges::transform(results[at].output, places[at]->output.begin(),
                                   [&](const std::string& line) { return run_.redactor(line); });
        }
        return std::ranges::all_of(results, &Verification::agrees);
    }

    std::string issue_text(const FilingFolder& folder) const {
        const FaultCase& example = folder.filing.example;
        const RunFault* const fault = folder.filing.fault;
        const auto row = std::ranges::find_if(history_.rows, [&](const FaultRow& one) {
            return fault != nullptr && contains(one.keys, fault->key);
        });
        std::optional<KnownFault> entry;
        if (example.entry != nullptr) {
            // It may be from a list of the user's.
            entry = *example.entry;
            for (std::string* const text : {&entry->note, &entry->source, &entry->workaround}) {
                *text = run_.redactor(*text);
            }
        }
        Verification verification = folder.verification;
        verification.finding = folder.remark();
        return as_markdown(issue_of(
            {.report = run_.shown,
             .title = folder.title,
             .group = {&run_.shown_of(*example.result), fault != nullptr ? fault->count : 1},
             .entry = entry ? &*entry : nullptr,
             .plan = folder.files ? &folder.files->plan : nullptr,
             .row = row != history_.rows.end() ? &*row : nullptr,
             .stacks = history_.stacks,
             .commands = {folder.files ? folder.files->commands : std::vector<std::string>{}},
             .verification = verification}));
    }

    const BundleOptions& options_;
    BundledRun run_;
    RunFaults faults_;
    // Of this run and the others. Without others, both are empty.
    std::vector<RunDigest> digests_;
    FaultHistory history_;
    std::vector<FilingFolder> folders_;
};

} // namespace

Bundle make_bundle(const fs::path& report_file, const BundleOptions& options) {
    return Bundler(report_file, options).make();
}

} // namespace culimit

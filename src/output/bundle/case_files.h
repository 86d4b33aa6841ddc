// The files that reproduce one case of a run.
#pragma once

#include "model/result/report.h"
#include "output/bundle/redactor.h"
#include "output/bundle/verification.h"
#include "support/files.h"

namespace culimit {

// A run as a bundle reads it.
struct BundledRun {
    BundledRun(fs::path its_folder, Report its_report, bool keep_identity);

    Report shown_form_of(Report whole) const;

    const Result& shown_of(const Result& result) const {
        return shown.cases[static_cast<std::size_t>(&result - report.cases.data())];
    }

    fs::path folder;
    Report report;
    std::string log;
    Redactor redactor;
    // The report as the bundle has it.
    Report shown;
};

struct CaseFiles {
    // By their paths in the filing's folder.
    Named<std::string> files;
    // They run the reproducer and the scenario.
    std::vector<std::string> commands;
    Plan plan;
    // Says which files they need and the bundle lacks.
    std::string gap;
    // A case with an injected fault has none, nor have some in Python.
    std::optional<VerifyRequest> reproducer;
};

// The result is one of the run's own, and names its probe.
CaseFiles case_files(const BundledRun& run, const Result& result, const std::string& title);

} // namespace culimit

#include "output/bundle/case_files.h"

#include "model/result/failure_groups.h"
#include "output/bundle/private_parts.h"
#include "output/bundle/python_modules.h"
#include "output/repro/miscompile.h"
#include "output/repro/python_program.h"
#include "output/repro/routine/program.h"
#include "runner/record/run_folder.h"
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

// The case that was right beside a routine's failure. A search keeps none, so it is made anew.
std::optional<Result> neighbour_case(const Report& report, const Result& failure) {
    const std::optional<Neighbour> near = (find_probe(failure.probe).is_routine() ||
                                           (failure.probe == kOperatorProbe && !failure.limit)) &&
                                                  failure.seen.outcome != Outcome::ok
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

class CaseWriter {
public:
    CaseWriter(const BundledRun& run, const Result& result)
        : run_(run), result_(result), shown_(run.shown_of(result)),
          modules_(python_modules_of(result, run.report, run.folder)),
          one_(result, run.report.head, modules_.main_path),
          right_(neighbour_case(run.report, result)) {
        if (right_) {
            neighbour_.emplace(*right_, run.report.head);
        }
    }

    CaseFiles write(const std::string& title) {
        made_.plan = one_.plan();
        add_scenario();
        const std::optional<SanitizerReport>& sanitizer = shown_.seen.sanitizer;
        if (sanitizer && !sanitizer->findings.empty()) {
            made_.files.emplace_back("sanitizer.txt", sanitizer_text(*sanitizer));
        }
        if (!shown_.seen.backtrace.empty()) {
            made_.files.emplace_back("backtrace.txt", joined(shown_.seen.backtrace, "\n") + '\n');
        }
        if (result_.probe == kOperatorProbe) {
            add_operator_script(title);
        } else if (!result_.inject && made_.plan.all<SearchPrograms>().empty() &&
                   result_.probe != kCollectiveProbe) {
            // A batch of programs has none, but each program that it shrank can have one.
            made_.plan.call() != nullptr&& made_.plan.call()->kind == CodeKind::python
                ? add_script()
                : add_reproducer(title);
        }
        return std::move(made_);
    }

private:
    const std::optional<DeviceFacts>& device() const { return run_.report.head.environment.device; }
    int architecture() const { return architecture_of(device().value_or(DeviceFacts{})); }

    void add_scenario() {
        const ScenarioSource scenario =
            one_.scenario(shown_.id, neighbour_ ? &*neighbour_ : nullptr);
        made_.files.emplace_back("scenario.json", run_.redactor.paths_in(scenario.text));
        for (const SourceFile& file : scenario.files) {
            made_.files.emplace_back(file.path, made_.plan.code().call.is_compiled()
                                                    ? run_.redactor.in_source(file.text)
                                                    : run_.redactor.paths_in(file.text));
        }
        for (const SourceFile& module : modules_.files) {
            made_.files.emplace_back(
                std::string(kSourceFolder) + module.path,
                module.path.ends_with(".py") ? run_.redactor.paths_in(module.text) : module.text);
        }
        made_.gap = modules_.gap;
        if (const UserCall* const call = made_.plan.call(); call != nullptr && call->is_binary()) {
            const std::string kept =
                formatted("{}.{}", code_stem(sweep_of(result_.id), call->entry),
                          call->is_kernel() ? "cubin" : "so");
            if (const std::optional<std::string> binary =
                    read_if_there(run_.folder / kCodeFolder / kept)) {
                made_.files.emplace_back(bundled_path(*call), *binary);
            }
        }
        if (const UserCall* const call = made_.plan.call();
            call != nullptr && call->is_own_reference()) {
            const std::string kept =
                formatted("{}.{}", code_stem(sweep_of(result_.id), call->entry), kUnoptimizedFile);
            if (const std::optional<std::string> code =
                    read_if_there(run_.folder / kCodeFolder / kept)) {
                made_.files.emplace_back(kUnoptimizedFile, *code);
            }
        }
        const Outcome outcome = result_.seen.outcome;
        const std::optional<SanitizerReport>& sanitizer = shown_.seen.sanitizer;
        made_.commands = {
            formatted("culimit run scenario.json{}{}{}",
                      device() && device()->kind == DeviceKind::host ? " --device host" : "",
                      outcome == Outcome::fault || (outcome == Outcome::timeout && !result_.inject)
                          ? " --allow-faults"
                          : "",
                      sanitizer ? formatted(" --sanitize={}", name_of(sanitizer->tool)) : "")};
    }

    void add_reproducer(const std::string& title) {
        Plan plan = made_.plan;
        std::vector<std::string> command{"./repro"};
        if (const std::optional<SanitizerReport>& sanitizer = result_.seen.sanitizer;
            sanitizer && sanitizer->alone) {
            strip_for_sanitizer(plan);
            command = sanitizer_options(sanitizer->tool);
            command.emplace(command.begin(), kSanitizer);
            command.insert(command.end(), {"--error-exitcode", "1", "./repro"});
        }
        const std::vector<const TestProgram*> tests = plan.all<TestProgram>();
        Reproducer reproducer =
            !tests.empty() ? print_miscompile_reproducer(tests.front()->program, result_.seen,
                                                         title, architecture())
            : find_probe(result_.probe).is_routine() ? short_program(std::move(plan), title)
                                                     : transcript(plan);
        attach_users_files(reproducer);
        made_.files.emplace_back("repro.cu", made_.plan.call() != nullptr
                                                 ? run_.redactor.in_source(reproducer.source)
                                                 : reproducer.source);
        made_.commands.insert(made_.commands.begin(),
                              formatted("{} {} && {}", reproducer.compiler,
                                        shell_command(reproducer.nvcc_arguments),
                                        shell_command(command)));
        made_.reproducer = {reproducer, command, result_.seen.outcome};
    }

    // Those that the reproducer loads, and does not hold.
    void attach_users_files(Reproducer& reproducer) const {
        const UserCall* const call = made_.plan.call();
        for (const auto& [path, code] : made_.files) {
            if (path == kUnoptimizedFile ||
                (call != nullptr && !call->is_compiled() && path.starts_with(kSourceFolder))) {
                reproducer.headers.push_back({path, code});
            }
        }
    }

    void add_script() {
        if (std::optional<Reproducer> script = print_python_reproducer(request_for(made_.plan))) {
            attach_users_files(*script);
            add_script(*script);
        }
    }

    void add_script(const Reproducer& script) {
        made_.files.emplace_back(script.file, script.source);
        made_.commands.insert(made_.commands.begin(), "python3 " + script.file);
        made_.reproducer = {
            script, {run_.report.head.options.interpreter(), script.file}, result_.seen.outcome};
    }

    // The worker wrote it, since only that knows the operator's declaration.
    void add_operator_script(const std::string& title) {
        const auto kept = [&](std::string_view ending) {
            return read_if_there(run_.folder / kCodeFolder /
                                 formatted("{}.{}", code_stem(result_.id), ending));
        };
        if (const std::optional<std::string> source = kept(kOperatorsEnding)) {
            made_.files.emplace_back(kBundledOperators, run_.redactor.paths_in(*source));
        }
        if (const std::optional<std::string> script = kept(kScriptEnding)) {
            add_script({.source = formatted("# {}\n{}", as_comment(title),
                                            run_.redactor.paths_in(*script)),
                        .compiler = "",
                        .file = "repro.py"});
            // Python exits 1 for an exception too, and that must not count as wrong values.
            if (std::vector<std::string>& command = made_.reproducer.value().command;
                result_.seen.outcome == Outcome::wrong_result) {
                command.insert(
                    command.begin() + 1,
                    {"-c", "import os, runpy, sys; sys.excepthook = lambda *e: "
                           "(sys.__excepthook__(*e), os._exit(2)); runpy.run_path(sys.argv[1])"});
            }
        }
    }

    Reproducer short_program(Plan plan, const std::string& title) const {
        std::optional<RoutineCase> neighbour;
        if (neighbour_) {
            neighbour = {neighbour_->params(), neighbour_->plan_on_data_of(one_)};
        }
        return print_routine_reproducer({find_probe(result_.probe),
                                         {one_.params(), std::move(plan)},
                                         std::move(neighbour),
                                         result_.seen,
                                         title,
                                         architecture()});
    }

    // It also attaches the code that ran.
    Reproducer transcript(const Plan& plan) {
        if (plan.call() != nullptr) {
            if (plan.call()->kind == CodeKind::kernel_source) {
                add_code(code_stem(sweep_of(result_.id), plan.call()->entry), "kernel");
            }
        } else if (plan.library() == "nvrtc") {
            add_code(code_stem(result_.id), "trial");
        } else {
            add_code(kBuiltInCode, kBuiltInCode);
        }
        return print_reproducer(request_for(plan));
    }

    ReproRequest request_for(const Plan& plan) const {
        return {plan,
                shown_.id,
                architecture(),
                result_.seen.first_bad,
                result_.seen.sanitizer.has_value(),
                !device() || device()->virtual_memory,
                device() && device()->kind == DeviceKind::host && plan.call() != nullptr &&
                    !plan.call()->is_kernel(),
                result_.seen.details};
    }

    void add_code(std::string_view stem, std::string_view name) {
        for (const std::string_view kind : {"ptx", "cubin", "fatbin"}) {
            const std::optional<std::string> code =
                read_if_there(run_.folder / kCodeFolder / formatted("{}.{}", stem, kind));
            if (!code) {
                continue;
            }
            const std::string shown = kind == "ptx" ? run_.redactor.paths_in(*code) : *code;
            made_.files.emplace_back(formatted("{}.{}", name, kind), shown);
            if (shown != *code) {
                // Its line information has a home path, and so has the cubin's, which cannot be
                // edited.
                return;
            }
        }
    }

    const BundledRun& run_;
    const Result& result_;
    const Result& shown_;
    PythonModules modules_;
    OneCase one_;
    std::optional<Result> right_;
    std::optional<OneCase> neighbour_;
    CaseFiles made_;
};

} // namespace

BundledRun::BundledRun(fs::path its_folder, Report its_report, bool keep_identity)
    : folder(std::move(its_folder)), report(std::move(its_report)),
      log(read_if_there(folder / kLogFile).value_or("")), redactor(report, log, keep_identity),
      shown(shown_form_of(report)) {}

Report BundledRun::shown_form_of(Report whole) const {
    withhold_unknown_variables(whole.head.environment);
    return redactor(std::move(whole));
}

CaseFiles case_files(const BundledRun& run, const Result& result, const std::string& title) {
    return CaseWriter(run, result).write(title);
}

} // namespace culimit

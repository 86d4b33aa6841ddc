#include "cli/run_launch.h"

#include "cli/case_choice.h"
#include "cli/operator_files.h"
#include "output/formats/report_formats.h"
#include "output/terminal/hunt_display.h"
#include "output/terminal/run_display.h"
#include "runner/collective/collectives.h"
#include "runner/hunt/hunt.h"
#include "runner/hunt/operators/operator_search.h"
#include "runner/hunt/targets.h"
#include "runner/hunt/workload/workload_target.h"
#include "runner/record/head_differences.h"
#include "runner/record/host_description.h"
#include "runner/record/loaded_files.h"
#include "runner/record/report_text.h"
#include "runner/record/run_folder.h"
#include "runner/record/saved_run.h"
#include "support/clock.h"
#include "support/log.h"

namespace culimit {
namespace {

class RunLaunch {
public:
    RunLaunch(RunRequest request, Budget& budget, Meeting* meeting)
        : request_(std::move(request)), budget_(budget), meeting_(meeting), report_{request_.head},
          supervisor_(setup_for(request_), [this] { while_waiting(); }) {}

    FinishedRun perform() {
        const double start_s = running_seconds();
        const double suspended_before_s = suspended_seconds();
        report_.ending = open_stack();
        report_.ending.wall_s = running_seconds() - start_s;
        report_.ending.suspended_s = suspended_seconds() - suspended_before_s;
        if (!report_.ending.stopped.empty()) {
            give_up();
        } else {
            if (request_.journal) {
                take_earlier_head();
            }
            run_cases();
        }
        return {request_.folder, std::move(report_)};
    }

private:
    void run_cases() {
        const RunHead& head = report_.head;
        const KnownFaults known(request_.known_faults, head.environment);
        const SkipRules skip_rules{head.environment.device.value(), supervisor_.stack().toolkit,
                                   head.options.safety, known, meeting_ != nullptr};
        std::vector<Case> cases =
            request_.scenarios.empty()
                ? std::vector<Case>{}
                : choose_cases(request_.scenarios, skip_rules.facts, head.options);
        if (head.options.duration_s) {
            share_duration(cases, skip_rules, *head.options.duration_s, request_.runs_side_by_side);
        }
        CodeBuilder kernels(skip_rules.toolkit, architecture_of(skip_rules.facts), head.options,
                            [this] { while_waiting(); });
        if (!vet_kernels(kernels, cases)) {
            return;
        }
        open_folder();
        Collectives collectives(supervisor_, meeting_);
        const RunContext context{supervisor_,     head,        skip_rules, kernels,
                                 request_.folder, &collectives};
        Recorder recorder(report_, context,
                          request_.journal ? std::move(*request_.journal)
                                           : Journal::create(request_.folder / kJournalFile, head));
        const Stack& stack = supervisor_.stack();
        save_code(request_.folder, kBuiltInCode,
                  {{"ptx", stack.ptx}, {stack.built.code, supervisor_.image()}});
        recorder_ = &recorder;
        const bool saved =
            head.options.hunt ? hunt(recorder, *head.options.hunt, cases) : run(recorder, cases);
        recorder_ = nullptr;
        if (saved) {
            finish_with_page();
        } else {
            complain(report_.ending.stopped + ". The journal holds what was recorded");
        }
    }

    // These two give whether the report was saved.
    bool run(Recorder& recorder, const std::vector<Case>& cases) {
        Run run(recorder, cases, turns_ ? &*turns_ : nullptr);
        if (request_.journal) {
            run.adopt(std::move(request_.earlier));
        }
        RunDisplay display(console_, report_, cases, recorder.context().skip_rules);
        const bool saved = run.carry_out(display, budget_);
        budget_.pause();
        display.conclude(request_.folder);
        return saved;
    }

    bool hunt(Recorder& recorder, const HuntOptions& options, const std::vector<Case>& workload) {
        const double opening_s = recorder.elapsed_s();
        SoloSearches solo_searches;
        std::ranges::transform(operator_files_, std::back_inserter(solo_searches), operator_search);
        Hunt hunt(workload.empty() ? hunt_targets(options.names)
                                   : workload_targets(workload, report_.head.seed),
                  side_searches(options.names), recorder,
                  request_.journal ? &request_.earlier : nullptr, std::move(solo_searches));
        const double until_s = request_.further_budget_s
                                   ? recorder.elapsed_s() - opening_s + *request_.further_budget_s
                                   : options.budget_s;
        HuntDisplay display(console_, report_);
        const bool saved =
            hunt.carry_out({[&](const Finding& finding) { display.found(finding); },
                            [&] { display.still_running(recorder.elapsed_s(), until_s); }},
                           until_s);
        display.conclude(request_.folder, recorder.context().skip_rules.known);
        return saved;
    }

    // The report and the exit code stand without it.
    void finish_with_page() {
        const std::string line = "Report: " + (request_.folder / kReportFile).string();
        try {
            replace_file(request_.folder / kReportPageFile, report_html(report_));
            console_.line(formatted("{}, and {} beside it", line, kReportPageFile));
        } catch (const CannotTest& error) {
            complain(error.what());
            console_.line(line);
        }
    }

    bool vet_kernels(CodeBuilder& kernels, const std::vector<Case>& cases) {
        try {
            kernels.vet(cases);
            return true;
        } catch (const Stop& stop) {
            report_.ending = {stop.describe() + " while compiling the kernels", stop.signal};
        } catch (const CannotTest& error) {
            report_.ending = {.stopped = error.what(), .could_not_test = true};
        }
        give_up();
        return false;
    }

    void while_waiting() {
        stop_if_asked(budget_.deadline());
        if (recorder_ != nullptr) {
            recorder_->keep_up();
        }
    }

    Ending open_stack() {
        Environment& environment = report_.head.environment = {
            .host = describe_host(report_.head.options.node), .variables = cuda_variables()};
        try {
            if (!request_.shared_lock.empty()) {
                turns_.emplace(request_.shared_lock).take(Company::beside, [this] {
                    while_waiting();
                });
            }
            const Stack& stack = supervisor_.start();
            add_stack(environment, stack);
            if (stack.failure.empty()) {
                operator_files_ =
                    load_operator_files(request_.scenarios, report_.head, supervisor_);
            }
            return {.stopped = stack.failure, .could_not_test = !stack.failure.empty()};
        } catch (const Stop& stop) {
            return {stop.describe() + " before the device had started", stop.signal};
        } catch (const CannotTest& error) {
            return {.stopped = error.what(), .could_not_test = true};
        }
    }

    // A resumed run keeps the report that it has.
    void give_up() {
        complain(report_.ending.stopped);
        if (const Environment& environment = report_.head.environment;
            report_.ending.could_not_test && !environment.driver && !environment.device &&
            !report_.head.options.hunt) {
            complain("'--device host' tries scenarios on the CPU, and tests no GPU");
        }
        if (!request_.journal) {
            open_folder();
            log_line("stopped: " + report_.ending.stopped);
            replace_file(request_.folder / kReportFile, report_text(report_));
            finish_with_page();
        } else {
            // For the exit code, in which what the earlier part saw still counts.
            Report earlier = load_report(request_.folder / kReportFile);
            earlier.ending = report_.ending;
            report_ = std::move(earlier);
        }
    }

    void take_earlier_head() {
        std::vector<std::string> changes = differences(request_.earlier.head, report_.head);
        add_missing(changes, changed_files(request_.earlier.results));
        if (!changes.empty()) {
            throw InputError(formatted("{}: cannot resume, since it would not be the same run: {}",
                                       request_.folder.string(), joined(changes, "; ")));
        }
        // A run that the heat stopped, or a hunt that faults did, may go on with another limit.
        request_.earlier.head.options.max_temperature_c = report_.head.options.max_temperature_c;
        request_.earlier.head.options.hunt = report_.head.options.hunt;
        request_.earlier.head.warnings = report_.head.warnings;
        request_.earlier.head.baseline = report_.head.baseline;
        request_.earlier.head.spec = report_.head.spec;
        if (const std::string& node = report_.head.options.node; !node.empty()) {
            request_.earlier.head.environment.host.name = request_.earlier.head.options.node = node;
        }
        report_.head = request_.earlier.head;
    }

    void open_folder() {
        if (request_.folder.empty()) {
            const std::optional<DeviceFacts>& device = report_.head.environment.device;
            request_.folder = make_default_folder(device ? device->name : "no device");
        }
        make_folder(request_.folder);
        if (!request_.journal) {
            // Again, since another run may have come while this one opened the device.
            require_no_run_in(request_.folder);
            discard_unbegun_run(request_.folder);
        }
        // Its report would hide the runs in the folders below it.
        discard_unbegun_run(request_.parent);
        open_log(request_.folder / kLogFile);
        log_line(
            formatted("culimit {}: {}", request_.head.version, joined(request_.head.command, " ")));
    }

    RunRequest request_;
    // A hunt never starts it, and ends itself between cases.
    Budget& budget_;
    Meeting* meeting_;
    Console console_;
    Report report_;
    // It outlasts the worker, so that the next run to be alone finds this GPU free.
    std::optional<LinkTurns> turns_;
    Supervisor supervisor_;
    std::vector<OperatorFile> operator_files_;
    // While its cases are being run.
    Recorder* recorder_ = nullptr;
};

} // namespace

WorkerSetup setup_for(const RunRequest& request) {
    WorkerSetup setup = setup_for(request.scenarios, request.head.options, request.toolkit);
    setup.has_peers = !request.shared_lock.empty();
    return setup;
}

FinishedRun launch_run(RunRequest request, Budget& budget, Meeting* meeting) {
    FinishedRun finished = RunLaunch(std::move(request), budget, meeting).perform();
    close_log();
    return finished;
}

} // namespace culimit

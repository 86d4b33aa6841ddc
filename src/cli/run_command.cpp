#include "cli/case_choice.h"
#include "cli/commands.h"
#include "cli/run_request.h"
#include "report/run_folder.h"
#include "runner/stop.h"
#include "support/clock.h"
#include "support/log.h"
#include "terminal/run_display.h"

namespace culimit {
namespace {

// Takes one request from the start of its worker to its report.
class RunLaunch {
public:
    RunLaunch(RunRequest request, double deadline)
        : request_(std::move(request)), deadline_(deadline), report_{request_.head},
          supervisor_({.device = request_.head.options.device,
                       .toolkit = request_.toolkit,
                       .libraries = libraries_for(request_.scenarios)},
                      [this] { while_waiting(); }) {}

    int perform() {
        const double start_s = monotonic_seconds();
        report_.ending = open_stack();
        report_.ending.wall_s = monotonic_seconds() - start_s;
        if (!report_.ending.stopped.empty()) {
            return give_up();
        }
        if (request_.journal) {
            take_earlier_head();
        }
        return run_cases();
    }

private:
    int run_cases() {
        const RunHead& head = report_.head;
        const KnownFaults known(request_.known_faults, head.environment);
        const Gate gate{head.environment.device.value(), supervisor_.stack().toolkit,
                        head.options.safety, known};
        const Bench bench{supervisor_, head, gate};
        const std::vector<Case> cases = choose_cases(request_.scenarios, gate.facts, head.options);
        open_folder();
        const bool resumed = request_.journal.has_value();
        Run run(report_, bench, cases, request_.folder,
                resumed ? std::move(*request_.journal)
                        : Journal::create(request_.folder / kJournalFile, head));
        if (resumed) {
            run.adopt(std::move(request_.earlier));
        }
        RunDisplay display(console_, report_, cases, gate);
        run_ = &run;
        run.carry_out(display, deadline_);
        run_ = nullptr;
        display.conclude(request_.folder);
        return report_.exit_code();
    }

    void while_waiting() {
        stop_if_asked(deadline_);
        if (run_ != nullptr) {
            run_->keep_up();
        }
    }

    Ending open_stack() {
        Environment& environment =
            report_.head.environment = {.host = describe_host(), .variables = cuda_variables()};
        try {
            const Stack& stack = supervisor_.start();
            add_stack(environment, stack);
            return {.stopped = stack.failure, .could_not_test = !stack.failure.empty()};
        } catch (const Stop& stop) {
            return {stop.describe() + " before the device had started", stop.signal};
        }
    }

    // A resumed run keeps the report that it has.
    int give_up() {
        complain(report_.ending.stopped);
        if (report_.ending.could_not_test && !report_.head.environment.driver) {
            complain("'--device host' tries scenarios on the CPU, and tests no GPU");
        }
        if (!request_.journal) {
            open_folder();
            log_line("stopped: " + report_.ending.stopped);
            replace_file(request_.folder / kReportFile, report_text(report_));
            console_.line("Report: " + (request_.folder / kReportFile).string());
        }
        return report_.exit_code();
    }

    void take_earlier_head() {
        const std::vector<std::string> changes = differences(request_.earlier.head, report_.head);
        if (!changes.empty()) {
            throw InputError(formatted("{}: cannot resume, since it would not be the same run: {}",
                                       request_.folder.string(), joined(changes, "; ")));
        }
        report_.head = request_.earlier.head;
    }

    void open_folder() {
        if (request_.folder.empty()) {
            const std::optional<DeviceFacts>& device = report_.head.environment.device;
            request_.folder = make_default_folder(device ? device->name : "no device");
        }
        make_folder(request_.folder);
        open_log(request_.folder / kLogFile);
        log_line(
            formatted("culimit {}: {}", request_.head.version, joined(request_.head.command, " ")));
    }

    RunRequest request_;
    double deadline_;
    Console console_;
    Report report_;
    Supervisor supervisor_;
    // While its cases are being run.
    Run* run_ = nullptr;
};

} // namespace

int perform(const RunArguments& arguments) {
    const double deadline = monotonic_seconds() + arguments.budget_s.value_or(kNever);
    std::vector<RunRequest> requests = make_requests(arguments);
    catch_stop_signals();
    int code = kExitPassed;
    for (RunRequest& request : requests) {
        if (&request != &requests.front()) {
            Console().line();
        }
        code = worse_exit_code(code, RunLaunch(std::move(request), deadline).perform());
        close_log();
    }
    return code;
}

} // namespace culimit

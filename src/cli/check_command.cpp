#include "cli/case_choice.h"
#include "cli/commands.h"
#include "output/terminal/console.h"
#include "output/terminal/result_text.h"
#include "output/terminal/skip_text.h"
#include "runner/attempts.h"
#include "runner/verdict.h"
#include "scenario/selection.h"
#include "support/json.h"
#include "support/log.h"
#include "worker/host/host_device.h"

namespace culimit {
namespace {

// Scenarios are often written on a machine with no GPU.
Stack sizing_stack(const CheckArguments& arguments, const RunOptions& options,
                   const std::vector<Scenario>& scenarios) {
    Supervisor supervisor(setup_for(scenarios, options, named_toolkit(arguments.toolkit)), [] {});
    const Stack& stack = supervisor.start();
    if (stack.failure.empty()) {
        return stack;
    }
    if (arguments.cases.device) {
        throw CannotTest(stack.failure);
    }
    return {.devices = {host_facts()}};
}

// With no GPU, the code is still built for one where a toolkit can do that.
void vet_code(const CheckArguments& arguments, const RunOptions& options, const Stack& stack,
              const std::vector<Case>& cases) {
    const DeviceFacts& facts = stack.devices.front();
    const auto has = [&](const std::function<bool(const UserCall&)>& quality) {
        // A shipped kernel has no mistake to find.
        return std::ranges::any_of(cases, [&](const Case& one) {
            return one.job.call && !one.spec->shipped && quality(*one.job.call);
        });
    };
    Toolkit toolkit = stack.toolkit;
    try {
        toolkit =
            toolkit.library("nvrtc") != nullptr ? toolkit : compiling_toolkit(arguments.toolkit);
    } catch (const CannotTest&) {
        if (has([](const UserCall& call) { return call.kind == CodeKind::kernel_source; })) {
            throw;
        }
    }
    const bool is_for_host = options.device == kHostDevice || toolkit.library("nvrtc") == nullptr;
    const int architecture = facts.kind == DeviceKind::cuda              ? architecture_of(facts)
                             : is_for_host && !has(&UserCall::is_kernel) ? 0
                                                                         : kArchitectureWithoutGpu;
    CodeBuilder(toolkit, architecture, options, [] {}).vet(cases);
}

Result size_case(const Case& sized, const SkipRules& skip_rules) {
    const DeviceFacts& facts = skip_rules.facts;
    if (std::optional<Skip> skip = skip_rules.obstacle(sized)) {
        return judge(sized, Execution::skipped(std::move(*skip)));
    }
    // A search may go as far as its range does.
    Result result = pending_result(sized.search ? case_at(sized, sized.search->to, facts) : sized);
    result.skip.reset();
    result.seen.reason.clear();
    return result;
}

void print_json(const std::vector<Result>& sized, const DeviceFacts& facts) {
    Json cases = Json::array();
    for (const Result& result : sized) {
        Json& entry = cases.emplace_back(encode(result));
        entry.erase("verdict");
        entry.erase("outcome");
    }
    print_text(dump({{"device", encode(facts)}, {"cases", std::move(cases)}}, 2) + '\n');
}

void print_sizes(Console& console, const std::vector<Case>& cases, const std::vector<Result>& sized,
                 bool each_case) {
    for (std::size_t first = 0, end = 0; first < cases.size(); first = end) {
        u64 bytes = 0;
        do {
            bytes = std::max(bytes, sized[end++].bytes);
        } while (!each_case && end < cases.size() && cases[end].spec == cases[first].spec);
        const bool alone = end - first == 1;
        const std::string size =
            bytes == 0 ? "no buffers"
                       : (alone && !cases[first].search ? "" : "up to ") + human_bytes(bytes);
        console.line(
            formatted("{:>13}  {:>16}  {}",
                      cases[first].search && alone ? "1 search" : counted(end - first, "case"),
                      size, alone ? cases[first].id : cases[first].spec->group));
    }
}

} // namespace

int perform(const CheckArguments& arguments) {
    const std::vector<Scenario> scenarios = select_scenarios(arguments.cases.names);
    check_without_device(scenarios);
    const std::vector<std::string> warnings = warnings_of(scenarios);
    warn_of(warnings);
    RunOptions options;
    apply(arguments.cases, options);
    options.device = options.device == "all" ? RunOptions{}.device : options.device;
    Environment environment;
    const KnownFaults known(read_known_faults(read_known_lists(arguments.cases)), environment);
    const Stack stack = sizing_stack(arguments, options, scenarios);
    add_stack(environment, stack);
    const DeviceFacts& facts = stack.devices.front();
    const std::vector<Case> cases = choose_cases(scenarios, facts, options);
    if (calls_users_code(scenarios)) {
        vet_code(arguments, options, stack, cases);
    }
    std::vector<Result> sized;
    sized.reserve(cases.size());
    for (const Case& one : cases) {
        sized.push_back(size_case(one, {facts, stack.toolkit, options.safety, known}));
    }
    if (arguments.json) {
        print_json(sized, facts);
        return kExitPassed;
    }
    Console console;
    print_sizes(console, cases, sized, arguments.each_case);
    if (const std::vector<std::string> skips = skip_lines(cases, sized); !skips.empty()) {
        console.line();
        console.line(Style::heading, "Would be skipped");
        for (const std::string& line : skips) {
            console.line("  " + line);
        }
    }
    console.line();
    const bool stands_in = facts.kind == DeviceKind::host && !arguments.cases.device;
    console.line(Style::good, "No mistakes",
                 formatted(" in {} of {}{}. Sized for {}{}.", counted(cases.size(), "case"),
                           counted(scenarios.size(), "scenario"),
                           warnings.empty() ? "" : ", but " + counted(warnings.size(), "warning"),
                           describe(facts), stands_in ? ", since no GPU could be opened" : ""));
    return kExitPassed;
}

} // namespace culimit

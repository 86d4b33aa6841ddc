#include "cli/arguments.h"

#include "scenario/expression.h"
#include "support/names.h"
#include "support/version.h"

#include <CLI/CLI.hpp>

namespace culimit {
namespace {

constexpr std::string_view kExitCodes =
    "Exit codes: 0 cases ran and none failed, 1 a case failed, 2 bad usage or input,\n"
    "3 could not test, 128 + N ended by signal N.";

std::function<u64(const std::string&)> whole_number(i64 least) {
    return [least](const std::string& text) {
        const i64 value = evaluate_constant(text).to_integer();
        if (value < least) {
            throw ValueError(formatted("must be at least {}", least));
        }
        return static_cast<u64>(value);
    };
}

std::string parse_device(const std::string& text) {
    std::string name = lowered(trimmed(text));
    if (name.starts_with("gpu-") || name.starts_with("mig-")) {
        return trimmed(text);
    }
    if (name != "host" &&
        (name.empty() || name.find_first_not_of("0123456789") != std::string::npos)) {
        throw ValueError("expected a GPU's number, its UUID, or 'host'");
    }
    return name;
}

template <class Value, class Parse>
void add_value(CLI::App& command, const std::string& flag, const char* kind,
               std::optional<Value>& value, Parse parse, const char* help) {
    const auto take = [&value, flag, parse](const std::string& text) {
        try {
            value = parse(text);
        } catch (const ValueError& error) {
            throw InputError(formatted("{} {}: {}", flag, text, error.what()));
        }
    };
    command.add_option_function<std::string>(flag, take, help)->type_name(kind);
}

// One value at a time, so that a suite may follow the flag.
void add_repeatable(CLI::App& command, const char* flag, const char* kind,
                    std::vector<std::string>& values, const char* help) {
    command.add_option(flag, values, help)->type_name(kind)->allow_extra_args(false);
}

void add_case_options(CLI::App& command, CaseArguments& cases) {
    command
        .add_option("scenarios", cases.names,
                    "Suites, shipped scenarios, files or folders (default: standard)")
        ->type_name("");
    add_value(command, "--device", "N|UUID|host", cases.device, parse_device,
              "The GPU (default: 0), or the CPU as a stand-in");
    add_repeatable(command, "--filter", "GLOB", cases.filter,
                   "Only the cases whose id matches; repeatable");
    add_repeatable(command, "--known", "FILE", cases.known,
                   "A list of your own known faults; repeatable");
    command.add_flag("--allow-faults", cases.allow_faults,
                     "Also run cases that fault the GPU on purpose, and log Xid errors");
    add_value(command, "--max-managed", "SIZE", cases.max_managed, whole_number(0),
              "Skip cases with more managed memory (default: 256MiB)");
    add_value(command, "--max-memory", "SIZE", cases.max_memory, whole_number(0),
              "Skip cases that need more memory");
}

void add_run_options(CLI::App& command, RunArguments& run) {
    add_case_options(command, run.cases);
    add_repeatable(command, "--toolkit", "DIR|embedded", run.toolkits,
                   "The CUDA toolkit (default: the one found); repeat for a run with each");
    command
        .add_option("--out", run.out,
                    "The folder for the report (default: results/<time>-<device>)")
        ->type_name("DIR");
    add_repeatable(command, "--require", "GLOB", run.require,
                   "Exit 3 if a case whose id matches is skipped; repeatable");
    add_value(command, "--seed", "N", run.seed, whole_number(0),
              "Seed of the test data (default: 1)");
    add_value(command, "--timeout", "TIME", run.timeout_s, parse_duration,
              "For cases that set none (default: 60s, or 10m on the host)");
    add_value(command, "--budget", "TIME", run.budget_s, parse_duration,
              "End the run after this long, and record what was not run");
    add_value(command, "--repeat", "N", run.repeat, whole_number(1),
              "Run each case N times, with new data each time");
    command.add_flag("--strict", run.strict, "Let known faults fail the run");
    command.add_flag("--resume", run.resume,
                     "Finish the run in the folder that is named, or in --out");
}

} // namespace

Arguments parse_arguments(int count, const char* const* words) {
    CLI::App app("Finds where a CUDA stack stops giving right answers.", "culimit");
    app.set_version_flag("--version", "culimit " + culimit_version());
    app.footer(std::string(kExitCodes));
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(28);

    RunArguments run{.command = {words, words + count}};
    CLI::App& run_command = *app.add_subcommand("run", "Run scenarios and write a report");
    add_run_options(run_command, run);

    CheckArguments check;
    CLI::App& check_command = *app.add_subcommand(
        "check", "Validate scenarios, expand and size their cases; run nothing");
    add_case_options(check_command, check.cases);
    check_command
        .add_option("--toolkit", check.toolkit, "The CUDA toolkit (default: the one found)")
        ->type_name("DIR|embedded");
    check_command.add_flag("--cases", check.each_case,
                           "Show every case, and not a line for each sweep");
    check_command.add_flag("--json", check.json, "Print every case as JSON");

    ListArguments list;
    CLI::App& list_command =
        *app.add_subcommand("list", "Show the suites, shipped scenarios and probes");
    CLI::Option* const json = list_command.add_flag("--json", list.json, "Print JSON");
    CLI::Option* const markdown =
        list_command.add_flag("--markdown", list.markdown, "Print the reference page")
            ->excludes(json);
    list_command.add_flag("--schema", list.schema, "Print the JSON Schema of scenario files")
        ->excludes(json)
        ->excludes(markdown);

    InfoArguments info;
    CLI::App& info_command = *app.add_subcommand(
        "info", "Show the GPUs and their limits, the driver, and the toolkits found");
    add_repeatable(info_command, "--toolkit", "DIR", info.toolkits,
                   "Show this toolkit, and not those found; repeatable");
    info_command.add_flag("--json", info.json, "Print JSON");

    try {
        app.parse(count, words);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return NothingToDo{};
    } catch (const CLI::ParseError& error) {
        throw InputError(formatted("{}; see culimit --help", error.what()));
    }
    if (app.get_subcommands().empty()) {
        throw InputError("name a command, as in 'culimit run quick'; see culimit --help");
    }
    return run_command.parsed()     ? Arguments(run)
           : check_command.parsed() ? Arguments(check)
           : list_command.parsed()  ? Arguments(list)
                                    : Arguments(info);
}

} // namespace culimit

#include "cli/arguments.h"

#include "cli/help_examples.h"
#include "cli/option_values.h"
#include "output/terminal/console.h"
#include "scenario/expression/expression.h"
#include "support/names.h"
#include "support/version.h"

#include <CLI/CLI.hpp>

namespace culimit {
namespace {

template <class Value, class Parse>
void add_value(CLI::App& command, const std::string& flag, const char* kind,
               std::optional<Value>& value, const Parse& parse, const char* help) {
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

void add_safety_options(CLI::App& command, CaseArguments& cases) {
    add_value(command, "--device", "N|UUID|all|host", cases.device, parse_device,
              "The GPU (default: 0); all tests each GPU, and host uses the CPU");
    add_repeatable(command, "--known", "FILE", cases.known,
                   "A list of your own known faults; repeatable");
    command.add_flag("--allow-faults", cases.allow_faults,
                     "Also run cases that fault the GPU on purpose, and log Xid errors");
    add_value(command, "--max-memory", "SIZE", cases.max_memory, whole_number(0),
              "Skip cases that need more memory");
}

void add_python(CLI::App& command, std::string& python, const char* by_default) {
    command
        .add_option("--python", python,
                    formatted("The interpreter for code in Python (default: {})", by_default))
        ->type_name("PATH");
}

void add_case_options(CLI::App& command, CaseArguments& cases) {
    command
        .add_option("scenarios", cases.names,
                    "Suites, built-in scenarios, files or folders (default: standard)")
        ->type_name("");
    add_safety_options(command, cases);
    add_value(command, "--max-managed", "SIZE", cases.max_managed, whole_number(0),
              "Skip cases with more managed memory (default: 256MiB)");
    add_repeatable(command, "--filter", "GLOB", cases.filter,
                   "Only the cases whose id matches; repeatable");
    add_python(command, cases.python, "python3");
}

void add_node(CLI::App& command, std::optional<std::string>& node) {
    add_value(command, "--node", "NAME", node, parse_node,
              "The machine's name (default: its host name)");
}

void add_spec(CLI::App& command, std::string& spec) {
    command.add_option("--spec", spec, "What was ordered; a GPU or node that falls short is bad")
        ->type_name("FILE");
}

void add_meeting_options(CLI::App& command, RunArguments& run) {
    CLI::Option* const nodes =
        command
            .add_option(
                "--nodes", run.nodes,
                "Run the collectives across these nodes, each of which runs the same command")
            ->type_name("NAME,...")
            ->delimiter(',')
            ->allow_extra_args(false)
            ->transform(trimmed);
    command.add_option("--meet", run.meet, "A new folder that all the --nodes see")
        ->type_name("DIR")
        ->needs(nodes);
    nodes->needs("--meet");
}

// What `run` and `hunt` share.
void add_session_options(CLI::App& command, RunArguments& run) {
    add_repeatable(command, "--toolkit", "DIR|embedded", run.toolkits,
                   "The CUDA toolkit (default: the one found); repeat for a run with each");
    command
        .add_option("--out", run.out,
                    "The folder for the report (default: results/<time>-<device>)")
        ->type_name("DIR");
    add_value(command, "--seed", "N", run.seed, whole_number(0),
              run.is_hunt ? "Seed of the search and of the test data (default: 1)"
                          : "Seed of the test data (default: 1)");
    add_value(command, "--timeout", "TIME", run.timeout_s, parse_duration,
              run.is_hunt ? "For each case (default: 20s)"
                          : "For cases that set none (default: 60s, or 10m on the host)");
    add_value(command, "--budget", "TIME", run.budget_s, parse_duration,
              run.is_hunt
                  ? "How long to hunt (default: 60s)"
                  : "End the run this long after its first case, and record what was not run");
    add_value(command, "--max-temperature", "CELSIUS", run.max_temperature_c, parse_celsius,
              "Stop the run if the GPU gets hotter");
    add_node(command, run.node);
    command.add_flag("--strict", run.strict, "Let known faults fail the run");
    command.add_flag("--resume", run.resume,
                     "Finish the run in the folder that is named, or in --out");
}

void add_baseline(CLI::App& command, std::string& baseline) {
    command
        .add_option("--baseline", baseline,
                    "A run on a healthy GPU of the same model, to compare rates with")
        ->type_name("RUN");
}

void add_run_options(CLI::App& command, RunArguments& run) {
    add_case_options(command, run.cases);
    add_session_options(command, run);
    add_repeatable(command, "--require", "GLOB", run.require,
                   "Exit 3 if a case whose id matches is skipped; repeatable");
    add_baseline(command, run.baseline);
    add_spec(command, run.spec);
    add_meeting_options(command, run);
    add_value(command, "--duration", "TIME", run.duration_s, parse_duration,
              "How long the load tests take in all (stress: 5m on one GPU)");
    add_value(command, "--repeat", "N", run.repeat, whole_number(1),
              "Run each case N times, with new data each time");
    command.add_flag("--sanitize{memcheck}", run.sanitize,
                     "Run each case under compute-sanitizer too; --sanitize=racecheck, initcheck "
                     "or synccheck for its other tools");
}

void add_hunt_options(CLI::App& command, RunArguments& hunt) {
    command
        .add_option("targets", hunt.cases.names,
                    "Routines or libraries, such as gemm or cusparse; compiler; torch; a Python "
                    "file of operators; or a scenario of gemm cases (default: the libraries and "
                    "the compiler)")
        ->type_name("");
    add_safety_options(command, hunt.cases);
    add_repeatable(command, "--filter", "GLOB", hunt.cases.filter,
                   "Only the operators, or the cases of a scenario, that match; repeatable");
    add_python(command, hunt.cases.python, "python3");
    add_session_options(command, hunt);
    add_value(command, "--max-faults", "N", hunt.max_faults, whole_number(1),
              "End the hunt after this many unexpected faults of the GPU (default: 3)");
    add_value(command, "--max-cases", "N", hunt.max_cases, whole_number(1),
              "End the hunt after this many cases (default and limit: 500,000)");
}

void add_check_options(CLI::App& command, CheckArguments& check) {
    add_case_options(command, check.cases);
    command.add_option("--toolkit", check.toolkit, "The CUDA toolkit (default: the one found)")
        ->type_name("DIR|embedded");
    command.add_flag("--cases", check.each_case, "Show every case, and not a line for each sweep");
    command.add_flag("--json", check.json, "Print every case as JSON");
}

void add_init_options(CLI::App& command, InitArguments& init) {
    command.add_option("source", init.source, "A .cu, .cpp, .ptx or .py file, or a shared object")
        ->required()
        ->type_name("");
    add_repeatable(command, "--entry,--function", "NAME", init.entries,
                   "Only this kernel or function, such as 'scale<float>'; repeatable");
    add_repeatable(command, "-I", "DIR", init.include_folders, "A folder of headers; repeatable");
    add_repeatable(command, "--isystem", "DIR", init.system_folders,
                   "A folder of headers that is too large to copy into reports, such as CUTLASS's");
    add_repeatable(command, "-D", "NAME[=VALUE]", init.macros, "A macro; repeatable");
    add_repeatable(
        command, "--shape", "[NAME=]AXES", init.shapes,
        "The shape of the buffers, such as rows,4096, or of one, such as sums=rows; repeatable");
    add_python(command, init.python, "python3");
    command
        .add_option("--out", init.out,
                    "By default NAME.json beside the file, or for Python NAME_operators.py")
        ->type_name("FILE");
    command.add_option("--toolkit", init.toolkit, "The CUDA toolkit (default: the one found)")
        ->type_name("DIR");
}

void add_record_options(CLI::App& command, RecordArguments& record) {
    command
        .add_option("--log", record.logs,
                    "Logs of cuBLASLt that exist, or folders of them, in place of a command")
        ->type_name("FILE");
    command.add_option("--out", record.out, "By default " + record.out)->type_name("FILE");
    command.add_flag("--pin", record.pins,
                     "Replay each call with the logged algorithm, and not the heuristic's");
}

void add_list_options(CLI::App& command, ListArguments& list) {
    CLI::Option* const json = command.add_flag("--json", list.json, "Print JSON");
    CLI::Option* const markdown =
        command.add_flag("--markdown", list.markdown, "Print Markdown")->excludes(json);
    CLI::Option* const schema =
        command.add_flag("--schema", list.schema, "Print the JSON Schema of scenario files")
            ->excludes(json)
            ->excludes(markdown);
    CLI::Option* const health =
        command.add_flag("--health", list.health, "Print the rules that judge a GPU's health")
            ->excludes(json)
            ->excludes(markdown)
            ->excludes(schema);
    command
        .add_option("name", list.name,
                    "Show this probe, routine or known bug, or all 'bugs' or 'operations'")
        ->excludes(json)
        ->excludes(schema)
        ->excludes(health);
}

void add_info_options(CLI::App& command, InfoArguments& info) {
    add_repeatable(command, "--toolkit", "DIR", info.toolkits,
                   "Show this toolkit, and not those found; repeatable");
    command.add_flag("--json", info.json, "Print JSON");
    command.add_flag("--strict", info.strict,
                     "Exit as fleet does, so 0 only if the node is good; --spec implies it");
    add_spec(command, info.spec);
    command.add_option("--write-spec", info.written_spec, "Write a --spec that this node meets")
        ->type_name("FILE");
    add_node(command, info.node);
}

void add_format(CLI::App& command, std::string& format, const std::vector<std::string>& formats) {
    command.add_option("--format", format, "By default " + format)
        ->transform(CLI::IsMember(formats, CLI::ignore_case).description({}))
        ->type_name(joined(formats, "|"));
}

void add_run(CLI::App& command, std::string& run) {
    command.add_option("run", run, "A run's folder, or its report.json")->required()->type_name("");
}

void add_compare_options(CLI::App& command, CompareArguments& compare) {
    command.add_option("runs", compare.runs, "Runs or folders of runs, the earliest first")
        ->required()
        ->type_name("");
    add_format(command, compare.format, {"terminal", "json", "markdown", "html", "junit"});
    command.add_flag_callback(
        "--json", [&compare] { compare.format = "json"; }, "The same as --format json");
    command.add_flag("--faults", compare.only_faults,
                     "Only the table of faults by version, from any mix of runs and hunts");
    command.add_flag("--allow-missing", compare.allow_missing,
                     "Compare only the cases and runs that both sides have");
    add_value(command, "--max-slowdown", "PERCENT", compare.max_slowdown, parse_slowdown,
              "A case or a total that is slower by more, such as 5%, has regressed");
}

void add_fleet_options(CLI::App& command, FleetArguments& fleet) {
    command.add_option("folders", fleet.folders, "Folders of runs")->required()->type_name("");
    add_format(command, fleet.format, {"terminal", "json", "markdown", "html", "prometheus"});
    add_value(command, "--gpus-per-node", "N", fleet.gpus_per_node, whole_number(1),
              "How many each node must have (default: as many as most have)");
    add_baseline(command, fleet.baseline);
    add_spec(command, fleet.spec);
}

void add_bisect_options(CLI::App& command, BisectArguments& bisect) {
    add_run(command, bisect.run);
    command.add_option("case", bisect.id, "The id of a case that went wrong")
        ->required()
        ->type_name("");
    command
        .add_option("--param", bisect.parameter,
                    "The parameter to narrow (default: the one swept, or the largest)")
        ->type_name("P");
    command.add_option("--out", bisect.out, "The folder for the run that it saves")
        ->type_name("DIR");
    add_value(command, "--device", "N|UUID|host", bisect.device, parse_device,
              "By default the run's");
    command.add_option("--toolkit", bisect.toolkit, "By default the run's")
        ->type_name("DIR|embedded");
    add_python(command, bisect.python, "the run's");
    add_value(command, "--repeat", "N", bisect.repeat, whole_number(1),
              "How often to run the last good and the first bad size (default: 10)");
    command.add_flag("--allow-faults", bisect.allow_faults,
                     "Allow a case that faults the GPU, which bisecting does many times");
    add_value(command, "--max-managed", "SIZE", bisect.max_managed, whole_number(0), "As for run");
}

void add_report_options(CLI::App& command, ReportArguments& report) {
    command.add_option("run", report.run, "A run's folder, its report.json, or a folder of runs")
        ->required()
        ->type_name("");
    add_format(command, report.format, {"junit", "markdown", "html"});
}

void add_bundle_options(CLI::App& command, BundleArguments& bundle) {
    add_run(command, bundle.run);
    command.add_option("--out", bundle.out, "By default bundle.zip, in the run's folder")
        ->type_name("FILE.zip");
    add_repeatable(command, "--case", "ID", bundle.cases,
                   "Only this known fault, finding number or case id; repeatable");
    add_repeatable(command, "--with", "RUN", bundle.other_runs,
                   "Runs on other versions, to say which are affected; repeatable");
    command
        .add_option("--toolkit", bundle.toolkit, "The libraries that --verify runs reproducers on")
        ->type_name("DIR");
    command.add_flag("--verify", bundle.verify, "Build each reproducer with nvcc, and run it");
    command.add_flag("--allow-faults", bundle.allow_faults,
                     "Let --verify run reproducers that fault the GPU");
    command.add_flag("--keep-identity", bundle.keep_identity,
                     "Leave in host names, user names, home paths, UUIDs and serial numbers");
}

// When the command has been parsed, its arguments become the chosen ones.
template <class Own>
void add_command(CLI::App& app, const char* name, const char* help,
                 void (*add_options)(CLI::App&, Own&), Own defaults, Arguments& chosen) {
    const auto own = std::make_shared<Own>(std::move(defaults));
    CLI::App& command = *app.add_subcommand(name, help)->footer(help_examples(name));
    add_options(*command.callback([own, &chosen] { chosen = *own; }), *own);
}

} // namespace

Arguments parse_arguments(int count, const char* const* words) {
    CLI::App app("Finds where a CUDA stack stops giving right answers.", "culimit");
    app.set_version_flag("--version", "culimit " + culimit_version());
    app.footer(help_examples({}));
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(28);

    Arguments chosen;
    const std::vector<std::string> command(words, words + count);
    add_command(app, "run", "Run scenarios and write a report", add_run_options,
                {.command = command}, chosen);
    add_command(app, "hunt", "Search libraries, the compiler or operators for wrong results",
                add_hunt_options, {.command = command, .is_hunt = true}, chosen);
    add_command(app, "check",
                "Check scenarios for mistakes and show their cases, without running them",
                add_check_options, {}, chosen);
    add_command(app, "init", "Write a starting scenario for a kernel or function of your own",
                add_init_options, {}, chosen);
    // The words after "--" are the program's, and stay as they are.
    const auto dashes =
        count > 1 && command[1] == "record" ? std::ranges::find(command, "--") : command.end();
    add_command(app, "record", "Write the matrix multiplies of the command after -- as a scenario",
                add_record_options,
                {.command = {dashes + (dashes != command.end() ? 1 : 0), command.end()}}, chosen);
    add_command(app, "list", "Show the suites, built-in scenarios, probes and known bugs",
                add_list_options, {}, chosen);
    add_command(app, "info",
                "Show the GPUs, the driver and the toolkits, and judge the node by its records",
                add_info_options, {}, chosen);
    add_command(app, "compare", "Show what changed between runs", add_compare_options, {}, chosen);
    add_command(app, "fleet", "Say which GPUs and nodes of a cluster are not healthy",
                add_fleet_options, {}, chosen);
    add_command(app, "bisect", "Find the exact size at which a case starts to fail",
                add_bisect_options, {.command = command}, chosen);
    add_command(app, "report", "Print a run as JUnit, Markdown or HTML", add_report_options, {},
                chosen);
    add_command(app, "bundle",
                "Pack a run's failures into bug reports, and a bad card's records for its vendor",
                add_bundle_options, {}, chosen);

    try {
        app.parse(static_cast<int>(dashes - command.begin()), words);
    } catch (const CLI::Success& request) {
        std::ostringstream text;
        app.exit(request, text);
        print_text(text.str());
        return NothingToDo{};
    } catch (const CLI::ParseError& error) {
        throw InputError(formatted("{}; see culimit --help", error.what()));
    }
    if (app.get_subcommands().empty()) {
        throw InputError("name a command, as in 'culimit run quick'; see culimit --help");
    }
    return chosen;
}

} // namespace culimit

// The command line, parsed. What is optional here was not given.
#pragma once

#include "support/integers.h"

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace culimit {

// What `run` and `check` share: which cases, on what, within which limits.
struct CaseArguments {
    std::vector<std::string> names;
    std::optional<std::string> device;
    std::vector<std::string> filter;
    std::vector<std::string> known;
    bool allow_faults = false;
    std::optional<u64> max_managed;
    std::optional<u64> max_memory;
    std::string python;
};

struct RunArguments {
    CaseArguments cases;
    std::vector<std::string> command;
    std::vector<std::string> toolkits;
    std::string out;
    std::vector<std::string> require;
    std::string baseline;
    std::string spec;
    std::optional<std::string> node;
    // That share the collectives, and the folder in which they meet.
    std::vector<std::string> nodes;
    std::string meet;
    std::optional<u64> seed;
    std::optional<double> timeout_s;
    std::optional<double> budget_s;
    std::optional<double> duration_s;
    std::optional<u64> max_temperature_c;
    std::optional<u64> repeat;
    // A tool's name, as it was typed.
    std::string sanitize;
    bool strict = false;
    bool resume = false;
    // For `hunt`, whose names are of routines and libraries.
    bool is_hunt = false;
    std::optional<u64> max_faults;
    std::optional<u64> max_cases;
};

struct CheckArguments {
    CaseArguments cases;
    std::string toolkit;
    bool each_case = false;
    bool json = false;
};

struct InitArguments {
    std::string source;
    std::vector<std::string> entries;
    std::vector<std::string> include_folders;
    std::vector<std::string> system_folders;
    std::vector<std::string> macros;
    std::vector<std::string> shapes;
    std::string out;
    std::string toolkit;
    std::string python;
};

struct RecordArguments {
    // Of the user's program.
    std::vector<std::string> command;
    std::vector<std::string> logs;
    std::string out = "workload.json";
    bool pins = false;
};

struct ListArguments {
    // Of a probe, or empty.
    std::string name;
    bool json = false;
    bool markdown = false;
    bool schema = false;
    bool health = false;
};

struct InfoArguments {
    std::vector<std::string> toolkits;
    bool json = false;
    bool strict = false;
    std::string spec;
    std::string written_spec;
    std::optional<std::string> node;
};

struct CompareArguments {
    std::vector<std::string> runs;
    std::string format = "terminal";
    bool only_faults = false;
    bool allow_missing = false;
    std::optional<double> max_slowdown;
};

struct FleetArguments {
    std::vector<std::string> folders;
    std::string format = "terminal";
    std::optional<u64> gpus_per_node;
    std::string baseline;
    std::string spec;
};

struct BisectArguments {
    std::vector<std::string> command;
    std::string run;
    std::string id;
    std::string parameter;
    std::string out;
    std::optional<std::string> device;
    std::string toolkit;
    std::string python;
    std::optional<u64> repeat;
    bool allow_faults = false;
    std::optional<u64> max_managed;
};

struct ReportArguments {
    std::string run;
    std::string format = "markdown";
};

struct BundleArguments {
    std::string run;
    std::string out;
    std::vector<std::string> cases;
    std::vector<std::string> other_runs;
    std::string toolkit;
    bool verify = false;
    bool allow_faults = false;
    bool keep_identity = false;
};

// Help or the version has been printed.
struct NothingToDo {};

using Arguments = std::variant<NothingToDo, RunArguments, CheckArguments, InitArguments,
                               RecordArguments, ListArguments, InfoArguments, CompareArguments,
                               FleetArguments, BisectArguments, ReportArguments, BundleArguments>;

// Throws InputError.
Arguments parse_arguments(int count, const char* const* words);

} // namespace culimit

// All that is fixed when a run starts. It heads both the journal and the report.
#pragma once

#include "model/plan/safety.h"
#include "model/result/baseline.h"
#include "model/result/environment.h"
#include "model/result/sanitizer_report.h"
#include "model/result/spec.h"
#include "model/scenario_source.h"

namespace culimit {

// Of reports and journals. It rises only with a change that older readers would get wrong.
inline constexpr u64 kFormat = 1;

// So that a report stays within what its readers take.
inline constexpr u64 kMostHuntedCases = 500'000;

struct HuntOptions {
    // Routines or libraries; with none, every routine.
    std::vector<std::string> names;
    double budget_s = 60;
    u64 max_faults = 3;
    u64 max_cases = kMostHuntedCases;

    static void fields(auto& self, auto&& visit) {
        visit("names", self.names);
        visit("budget_s", self.budget_s);
        visit("max_faults", self.max_faults);
        visit("max_cases", self.max_cases);
    }
};

struct RunOptions {
    // As --device and --toolkit took them; with no toolkit, one was found.
    std::string device = "0";
    std::string toolkit;
    // As --python took it.
    std::string python;
    std::vector<std::string> filter;
    std::vector<std::string> require;
    std::optional<double> timeout_s;
    std::optional<double> duration_s;
    std::optional<u64> max_temperature_c;
    u64 repeat = 1;
    bool strict = false;
    std::optional<SanitizerTool> sanitize;
    SafetyLimits safety;
    std::optional<HuntOptions> hunt;
    // True where it is one of the runs of --device all.
    std::optional<bool> all_devices;
    // In place of the host's name.
    std::string node;

    std::string interpreter() const { return python.empty() ? "python3" : python; }

    static void fields(auto& self, auto&& visit) {
        visit("device", self.device);
        visit("toolkit", self.toolkit);
        visit("python", self.python);
        visit("filter", self.filter);
        visit("require", self.require);
        visit("timeout_s", self.timeout_s);
        visit("duration_s", self.duration_s);
        visit("max_temperature_c", self.max_temperature_c);
        visit("repeat", self.repeat);
        visit("strict", self.strict);
        visit("sanitize", self.sanitize);
        SafetyLimits::fields(self.safety, visit);
        visit("hunt", self.hunt);
        visit("all_devices", self.all_devices);
        visit("node", self.node);
    }
};

struct RunHead {
    u64 format = 0;
    std::string version;
    std::vector<std::string> command;
    std::string started;
    u64 seed = 1;
    RunOptions options;
    Environment environment;
    std::vector<ScenarioSource> scenarios;
    // The user's lists of known faults.
    std::vector<ScenarioSource> known_lists;
    std::optional<Baseline> baseline;
    std::optional<Spec> spec;
    // Of the scenarios.
    std::vector<std::string> warnings;

    static void fields(auto& self, auto&& visit) {
        visit("format", self.format);
        visit("version", self.version);
        visit("command", self.command);
        visit("started", self.started);
        visit("seed", self.seed);
        visit("options", self.options);
        visit("environment", self.environment);
        visit("scenarios", self.scenarios);
        visit("known_lists", self.known_lists);
        visit("baseline", self.baseline);
        visit("spec", self.spec);
        visit("warnings", self.warnings);
    }
};

} // namespace culimit

// One case's entry in a report.
#pragma once

#include "model/plan/injection.h"
#include "model/result/observation.h"

namespace culimit {

enum class Verdict { pass, fail, known, skip, error };

constexpr auto names_of(Verdict /*tag*/) {
    return std::to_array<std::string_view>({"pass", "fail", "known", "skip", "error"});
}

// What a search found: adjacent values, one right and one not.
struct Limit {
    std::string parameter;
    i64 last_ok = 0;
    i64 first_bad = 0;
    // Of the case at last_ok.
    u64 bytes = 0;
    u64 checked = 0;
    u64 total_memory = 0;
    std::optional<u64> free_memory;

    static void fields(auto& self, auto&& visit) {
        visit("parameter", self.parameter);
        visit("last_ok", self.last_ok);
        visit("first_bad", self.first_bad);
        visit("bytes", self.bytes);
        visit("checked", self.checked);
        visit("total_memory", self.total_memory);
        visit("free_memory", self.free_memory);
    }
};

struct Repeats {
    u64 runs = 0;
    u64 failed = 0;
};

struct Result {
    std::string id;
    std::string scenario;
    std::string probe;
    Named<Scalar> params;
    Guard guard = Guard::canary;
    std::optional<Injection> inject;
    // Where the scenario fixes its data.
    std::string data_seed;
    // How often a program makes the call.
    std::optional<double> weight;
    // Empty where it is plain `ok`.
    std::vector<Expectation> expect;
    // What its buffers take.
    u64 bytes = 0;
    Verdict verdict = Verdict::skip;
    Observation seen;
    std::optional<SkipCause> skip;
    // False where it was skipped because no card of this model could run it.
    std::optional<bool> applies;
    // The name of the known fault that it matches.
    std::string known;
    // Of one that it would match, but for the version.
    std::string like;
    std::optional<Limit> limit;
    // With --repeat. The evidence is that of the first run that did not pass.
    std::optional<u64> runs;
    std::optional<u64> failed_runs;
    // Which run that is, counted from 0, where it is not the first.
    std::optional<u64> evidence_run;
    // The rest of its sweep is skipped, to spare the device.
    std::optional<bool> ends_sweep;
    // Those that no earlier case of the run had loaded.
    std::vector<LoadedFile> loaded;
    // From the start of the run.
    std::optional<double> started_s;
    std::optional<double> wall_ms;

    // A case that expects a fault or a refusal passes without being right.
    bool is_right() const { return verdict == Verdict::pass && seen.outcome == Outcome::ok; }

    static void fields(auto& self, auto&& visit) {
        visit("id", self.id);
        visit("scenario", self.scenario);
        visit("probe", self.probe);
        visit("params", self.params);
        visit("guard", self.guard);
        visit("inject", self.inject);
        visit("data_seed", self.data_seed);
        visit("weight", self.weight);
        visit("expect", self.expect);
        visit("bytes", self.bytes);
        visit("verdict", self.verdict);
        Observation::fields(self.seen, visit);
        visit("skip", self.skip);
        visit("applies", self.applies);
        visit("known", self.known);
        visit("like", self.like);
        visit("limit", self.limit);
        visit("runs", self.runs);
        visit("failed_runs", self.failed_runs);
        visit("evidence_run", self.evidence_run);
        visit("ends_sweep", self.ends_sweep);
        visit("loaded", self.loaded);
        visit("started_s", self.started_s);
        visit("wall_ms", self.wall_ms);
    }
};

inline double last_end_s(const std::vector<Result>& results) {
    double last_s = 0;
    for (const Result& result : results) {
        last_s = std::max(last_s, result.started_s.value_or(0) + result.wall_ms.value_or(0) / 1000);
    }
    return last_s;
}

// How a known fault fared in a run.
struct KnownFaultCount {
    std::string name;
    std::string note;
    std::string source;
    // Those that ran and could have shown it, and those that did.
    u64 cases = 0;
    u64 reproduced = 0;

    static void fields(auto& self, auto&& visit) {
        visit("name", self.name);
        visit("note", self.note);
        visit("source", self.source);
        visit("cases", self.cases);
        visit("reproduced", self.reproduced);
    }
};

struct Summary {
    u64 pass = 0;
    u64 fail = 0;
    u64 known = 0;
    u64 skip = 0;
    u64 error = 0;

    bool is_mostly_skipped() const { return skip > pass + fail + known + error; }

    void add(const Summary& other) {
        *this = {pass + other.pass, fail + other.fail, known + other.known, skip + other.skip,
                 error + other.error};
    }
    void count(Verdict verdict) {
        ++*std::array{&pass, &fail, &known, &skip, &error}.at(static_cast<std::size_t>(verdict));
    }

    static void fields(auto& self, auto&& visit) {
        visit("pass", self.pass);
        visit("fail", self.fail);
        visit("known", self.known);
        visit("skip", self.skip);
        visit("error", self.error);
    }
};

} // namespace culimit

// A scenario file, read and checked but not yet evaluated.
#pragma once

#include "model/plan/injection.h"
#include "model/result/outcome.h"
#include "model/scenario_source.h"
#include "probes/probe.h"
#include "scenario/expression/expression.h"
#include "scenario/json/node.h"
#include "scenario/user_code/gather_program.h"

namespace culimit {

inline constexpr u64 kLargestScenarioFile = 16 * kMiB;

// One expression of the file.
struct Setting {
    Setting() : Setting({}, {}, {}) {}
    Setting(Place its_place, std::string as_written, Expression parsed)
        : place(std::move(its_place)), written(std::move(as_written)),
          expression_(std::make_shared<const Expression>(std::move(parsed))) {}

    const Expression& expression() const { return *expression_; }

    Place place;
    std::string written;
    // The probe gave it, and not the file.
    bool is_default = false;

private:
    // A workload has thousands of cases, each with dozens of the same defaults.
    std::shared_ptr<const Expression> expression_;
};

struct SweepRange {
    Setting from;
    Setting to;
    Setting step;
    // Whether the step is a factor.
    bool multiplies;
};

struct SweepAxis {
    std::string name;
    std::variant<std::vector<Setting>, SweepRange> values;
};

struct SearchSpec {
    std::string name;
    Setting from;
    Setting to;
};

struct ExpectationSpec {
    // All but first_bad, which may depend on the sweep.
    Expectation fixed;
    std::optional<Setting> first_bad;
};

// A buffer or a scalar among the "args" of a user's code, or among the members of one.
struct ArgumentSpec {
    Place place;
    // All but its numbers.
    UserArgument fixed;
    // Of a scalar.
    std::optional<Setting> value;
    // Of a buffer. A count is one axis.
    std::vector<Setting> shape;
    // The parts of each element, where that is of a type such as float4.
    u64 lanes = 1;
    std::optional<Setting> offset;
    // None, or the least and the most of its data.
    std::vector<Setting> range;
    std::optional<Setting> atol;
    std::optional<Setting> rtol;

    bool is_buffer() const { return !shape.empty(); }
};

struct CallSpec {
    // All but its entry and its numbers.
    UserCall fixed;
    // The key that names its file, such as "source".
    std::string file_key;
    Place file_place;
    Place reference_place;
    Place arguments_place;
    std::vector<ArgumentSpec> arguments;
    std::vector<Place> parameter_places;
    std::vector<Setting> cluster;
    // Each is the bare name of a var or a parameter that a formula uses.
    std::vector<Setting> formula_names;
    // The params that are read apart, as they were written.
    std::vector<JsonNode> written;

    std::string_view entry_key() const { return fixed.is_kernel() ? "entry" : "function"; }
};

// One entry of "cases". A sweep makes many cases of it.
struct CaseSpec {
    Place place;
    std::string scenario;
    bool shipped = false;
    // Then it needs --allow-faults, though a fault is no pass.
    bool may_fault = false;
    Guard guard = Guard::canary;
    // Hexadecimal. With it, the data does not depend on the run's seed or the case's id.
    std::string data_seed;
    // How often a program makes the call.
    std::optional<double> weight;
    // The start of each case's id: the scenario's name and the entry's.
    std::string group;
    const Probe* probe = nullptr;
    // Parameters, defaults too, and vars. What is swept or searched is not here.
    Named<Setting> settings;
    // Those whose names mean vars here. Each stands at its default, under a key of its own.
    std::vector<std::string_view> hidden_parameters;
    std::vector<SweepAxis> sweep;
    std::optional<Setting> where;
    std::optional<SearchSpec> search;
    // Alternatives; none where the scenario leaves it to the default.
    std::vector<ExpectationSpec> expect;
    std::optional<double> timeout_s;
    std::optional<InjectionKind> inject;
    std::optional<Setting> corrupt_index;
    std::optional<CallSpec> call;
    // It still lists what `culimit init` guessed.
    bool has_guesses = false;

    // That of the parameter's setting.
    std::string key_of(std::string_view parameter) const {
        return formatted("{}{}", parameter, contains(hidden_parameters, parameter) ? "'" : "");
    }
    // Null where the key is a var's.
    const Parameter* parameter_at(std::string_view key) const {
        return contains(hidden_parameters, key) ? nullptr
                                                : probe->find(key.substr(0, key.find('\'')));
    }
};

struct Scenario {
    ScenarioSource source;
    std::string name;
    std::string description;
    std::vector<std::string> tags;
    std::vector<std::shared_ptr<const CaseSpec>> cases;
    // Each with its place. A mistake stops a new run, and not the reading of a stored one, which an
    // earlier release may have let through.
    std::vector<std::string> mistakes;
    std::vector<std::string> warnings;
};

// The files that it names are taken from `source`, and with `read_more` those that it lacks are
// added to it. Throws InputError.
Scenario read_scenario(ScenarioSource source, const SourceReader& read_more = {});
// As a report or a journal holds them.
std::vector<Scenario> read_scenarios(const std::vector<ScenarioSource>& sources);

} // namespace culimit

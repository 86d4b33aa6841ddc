#include "scenario/case.h"

#include "scenario/sweep.h"
#include "scenario/user_code/call_evaluator.h"

#include <unordered_map>

namespace culimit {
namespace {

// A device's facts, for plans and for expressions. While none is known, `values` is null.
struct Facts {
    const DeviceFacts& device;
    const FactValues* values;
};

std::string point_label(const Named<Setting>& point) {
    std::vector<std::string> labels;
    labels.reserve(point.size());
    for (const auto& [name, setting] : point) {
        labels.push_back(name + "=" + value_label(setting.written));
    }
    return joined(labels, ",");
}

std::vector<Expectation> evaluate_expectations(const CaseSpec& spec, Scope& scope) {
    std::vector<Expectation> expectations;
    for (const ExpectationSpec& written : spec.expect) {
        expectations.push_back(written.fixed);
        if (written.first_bad) {
            expectations.back().first_bad = scope.integer(*written.first_bad);
        }
    }
    if (expectations.empty()) {
        expectations.push_back({{spec.search ? Outcome::refused : Outcome::ok}});
    }
    return expectations;
}

std::optional<Injection> evaluate_injection(const CaseSpec& spec, Scope& scope) {
    if (!spec.corrupt_index) {
        return spec.inject ? std::optional(Injection{*spec.inject}) : std::nullopt;
    }
    const i64 index = scope.integer(*spec.corrupt_index);
    if (index < 0) {
        spec.corrupt_index->place.fail(formatted("the index is negative, {}", with_commas(index)));
    }
    return Injection{InjectionKind::corrupt, static_cast<u64>(index)};
}

Case evaluate_case(const std::shared_ptr<const CaseSpec>& spec, const Named<Setting>& point,
                   const Facts& facts) {
    Scope scope(*spec, point, facts.values);
    Case made{.spec = spec,
              .job = {std::string(spec->probe->name), scope.all_values(), spec->guard}};
    if (spec->call) {
        made.job.call = evaluate_call(*spec->call, made.job.params, scope);
        made.point = point;
    }
    made.job.injection = evaluate_injection(*spec, scope);
    made.expect = evaluate_expectations(*spec, scope);
    made.job.tests_allocation =
        std::any_of(made.expect.begin(), made.expect.end(), [](const Expectation& one) {
            return contains(one.outcomes, Outcome::refused) && one.allows_error(kOutOfMemory);
        });
    made.bytes =
        spec->place.blame([&] { return footprint_of(make_plan(made.job, facts.device)).total; });
    return made;
}

Case evaluate_at(const std::shared_ptr<const CaseSpec>& spec, Named<Setting> point, i64 value,
                 const Facts& facts) {
    const SearchSpec& search = spec->search.value();
    point.emplace_back(search.name, integer_setting(search.to.place, value));
    return evaluate_case(spec, point, facts);
}

std::optional<Case> evaluate_point(const std::shared_ptr<const CaseSpec>& spec,
                                   const Named<Setting>& point, const Facts& facts) {
    Scope scope(*spec, point, facts.values);
    if (spec->where && scope.number(*spec->where) == 0) {
        return std::nullopt;
    }
    if (!spec->search) {
        return evaluate_case(spec, point, facts);
    }
    const SearchRange range{scope.integer(spec->search->from), scope.integer(spec->search->to),
                            point};
    if (range.from >= range.to) {
        spec->search->to.place.fail(
            formatted("the range ends at {}, and must end above its start at {}",
                      with_commas(range.to), with_commas(range.from)));
    }
    Case made = evaluate_at(spec, point, range.from, facts);
    evaluate_at(spec, point, range.to, facts);
    made.search = range;
    return made;
}

class Expander {
public:
    explicit Expander(const Facts& facts) : facts_(facts) {}

    std::vector<Case> expand_all(const std::vector<Scenario>& scenarios) {
        u64 points = 0;
        for_each_spec(scenarios, [&](const auto& spec) {
            points += count_points(*spec, facts_.values, kMostCases - points);
            if (points > kMostCases) {
                spec->place.fail(formatted("the sweeps make more cases than the limit of {}",
                                           with_commas(kMostCases)));
            }
        });
        for (const Scenario& scenario : scenarios) {
            const std::size_t first = cases_.size();
            for_each_spec({&scenario, 1}, [&](const auto& spec) { add_cases(spec); });
            for (Case& made : std::span(cases_).subspan(first)) {
                made.cases_in_scenario = cases_.size() - first;
            }
        }
        return std::move(cases_);
    }

private:
    static void for_each_spec(std::span<const Scenario> scenarios, const auto& work) {
        for (const Scenario& scenario : scenarios) {
            for (const auto& spec : scenario.cases) {
                try {
                    work(spec);
                } catch (const NeedsDevice&) {
                    // It is checked once the device is known.
                }
            }
        }
    }

    void add_cases(const std::shared_ptr<const CaseSpec>& spec) {
        const std::size_t before = cases_.size();
        for_each_point(*spec, facts_.values, [&](const Named<Setting>& point) {
            const std::string label = point_label(point);
            std::optional<Case> made;
            try {
                made = evaluate_point(spec, point, facts_);
            } catch (const InputError& error) {
                throw InputError(label.empty() ? error.what()
                                               : formatted("{} (at {})", error.what(), label));
            }
            if (made) {
                made->id = label.empty() ? spec->group : spec->group + "/" + label;
                for (const auto& [name, setting] : point) {
                    made->swept.emplace_back(name, value_label(setting.written));
                }
                add(std::move(*made));
            }
        });
        // With a device known, a `where` that depends on it may rightly leave nothing.
        if (cases_.size() == before && spec->where && facts_.values == nullptr) {
            spec->where->place.fail("this leaves out every point, so the case would test nothing");
        }
    }

    void add(Case made) {
        const auto [earlier, is_new] = owners_.emplace(made.id, made.spec.get());
        if (!is_new) {
            made.spec->place.fail(
                earlier->second == made.spec.get()
                    ? formatted("duplicate id '{}': the sweep has a value twice", made.id)
                    : formatted("duplicate id '{}', first at {}; give one of them another 'name'",
                                made.id, earlier->second->place.describe()));
        }
        cases_.push_back(std::move(made));
    }

    Facts facts_;
    std::vector<Case> cases_;
    std::unordered_map<std::string, const CaseSpec*> owners_;
};

} // namespace

bool Case::expects(Outcome outcome) const {
    return std::any_of(expect.begin(), expect.end(),
                       [&](const Expectation& one) { return contains(one.outcomes, outcome); });
}

std::vector<Case> expand(const std::vector<Scenario>& scenarios, const DeviceFacts& facts) {
    const FactValues values = numeric_facts(facts);
    return Expander({facts, &values}).expand_all(scenarios);
}

std::vector<Case> check_without_device(const std::vector<Scenario>& scenarios) {
    for (const Scenario& scenario : scenarios) {
        if (!scenario.mistakes.empty()) {
            throw InputError(scenario.mistakes.front());
        }
    }
    const DeviceFacts unknown;
    return Expander({unknown, nullptr}).expand_all(scenarios);
}

std::vector<std::string> warnings_of(const std::vector<Scenario>& scenarios) {
    std::vector<std::string> warnings;
    for (const Scenario& scenario : scenarios) {
        warnings.insert(warnings.end(), scenario.mistakes.begin(), scenario.mistakes.end());
        warnings.insert(warnings.end(), scenario.warnings.begin(), scenario.warnings.end());
    }
    return warnings;
}

std::optional<Case> case_with(const Case& original, const std::string& name, i64 value,
                              const DeviceFacts& facts) {
    const FactValues values = numeric_facts(facts);
    const CaseSpec& spec = *original.spec;
    Named<Setting> point = original.point;
    entry_named(point, name) = integer_setting(spec.place, value);
    if (spec.where && Scope(spec, point, &values).number(*spec.where) == 0) {
        return std::nullopt;
    }
    Case made = evaluate_case(original.spec, point, {facts, &values});
    made.id = original.id;
    return made;
}

Case case_at(const Case& searching, i64 value, const DeviceFacts& facts) {
    const FactValues values = numeric_facts(facts);
    Case made =
        evaluate_at(searching.spec, searching.search.value().point, value, {facts, &values});
    made.id = searching.id;
    return made;
}

} // namespace culimit

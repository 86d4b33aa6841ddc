#include "output/compare/comparison_text.h"

#include "support/json.h"

#include <cmath>
#include <set>

namespace culimit {
namespace {

constexpr std::size_t kMostColumns = 8;
constexpr std::size_t kMostFaults = 200;
constexpr std::array kChangeHeadings{"Regressions",
                                     "Failures that the other run has no case for",
                                     "Fixes",
                                     "Other changes",
                                     "Changed limits",
                                     "Timing changes",
                                     "Times that could not be judged"};

std::string value_in(const RunDigest& run, const std::string& part) {
    const std::string* const value = find_named(run.environment, part);
    return value != nullptr && !value->empty() ? *value : "none";
}

std::vector<std::string> differing_parts(const RunSet& set) {
    std::vector<std::string> parts;
    for (const RunDigest* const run : set.runs) {
        for (const auto& part : run->environment) {
            if (!contains(parts, part.first)) {
                parts.push_back(part.first);
            }
        }
    }
    std::erase_if(parts, [&](const std::string& part) {
        return std::all_of(set.runs.begin(), set.runs.end(), [&](const RunDigest* run) {
            return value_in(*run, part) == value_in(*set.runs.front(), part);
        });
    });
    return parts;
}

Table environment_differences(const RunSet& set) {
    Table table{{"Part", "Value", "Runs"}};
    for (const std::string& part : differing_parts(set)) {
        Named<std::vector<std::string>> runs_by_value;
        for (const RunDigest* const run : set.runs) {
            entry_named(runs_by_value, value_in(*run, part)).push_back(run->label);
        }
        for (const auto& [value, labels] : runs_by_value) {
            table.rows.push_back(
                {part, value,
                 labels.size() <= 3 ? joined(labels, ", ") : counted(labels.size(), "run")});
        }
    }
    return table;
}

// A sequence's runs are named by their toolkits, where those tell them apart.
std::map<std::string, std::string> names_of_runs(const RunSet& set) {
    std::set<std::string> toolkits;
    for (const RunDigest* const run : set.runs) {
        toolkits.insert(run->toolkit);
    }
    std::map<std::string, std::string> names;
    for (const RunDigest* const run : set.runs) {
        const bool by_toolkit = set.arrangement == Arrangement::sequence &&
                                toolkits.size() == set.runs.size() && toolkits.size() > 1;
        names[run->label] = by_toolkit ? run->toolkit : run->label;
    }
    return names;
}

Table matrix(const RunSet& set) {
    const auto names = names_of_runs(set);
    Table table{{"Case"}};
    for (const RunDigest* const run : set.runs) {
        table.header.push_back(names.at(run->label));
    }
    for (const Change& change : set.changes) {
        if (!table.rows.empty() && table.rows.back().front() == change.id) {
            continue;
        }
        Row row{change.id};
        for (const RunDigest* const run : set.runs) {
            row.push_back(state_text(case_in(*run, change.id)));
        }
        if (!std::equal(row.begin() + 2, row.end(), row.begin() + 1)) {
            table.rows.push_back(std::move(row));
        }
    }
    return table;
}

Table changes_table(const RunSet& set, ChangeKind kind) {
    const auto names = names_of_runs(set);
    const bool is_fleet = set.arrangement == Arrangement::fleet;
    Table table{{"Case", is_fleet ? "Its peers" : "Before", is_fleet ? "It" : "After",
                 is_fleet ? "Run" : "Changed in"}};
    const bool is_unjudged = kind == ChangeKind::time_not_judged;
    if (is_unjudged) {
        table.header.back() = "Run";
        table.header.emplace_back("Why");
    }
    for (const Change& change : set.changes) {
        if (change.kind == kind) {
            table.rows.push_back({change.id.empty() ? "the whole run" : change.id, change.before,
                                  change.after + (change.sizes_differ ? ", at other sizes" : ""),
                                  names.at(change.run)});
            table.rows.back().insert(table.rows.back().end(), is_unjudged ? 1 : 0, change.why);
        }
    }
    return table;
}

// `name` is that of the later run, where there are several.
void add_weighted_total(Document& document, const TotalTime& total, const std::string& name) {
    const double change_ms = total.after_ms - total.before_ms;
    const bool has_changed = std::abs(change_ms) > total.noise_ms.value_or(0);
    const auto calls = [](const std::optional<double>& count) {
        return counted(static_cast<u64>(std::ceil(count.value_or(0))), "call");
    };
    double named_ms = 0;
    Table table{{"Case", "Calls", "Before", "After", "Change in the total"}};
    for (const TimeShare& share : total.largest_changes) {
        named_ms += share.change_ms();
        table.rows.push_back({share.id, formatted("{}", share.weight),
                              human_seconds(share.before_ms / 1000),
                              human_seconds(share.after_ms / 1000),
                              (share.change_ms() > 0 ? "+" : "-") +
                                  human_seconds(std::abs(share.change_ms()) / 1000)});
    }
    document.add(Heading{name.empty() ? "Your workload" : "Your workload in " + name, 3});
    document.add(Paragraph{
        formatted("Your matrix multiplies take {}: {} before and {} after, for {}.{}{}",
                  has_changed ? formatted("{:.1f}% {}", 100 * std::abs(change_ms) / total.before_ms,
                                          change_ms > 0 ? "longer" : "less time")
                              : formatted("as long, within the noise of {:.1f}%",
                                          100 * total.noise_ms.value_or(0) / total.before_ms),
                  human_seconds(total.before_ms / 1000), human_seconds(total.after_ms / 1000),
                  calls(total.calls),
                  total.calls_left_out > 0
                      ? formatted(" That leaves out {}, for lack of a time that compares.",
                                  calls(total.calls_left_out))
                      : "",
                  !has_changed ? ""
                  : named_ms / change_ms > 0.5
                      ? " The change is mostly in these:"
                      : " The change is spread over many calls, and is largest in these:")});
    if (has_changed) {
        document.add(std::move(table));
    }
}

void add_set(Document& document, const RunSet& set, std::size_t most_rows) {
    const auto add = [&](const char* heading, Table table) {
        if (!table.rows.empty()) {
            document.add(Heading{heading, 3});
            document.add_table(std::move(table), most_rows);
        }
    };
    std::vector<std::string> labels;
    Table incomplete{{"Run", "Why"}};
    for (const RunDigest* const run : set.runs) {
        labels.push_back(run->label);
        if (!run->stopped.empty() && !run->is_empty()) {
            incomplete.rows.push_back({run->label, run->stopped});
        }
    }
    document.add(Heading{set.arrangement == Arrangement::fleet
                             ? formatted("{} peers: {}, {}", labels.size(), set.runs.front()->model,
                                         set.runs.front()->toolkit)
                         : labels.size() <= kMostColumns
                             ? joined(labels, ", then ")
                             : counted(labels.size(), "run") + " in turn"});
    add("What differs in the environment", environment_differences(set));
    add("Incomplete runs", std::move(incomplete));
    if (set.faults.stacks.size() > 1 && !set.faults.rows.empty()) {
        document.add(Heading{"Faults by version", 3});
        document.add_table(set.faults.table(), kMostFaults);
    }
    if (set.has_hunt() && set.runs.size() > 1) {
        for (const auto& [heading, kind] : {std::pair("Findings that came", ChangeKind::regression),
                                            std::pair("Findings that went", ChangeKind::fix)}) {
            Table findings = changes_table(set, kind);
            findings.header.front() = "Finding";
            add(heading, std::move(findings));
        }
        if (!set.changes.empty()) {
            document.add(Paragraph{"A hunt can miss a rare fault. To be sure, run one hunt's "
                                   "findings.json on the other's stack."});
        }
        return;
    }
    if (set.runs.size() > 2 && set.runs.size() <= kMostColumns) {
        add("Cases that differ", matrix(set));
    }
    for (std::size_t kind = 0; kind < kChangeHeadings.size(); ++kind) {
        add(kChangeHeadings.at(kind), changes_table(set, static_cast<ChangeKind>(kind)));
    }
    for (const TotalTime& total : set.totals) {
        if (total.calls) {
            add_weighted_total(document, total,
                               set.totals.size() > 1 ? names_of_runs(set).at(total.run) : "");
        }
    }
    if (set.judged_totals != 0 && set.totals.size() == 1 && !set.totals.front().calls) {
        const TotalTime& total = set.totals.front();
        document.add(Paragraph{formatted(
            "Together, {} took {} before and {} after ({:+.1f}%).", counted(total.cases, "case"),
            human_seconds(total.before_ms / 1000), human_seconds(total.after_ms / 1000),
            100 * (total.after_ms / total.before_ms - 1))});
    }
    Table resized{{"Case"}};
    for (const std::string& id : set.resized) {
        resized.rows.push_back({id});
    }
    add("Evaluated at other sizes", std::move(resized));
}

void add_gaps(Document& document, const std::vector<std::string>& gaps, std::size_t most_rows) {
    Table table{{"Not compared"}};
    for (const std::string& gap : gaps) {
        table.rows.push_back({gap});
    }
    if (!gaps.empty()) {
        document.add(Heading{"Gaps"});
        document.add_table(std::move(table), most_rows);
    }
}

Json faults_json(const FaultHistory& history) {
    Json rows = Json::array();
    for (const FaultRow& row : history.rows) {
        Json& entry = rows.emplace_back(Json{{"fault", row.name},
                                             {"known", row.is_known},
                                             {"regression", row.is_regression},
                                             {"history", row.history}});
        for (std::size_t at = 0; at < history.stacks.size(); ++at) {
            entry["versions"][history.stacks[at].name] = name_of(row.presence[at]);
        }
    }
    return rows;
}

} // namespace

Document fault_document(const FaultHistory& history) {
    Document document{formatted("{} in {}, with {}", counted(history.rows.size(), "fault"),
                                counted(history.stacks.size(), "version"),
                                counted(history.regressions(), "regression"))};
    document.add(history.versions());
    if (!history.rows.empty()) {
        document.add_table(history.table(), kMostFaults);
    }
    add_gaps(document, history.gaps(), kMostFaults);
    return document;
}

std::string fault_json(const FaultHistory& history) {
    return dump({{"regressions", history.regressions()},
                 {"faults", faults_json(history)},
                 {"gaps", history.gaps()}},
                2) +
           '\n';
}

Document comparison_document(const Comparison& comparison, std::size_t most_rows) {
    const u64 fixes = comparison.count(ChangeKind::fix);
    Document document{formatted(
        "{}{}, {} {} in {} compared", comparison.compared() == 0 ? "Nothing to compare: " : "",
        counted(comparison.count(ChangeKind::regression), "regression"), with_commas(fixes),
        fixes == 1 ? "fix" : "fixes", counted(comparison.compared(), "case"))};
    if (const u64 unpaired = comparison.count(ChangeKind::unpaired_failure); unpaired != 0) {
        document.title += formatted(", and {} with no partner", counted(unpaired, "failure"));
    }
    if (comparison.compared() != 0 && std::all_of(comparison.sets.begin(), comparison.sets.end(),
                                                  std::mem_fn(&RunSet::has_hunt))) {
        document.title = formatted("{} came, {} went",
                                   counted(comparison.count(ChangeKind::regression), "finding"),
                                   with_commas(fixes));
    }
    if (comparison.options.max_slowdown) {
        const u64 unjudged = comparison.count(ChangeKind::time_not_judged);
        document.title +=
            formatted("; {} judged{}", counted(comparison.judged_times(), "time"),
                      unjudged != 0 ? formatted(", and {} not", with_commas(unjudged)) : "");
    }
    for (const RunSet& set : comparison.sets) {
        add_set(document, set, most_rows);
    }
    add_gaps(document, comparison.gaps(), most_rows);
    return document;
}

std::string comparison_json(const Comparison& comparison) {
    Json sets = Json::array();
    for (const RunSet& set : comparison.sets) {
        const std::vector<std::string> parts = differing_parts(set);
        Json runs = Json::array();
        for (const RunDigest* const run : set.runs) {
            Json& entry = runs.emplace_back(Json{{"run", run->label},
                                                 {"complete", run->stopped.empty()},
                                                 {"differences", Json::object()}});
            for (const std::string& part : parts) {
                entry["differences"][part] = value_in(*run, part);
            }
        }
        sets.push_back({{"arrangement", name_of(set.arrangement)},
                        {"runs", std::move(runs)},
                        {"compared", set.compared},
                        {"changes", encode(set.changes)},
                        {"total_times", encode(set.totals)},
                        {"faults", faults_json(set.faults)},
                        {"sizes_differ", set.resized}});
    }
    return dump({{"compared", comparison.compared()},
                 {"regressions", comparison.count(ChangeKind::regression)},
                 {"fixes", comparison.count(ChangeKind::fix)},
                 {"unpaired_failures", comparison.count(ChangeKind::unpaired_failure)},
                 {"times_judged", comparison.judged_times()},
                 {"times_not_judged", comparison.count(ChangeKind::time_not_judged)},
                 {"gaps", comparison.gaps()},
                 {"exit_code", comparison.exit_code()},
                 {"sets", std::move(sets)}},
                2) +
           '\n';
}

} // namespace culimit

#include "cli/commands.h"
#include "output/faults/bug_catalogue.h"
#include "output/formats/health_rules_page.h"
#include "output/terminal/console.h"
#include "scenario/scenario_schema.h"
#include "scenario/selection.h"
#include "support/json.h"

namespace culimit {
namespace {

std::vector<std::string> suites_of(const Scenario& scenario) {
    std::vector<std::string> suites = suite_names();
    std::erase_if(suites, [&](const std::string& suite) { return !is_in_suite(scenario, suite); });
    return suites;
}

std::string allowed_values(const Parameter& parameter) {
    if (parameter.kind == ParameterKind::text || parameter.kind == ParameterKind::list) {
        return std::string(name_of(parameter.kind));
    }
    if (parameter.kind == ParameterKind::duration) {
        return "a time";
    }
    if (parameter.kind != ParameterKind::number) {
        return parameter.kind == ParameterKind::flag ? "true, false"
                                                     : joined(parameter.choices, ", ");
    }
    return parameter.allows_fractions ? "any number"
           : parameter.most == kLargestSize
               ? formatted("{} or more", with_commas(parameter.least))
               : formatted("{} to {}", with_commas(parameter.least), with_commas(parameter.most));
}

Json parameter_json(const Parameter& parameter) {
    Json json{
        {"name", parameter.name}, {"kind", name_of(parameter.kind)}, {"help", parameter.help}};
    if (!parameter.is_required()) {
        json["default"] = parameter.default_value;
    }
    if (parameter.kind == ParameterKind::choice) {
        json["choices"] = parameter.choices;
    } else if (parameter.kind == ParameterKind::number && !parameter.allows_fractions) {
        json["least"] = parameter.least;
        json["most"] = parameter.most;
    }
    return json;
}

std::vector<std::string_view> checks_of(const Probe& routine) {
    std::vector<std::string_view> names(routine.checks.size());
    std::ranges::transform(routine.checks, names.begin(),
                           [](CheckKind kind) { return name_of(kind); });
    return names;
}

std::string routine_table() {
    std::string table = "\n## Library routines\n\n`culimit list NAME` shows every parameter of a "
                        "routine, with its meaning and its "
                        "default.\n\n"
                        "| Routine | Library | What it does | Types | Required sizes | Checks "
                        "|\n|---|---|---|---|---|---|\n";
    for (const Probe& probe : all_probes()) {
        std::vector<std::string_view> required;
        for (const Parameter& parameter : probe.parameters) {
            required.insert(required.end(), parameter.is_required() ? 1 : 0, parameter.name);
        }
        const Parameter* const type = probe.find("type");
        if (probe.is_routine()) {
            table += formatted("| `{}` | {} | {} | {} | {} | {} |\n", probe.name,
                               probe.tested_libraries.front(), probe.summary,
                               type != nullptr ? joined(type->choices, ", ") : "",
                               joined(required, ", "), joined(checks_of(probe), ", "));
        }
    }
    return table;
}

std::string as_json() {
    Json json{{"suites", suite_names()}};
    for (const Scenario& scenario : shipped_scenarios()) {
        json["scenarios"].push_back({{"name", scenario.name},
                                     {"suites", suites_of(scenario)},
                                     {"description", scenario.description}});
    }
    for (const Probe& probe : all_probes()) {
        Json& entry =
            json["probes"].emplace_back(Json{{"name", probe.name}, {"summary", probe.summary}});
        if (probe.is_routine()) {
            entry["library"] = probe.tested_libraries.front();
            entry["checks"] = checks_of(probe);
        }
        for (const Parameter& parameter : probe.parameters) {
            entry["parameters"].push_back(parameter_json(parameter));
        }
    }
    return dump(json, 2) + '\n';
}

std::string as_markdown() {
    std::string page = "# Probes\n\nA probe is a kind of test that a scenario can "
                       "use. This page lists the built-in scenarios, and then each probe's "
                       "parameters. `culimit list --markdown` prints it.\n\n"
                       "## Scenarios\n\n| Scenario | Suites | What it tests |\n|---|---|---|\n";
    for (const Scenario& scenario : shipped_scenarios()) {
        page += formatted("| `{}` | {} | {} |\n", scenario.name, joined(suites_of(scenario), ", "),
                          scenario.description);
    }
    for (const Probe& probe : all_probes()) {
        if (probe.is_routine()) {
            continue;
        }
        page += formatted(
            "\n## `{}`\n\n{}\n\n| Parameter | Values | Default | Meaning |\n|---|---|---|---|\n",
            probe.name, probe.summary);
        for (const Parameter& parameter : probe.parameters) {
            page += formatted(
                "| `{}` | {} | {} | {} |\n", parameter.name, allowed_values(parameter),
                parameter.is_required() ? "required" : formatted("`{}`", parameter.default_value),
                parameter.help);
        }
    }
    return page + routine_table();
}

void print_probe(const Probe& probe, Console& console) {
    console.line(Style::heading, formatted("Probe {}", probe.name),
                 formatted(": {}", probe.summary));
    for (const Parameter& parameter : probe.parameters) {
        console.line(formatted("  {:13} {}; {}{}", parameter.name, allowed_values(parameter),
                               parameter.is_required() ? "required" : "default ",
                               parameter.default_value));
        console.line(formatted("  {:13} {}", "", parameter.help));
    }
}

// Those of the probe `program`, each with its types and its spellings.
void print_operations() {
    std::string text;
    for (const compiler::Operation& one : compiler::all_operations()) {
        if (one.is_partial) {
            continue;
        }
        std::vector<std::string_view> operands;
        std::ranges::transform(one.operands, std::back_inserter(operands), &compiler::Type::name);
        text += formatted("{}({}){}{}\n", one.name, joined(operands, ", "),
                          one.has_value() ? " -> " : "", one.result->name);
        for (const compiler::Language language :
             {compiler::Language::cpp, compiler::Language::ptx}) {
            const std::string& spelling = one.spelling(language);
            text += spelling.empty() ? "" : formatted("    {}: {}\n", name_of(language), spelling);
        }
    }
    print_text(text);
}

void print_document(const Document& document, bool in_markdown) {
    if (in_markdown) {
        print_text(as_markdown(document));
        return;
    }
    Console console;
    console.line(Style::heading, document.title);
    for (const std::string& line : as_plain_lines(document)) {
        console.line(line);
    }
}

void print_named(const std::string& name, bool in_markdown) {
    const std::string word = lowered(trimmed(name));
    if (word == "bugs") {
        print_document(bug_catalogue(in_markdown), in_markdown);
    } else if (const std::optional<Document> page = bug_page(word)) {
        print_document(*page, in_markdown);
    } else if (in_markdown) {
        throw InputError("--markdown takes no name, 'bugs' or the name of a bug; this is an " +
                         unknown_bug(word));
    } else if (word == "operations") {
        print_operations();
    } else {
        try {
            Console console;
            print_probe(find_probe(name), console);
        } catch (const ValueError& error) {
            // Every bug's name has a dash, and no probe's has.
            throw InputError(word.find('-') == std::string::npos ? error.what()
                                                                 : unknown_bug(word));
        }
    }
}

void print_list() {
    Console console;
    console.line(Style::heading, "Suites", ": " + joined(suite_names(), ", "));
    console.line();
    console.line(Style::heading, "Scenarios");
    for (const Scenario& scenario : shipped_scenarios()) {
        console.line(formatted("  {} ({})", scenario.name, joined(suites_of(scenario), ", ")));
        console.line("      " + scenario.description);
    }
    for (const Probe& probe : all_probes()) {
        if (!probe.is_routine()) {
            console.line();
            print_probe(probe, console);
        }
    }
    console.line();
    console.line(Style::heading, "Library routines",
                 ": 'culimit list NAME' shows the parameters of one");
    for (const Probe& probe : all_probes()) {
        if (probe.is_routine()) {
            console.line(formatted("  {:21} {:9} {}", probe.name, probe.tested_libraries.front(),
                                   probe.summary));
        }
    }
    console.line();
    console.line(Style::heading, "Known bugs",
                 ": 'culimit list bugs' names them, and 'culimit list NAME' shows one");
}

} // namespace

int perform(const ListArguments& arguments) {
    if (!arguments.name.empty()) {
        print_named(arguments.name, arguments.markdown);
    } else if (arguments.schema) {
        print_text(scenario_schema());
    } else if (arguments.health) {
        print_text(health_rules_markdown());
    } else if (arguments.json || arguments.markdown) {
        print_text(arguments.json ? as_json() : as_markdown());
    } else {
        print_list();
    }
    return kExitPassed;
}

} // namespace culimit

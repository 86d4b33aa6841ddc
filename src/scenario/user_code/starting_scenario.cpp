#include "scenario/user_code/starting_scenario.h"

#include "scenario/user_code/starting_arguments.h"

namespace culimit {
namespace {

// On one line, as a person would write it.
std::string line_of(const Json& json) {
    if (!json.is_structured()) {
        return dump(json);
    }
    std::vector<std::string> parts;
    for (const auto& member : json.items()) {
        parts.push_back((json.is_object() ? dump(member.key()) + ": " : "") +
                        line_of(member.value()));
    }
    return json.is_object() ? formatted("{{ {} }}", joined(parts, ", "))
                            : formatted("[{}]", joined(parts, ", "));
}

// Each on a line of its own, and each member of a struct too.
std::string argument_lines(const Json& arguments, const std::string& indent) {
    std::vector<std::string> lines;
    for (Json argument : arguments) {
        const Json members = argument.value("struct", Json());
        argument.erase("struct");
        const std::string line = indent + "  " + line_of(argument);
        lines.push_back(members.is_null()
                            ? line
                            : formatted("{}, \"struct\": {} }}", line.substr(0, line.size() - 2),
                                        argument_lines(members, indent + "  ")));
    }
    return formatted("[\n{}\n{}]", joined(lines, ",\n"), indent);
}

// The members of an object, without its braces.
std::string members_line(const Json& object) {
    const std::string line = line_of(object);
    return line.substr(2, line.size() - 4);
}

Json launch_of(const LaunchHints& hints, const SizeGuess& sizes) {
    constexpr u64 kTile = 16;
    const bool has_rows = sizes.shape.size() > 1;
    Json launch{{"grid", has_rows && !hints.numbers_its_threads
                             ? sizes.swept
                             : formatted("ceil_div({}, block)", sizes.count())},
                {"block", hints.block}};
    if (hints.is_cooperative) {
        launch.update({{"grid", "device.multiprocessors"}, {"cooperative", true}});
    } else if (hints.uses_y && has_rows) {
        launch = {{"grid", Json::array({formatted("ceil_div({}, block)", sizes.row_length()),
                                        formatted("ceil_div({}, block_y)", sizes.swept)})},
                  {"block", {kTile, kTile}}};
    }
    if (hints.has_dynamic_shared) {
        launch["shared"] = "32 KiB";
    }
    return launch;
}

Json boundaries_of(const SizeGuess& sizes, std::set<int> powers) {
    const std::string row =
        sizes.shape.size() > 2 ? "(" + sizes.row_length() + ")" : sizes.row_length();
    Json around = Json::array({256, "2^16"});
    if (!sizes.own_value.empty() && sizes.own_value != "256" && sizes.own_value != "2^16") {
        around.push_back(expression_json(sizes.own_value));
    }
    powers.insert({23, 24, 31, 32});
    for (const int power : powers) {
        around.push_back(formatted("2^{}{}{}", power, row.empty() ? "" : " / ", row));
    }
    return around;
}

std::string guess_lines(const CalleeOutline& callee, const StartingArguments& arguments) {
    std::vector<std::string> guesses = arguments.guesses;
    guesses.emplace_back(callee.launch ? "the shapes, sizes and launch below suit the code"
                                       : "the shapes and sizes below suit the code");
    std::ranges::transform(guesses, guesses.begin(),
                           [](const std::string& guess) { return dump(guess); });
    return formatted("\"guesses\": [\n        {}\n      ]", joined(guesses, ",\n        "));
}

std::string case_for(const StartingFile& file, CalleeOutline callee,
                     std::vector<std::string>& names, std::vector<std::string>& notes) {
    // With tiles of 16, rows of 65,536 keep a grid's y within its limit.
    const bool is_tiled = callee.launch && callee.launch->uses_y;
    const SizeGuess sizes = guess_sizes(name_parameters(callee), file.shapes,
                                        file.kind == CodeKind::python, is_tiled ? 65536 : 4096);
    const StartingArguments arguments = starting_arguments(callee, sizes, file.shapes);
    add_missing(names, arguments.names);
    if (!arguments.notes.empty()) {
        notes.push_back(formatted("{}: {}.", callee.entry, joined(arguments.notes, "; ")));
    }
    std::vector<std::string> lines{
        members_line({{"name", callee.entry}, {"probe", callee.launch ? "kernel" : "call"}})};
    lines.push_back(guess_lines(callee, arguments));
    Json vars;
    Json sweep;
    for (const auto& [name, value] : sizes.vars) {
        if (name == sizes.guessed_width) {
            // Narrow rows and odd ones take other paths. The odd are last, since they may fault.
            sweep[name] = {expression_json(value), 128, 1001};
        } else {
            vars[name] = expression_json(value);
        }
        names.push_back(name);
    }
    if (!vars.is_null()) {
        lines.push_back(members_line({{"vars", vars}}));
    }
    sweep[sizes.swept] = {{"around", boundaries_of(sizes, arguments.powers)}};
    lines.push_back(members_line({{"sweep", sweep}}));
    std::vector<std::string> limits = arguments.limits;
    // Long rows may pass the smaller boundaries at once.
    if (sizes.shape.size() > 1 && !file.shapes.empty()) {
        limits.push_back(sizes.swept + " > 0");
    }
    if (is_tiled && !callee.launch->is_cooperative && !sizes.guessed_width.empty()) {
        limits.push_back(formatted("{} <= 65535 * block_y", sizes.swept));
    }
    if (!limits.empty()) {
        lines.push_back(members_line({{"where", joined(limits, " and ")}}));
    }
    Json code{{file.kind == CodeKind::python    ? "python"
               : file.kind == CodeKind::library ? "library"
                                                : "source",
               file.path},
              {callee.launch ? "entry" : "function", callee.entry}};
    if (!file.options.empty()) {
        code["options"] = file.options;
    }
    if (callee.arrays != ArrayKind::dlpack) {
        code["arrays"] = name_of(callee.arrays);
    }
    std::vector<std::string> params{members_line(code)};
    if (callee.launch) {
        params.push_back(members_line(launch_of(*callee.launch, sizes)));
    }
    params.push_back("\"args\": " + argument_lines(arguments.list, "        "));
    return formatted("    {{ {},\n      \"params\": {{\n        {} }} }}",
                     joined(lines, ",\n      "), joined(params, ",\n        "));
}

} // namespace

std::string starting_scenario(const StartingFile& file, const std::vector<CalleeOutline>& callees,
                              std::vector<std::string>& notes) {
    std::vector<std::string> cases;
    std::vector<std::string> names;
    for (const CalleeOutline& callee : callees) {
        if (const std::string obstacle = obstacle_to_call(callee); !obstacle.empty()) {
            notes.push_back(formatted("{}: left out, since {}.", callee.entry, obstacle));
        } else {
            cases.push_back(case_for(file, callee, names, notes));
        }
    }
    if (cases.empty()) {
        throw InputError(formatted("{}: nothing in it can be called from a scenario", file.path),
                         joined(notes, "\n"));
    }
    for (const auto& [name, axes] : file.shapes) {
        if (!name.empty() && !contains(names, name)) {
            throw InputError("--shape: " +
                             unknown_word("parameter", name, {names.begin(), names.end()}));
        }
    }
    return formatted("{{\n  \"cases\": [\n{}\n  ]\n}}\n", joined(cases, ",\n"));
}

} // namespace culimit

#include "model/case_id.h"
#include "model/operators/declaration.h"
#include "scenario/likely_mistakes.h"
#include "scenario/lists.h"
#include "scenario/name_check.h"
#include "scenario/parameter_case.h"
#include "scenario/setting_reader.h"
#include "scenario/user_code/call_reader.h"

#include <filesystem>
#include <unordered_map>

namespace culimit {
namespace {

constexpr std::size_t kLongestName = 200;
constexpr std::size_t kMostNames = 256;

std::string read_name(const JsonNode& node) {
    std::string name = trimmed(node.string());
    if (name.empty() || name.size() > kLongestName) {
        node.place.fail(formatted("a name has 1 to {} characters", kLongestName));
    }
    return name;
}

template <class Enum> Enum read_word(const JsonNode& node, std::string_view kind) {
    return node.place.blame([&] { return parse_name<Enum>(kind, node.string()); });
}

// The members of an object that may be absent.
const std::vector<JsonNode>& members_of(const JsonNode* node) {
    static const std::vector<JsonNode> none;
    if (node != nullptr && node->members().size() > kMostNames) {
        node->place.fail(formatted("more keys than the limit of {}", kMostNames));
    }
    return node != nullptr ? node->members() : none;
}

Named<Setting> read_vars(const JsonNode& owner, const CaseSpec* spec) {
    Named<Setting> vars;
    for (const JsonNode& var : members_of(owner.find("vars"))) {
        if (!is_name(var.key)) {
            var.place.fail(
                "a var's name is made of letters, digits and _, and is not a reserved word");
        }
        if (spec != nullptr && spec->parameter_at(var.key) != nullptr) {
            var.place.fail(formatted("'{}' is both a var and a parameter of {} in 'params'",
                                     var.key, spec->probe->name));
        }
        vars.emplace_back(var.key, read_setting(var));
    }
    return vars;
}

ExpectationSpec read_expectation(const JsonNode& node) {
    const bool detailed = node.kind == JsonNode::Kind::object;
    if (detailed) {
        node.allow_only({"outcome", "first_bad", "error", "diagnosis", "supported"});
    }
    ExpectationSpec expectation;
    if (!detailed && node.kind != JsonNode::Kind::list) {
        std::vector<std::string_view> words = all_names<Outcome>();
        words.insert(words.end(), {"supported", "unsupported"});
        const std::string_view word =
            node.place.blame([&] { return words[choose("outcome", node.string(), words)]; });
        if (const bool supported = word == "supported"; supported || word == "unsupported") {
            return {
                {.outcomes = {supported ? Outcome::ok : Outcome::refused}, .supported = supported}};
        }
    }
    for (const JsonNode* const item : (detailed ? node.require("outcome") : node).one_or_many()) {
        expectation.fixed.outcomes.push_back(read_word<Outcome>(*item, "outcome"));
        if (expectation.fixed.outcomes.back() == Outcome::not_run) {
            item->place.fail(
                "a case that does not run cannot pass, so 'not_run' cannot be expected");
        }
    }
    if (const JsonNode* const first_bad = detailed ? node.find("first_bad") : nullptr) {
        expectation.first_bad = read_setting(*first_bad);
    }
    if (const JsonNode* const errors = detailed ? node.find("error") : nullptr) {
        for (const JsonNode* const item : errors->one_or_many()) {
            expectation.fixed.errors.push_back(read_name(*item));
        }
    }
    if (const JsonNode* const diagnosis = detailed ? node.find("diagnosis") : nullptr) {
        expectation.fixed.diagnosis = read_word<Cause>(*diagnosis, "diagnosis");
    }
    if (const JsonNode* const supported = detailed ? node.find("supported") : nullptr) {
        expectation.fixed.supported = supported->flag();
        if (!supported->flag() && expectation.fixed.outcomes != std::vector{Outcome::refused}) {
            supported->place.fail("a call that is not supported has the outcome 'refused'");
        }
    }
    if (detailed && node.members().size() > (expectation.fixed.supported ? 2 : 1) &&
        expectation.fixed.outcomes == std::vector{Outcome::ok}) {
        node.place.fail("the outcome 'ok' has no 'first_bad', 'error' or 'diagnosis'");
    }
    return expectation;
}

void read_injection(const JsonNode& node, CaseSpec& spec) {
    if (node.kind == JsonNode::Kind::object) {
        node.allow_only({"corrupt"});
        spec.inject = InjectionKind::corrupt;
        spec.corrupt_index = read_setting(node.require("corrupt"));
        return;
    }
    spec.inject = read_word<InjectionKind>(node, "fault");
    if (spec.inject == InjectionKind::corrupt) {
        node.place.fail(R"(say which element: {"corrupt": INDEX})");
    }
}

void read_conduct(const JsonNode& node, CaseSpec& spec) {
    if (const JsonNode* const expect = node.find("expect")) {
        for (const JsonNode* const item : expect->one_or_many()) {
            spec.expect.push_back(read_expectation(*item));
        }
    }
    if (const JsonNode* const guard = node.find("guard")) {
        spec.guard = read_word<Guard>(*guard, "guard");
    }
    if (const JsonNode* const may_fault = node.find("may_fault")) {
        spec.may_fault = may_fault->flag();
    }
    if (const JsonNode* const seed = node.find("data_seed")) {
        spec.data_seed = lowered(trimmed(seed->scalar()));
        if (spec.data_seed.empty() || spec.data_seed.size() > 16 ||
            spec.data_seed.find_first_not_of("0123456789abcdef") != std::string::npos) {
            seed->place.fail(R"(a data seed is up to 16 hexadecimal digits, such as "5eed")");
        }
    }
    if (const JsonNode* const weight = node.find("weight")) {
        spec.weight =
            weight->place.blame([&] { return evaluate_constant(weight->scalar()).to_double(); });
        if (*spec.weight <= 0) {
            weight->place.fail("a weight is how often the call is made, and so is above 0");
        }
    }
    if (const JsonNode* const timeout = node.find("timeout")) {
        spec.timeout_s = timeout->place.blame([&] { return parse_duration(timeout->scalar()); });
    }
    if (const JsonNode* const inject = node.find("inject")) {
        read_injection(*inject, spec);
    }
    if (const JsonNode* const guesses = node.find("guesses")) {
        if (guesses->kind != JsonNode::Kind::list || !runs_users_code(spec.probe->name)) {
            guesses->place.fail("'guesses' is a list of sentences, for a case of your own code");
        }
        for (const JsonNode& guess : guesses->children) {
            spec.has_guesses |= !guess.string().empty();
        }
    }
}

void read_variation(const JsonNode& node, CaseSpec& spec) {
    for (const JsonNode& axis : members_of(node.find("sweep"))) {
        spec.sweep.push_back(read_axis(axis, spec.parameter_at(axis.key)));
    }
    if (const JsonNode* const where = node.find("where")) {
        spec.where = read_setting(*where);
    }
    if (const JsonNode* const search = node.find("search")) {
        spec.search = read_search(*search, *spec.probe);
        if (contains(names_of_each(spec.sweep), spec.search->name)) {
            search->place.fail(formatted("'{}' is both swept and searched", spec.search->name));
        }
    }
}

// Returns the case's default name.
std::string read_params(const JsonNode& node, CaseSpec& spec, const std::string& folder) {
    const std::vector<std::string> varied = varied_names(spec);
    const JsonNode* const params = node.find("params");
    if (params != nullptr) {
        params->allow_only(spec.probe->parameter_names());
    }
    std::vector<std::string> labels;
    for (const JsonNode& param : runs_users_code(spec.probe->name)
                                     ? plain_params(*spec.probe, members_of(params))
                                     : members_of(params)) {
        if (contains(varied, param.key)) {
            param.place.fail(formatted("'{}' is fixed here and also swept or searched", param.key));
        }
        spec.settings.emplace_back(param.key, read_setting(param, spec.probe->find(param.key)));
        Setting& setting = spec.settings.back().second;
        const bool is_path = param.key == "source" || param.key == "python";
        if (param.key == "python" && setting.written != kTorchOperators) {
            const std::filesystem::path path = std::filesystem::path(folder) / setting.written;
            setting = make_setting(setting.place, path.lexically_normal().string(),
                                   spec.probe->find(param.key));
        }
        const std::string& written = setting.written;
        // An id is the same wherever the file lies.
        labels.push_back(param.key + "=" +
                         value_label(is_path ? written.substr(written.rfind('/') + 1) : written));
    }
    if (spec.search) {
        labels.push_back("search=" + spec.search->name);
    }
    return formatted("{}{}{}", spec.probe->name, labels.empty() ? "" : ":", joined(labels, ","));
}

bool is_unset(const CaseSpec& spec, const Parameter& parameter) {
    const std::string key = spec.key_of(parameter.name);
    return !parameter.is_read_apart && find_named(spec.settings, key) == nullptr &&
           !contains(varied_names(spec), key);
}

// Makes a default mean the parameters that it names, and not the case's vars.
void use_keys(const CaseSpec& spec, Expression& default_value) {
    if (default_value.kind == Expression::Kind::name) {
        default_value.symbol = spec.key_of(default_value.symbol);
    }
    for (Expression& operand : default_value.operands) {
        use_keys(spec, operand);
    }
}

// Each is parsed once.
const Setting& default_setting(const Parameter& parameter) {
    thread_local std::unordered_map<const Parameter*, Setting> parsed;
    if (!parsed.contains(&parameter)) {
        parsed.emplace(&parameter, make_setting({}, parameter.default_value, &parameter));
    }
    return parsed.at(&parameter);
}

void add_defaults(CaseSpec& spec) {
    spec.settings.reserve(spec.settings.size() + spec.probe->parameters.size());
    for (const Parameter& parameter : spec.probe->parameters) {
        if (is_unset(spec, parameter) && !parameter.is_required()) {
            Setting setting = default_setting(parameter);
            if (!spec.hidden_parameters.empty()) {
                Expression expression = setting.expression();
                use_keys(spec, expression);
                setting = {{}, setting.written, std::move(expression)};
            }
            setting.place = {spec.place.file, spec.place.line,
                             formatted("{}: the default of '{}'", spec.place.path, parameter.name)};
            setting.is_default = true;
            spec.settings.emplace_back(spec.key_of(parameter.name), std::move(setting));
        }
    }
}

// A swept name that is no parameter and that nothing uses is a misspelling.
void require_used(const JsonNode* varied, const Probe& probe, const std::vector<std::string>& used,
                  const Named<Setting>& vars) {
    std::vector<std::string_view> allowed = probe.parameter_names();
    std::erase_if(allowed, [&](std::string_view name) { return probe.find(name) == nullptr; });
    for (const std::string& name : used) {
        if (is_name(name) && !contains(allowed, name)) {
            allowed.emplace_back(name);
        }
    }
    for (const auto& [name, setting] : vars) {
        allowed.emplace_back(name);
    }
    for (const JsonNode& axis : members_of(varied)) {
        if (contains(probe.parameter_names(), axis.key) && !contains(allowed, axis.key)) {
            axis.place.fail(
                formatted("'{}' cannot be swept; write a case for each value", axis.key));
        }
    }
    if (varied != nullptr) {
        varied->allow_only(allowed);
    }
}

// So a parameter that a probe gains cannot change what a scenario means.
void hide_parameters_behind_vars(const JsonNode& node, const Named<Setting>& scenario_vars,
                                 CaseSpec& spec) {
    const auto has = [&](const char* part, std::string_view name) {
        return node.find(part) != nullptr && node.find(part)->find(name) != nullptr;
    };
    for (const std::string_view name : spec.probe->parameter_names()) {
        const bool is_var = has("vars", name) || (find_named(scenario_vars, name) != nullptr &&
                                                  !has("sweep", name) && !has("search", name));
        if (is_var && !has("params", name) && spec.probe->find(name) != nullptr) {
            spec.hidden_parameters.push_back(name);
        }
    }
}

// One that nothing uses was meant as the parameter, which would silently stay at its default.
void require_hiding_vars_used(const JsonNode& node, const CaseSpec& spec,
                              const std::vector<std::string>& used) {
    for (const char* const part : {"vars", "sweep", "search"}) {
        for (const JsonNode& var : members_of(node.find(part))) {
            if (contains(spec.hidden_parameters, var.key) && !contains(used, var.key)) {
                var.place.fail(formatted("'{}' is a parameter of {}, and also a var that the case "
                                         "does not use; set it in 'params', or remove the var",
                                         var.key, spec.probe->name));
            }
        }
    }
}

CaseSpec read_case(JsonNode& node, const JsonNode& root, const Scenario& scenario,
                   const Named<Setting>& scenario_vars, CallReader& calls) {
    node.allow_only({"name", "description", "probe", "params", "vars", "sweep", "where", "search",
                     "expect", "guard", "may_fault", "timeout", "inject", "data_seed", "guesses",
                     "weight"});
    CaseSpec spec{
        .place = node.place, .scenario = scenario.name, .shipped = scenario.source.shipped};
    const JsonNode& probe = node.require("probe");
    spec.probe = probe.place.blame([&] { return &find_probe(probe.string()); });
    if (const JsonNode* const description = node.find("description")) {
        description->string();
    }
    respell_parameters(node, *spec.probe, root.find("vars"));
    hide_parameters_behind_vars(node, scenario_vars, spec);
    read_variation(node, spec);
    read_conduct(node, spec);
    const std::string default_name = read_params(node, spec, scenario.source.folder);
    const JsonNode* const name = node.find("name");
    spec.group = name_label(scenario.name) + "/" +
                 (name != nullptr ? name_label(read_name(*name)) : default_name);

    const Named<Setting> vars = read_vars(node, &spec);
    std::copy_if(vars.begin(), vars.end(), std::back_inserter(spec.settings),
                 [&](const auto& var) { return !contains(varied_names(spec), var.first); });
    add_defaults(spec);
    if (runs_users_code(spec.probe->name)) {
        spec.call = calls.read(node.require("params"), spec, scenario_vars);
    }
    const std::vector<std::string> used = resolve_names(spec, scenario_vars);
    require_hiding_vars_used(node, spec, used);
    require_used(node.find("sweep"), *spec.probe, used, vars);
    require_used(node.find("search"), *spec.probe, used, vars);
    for (const Parameter& parameter : spec.probe->parameters) {
        if (is_unset(spec, parameter)) {
            node.place.fail(formatted("{} needs '{}' in params, sweep or search", spec.probe->name,
                                      parameter.name));
        }
    }
    return spec;
}

// A file that is not among `files` is added to them, if `read_more` finds it.
SourceReader keeping_in(std::vector<SourceFile>& files, const SourceReader& read_more) {
    return [&](const std::string& path) -> std::optional<std::string> {
        for (const SourceFile& file : files) {
            if (file.path == path) {
                return file.text;
            }
        }
        std::optional<std::string> text = read_more ? read_more(path) : std::nullopt;
        if (text) {
            files.push_back({path, *text});
        }
        return text;
    };
}

} // namespace

Scenario read_scenario(ScenarioSource source, const SourceReader& read_more) {
    JsonNode root = parse_json(source.text, source.file);
    if (root.kind == JsonNode::Kind::list || root.find("probe") != nullptr) {
        root.place.fail(R"(a scenario holds its cases in a list: {"cases": [ ... ]})");
    }
    root.allow_only(
        {"$schema", "name", "description", "tags", "vars", "include", "lists", "cases"});
    const JsonNode* const name = root.find("name");
    Scenario scenario;
    scenario.name =
        name != nullptr ? read_name(*name) : std::filesystem::path(source.file).stem().string();
    scenario.source = std::move(source);
    if (const JsonNode* const description = root.find("description")) {
        scenario.description = description->string();
    }
    const JsonNode* const tags = root.find("tags");
    if (tags != nullptr && (tags->kind != JsonNode::Kind::list || !tags->children.empty())) {
        for (const JsonNode* const tag : tags->one_or_many()) {
            scenario.tags.push_back(lowered(read_name(*tag)));
        }
    }
    const Named<Setting> vars = read_vars(root, nullptr);
    const SourceReader read = keeping_in(scenario.source.files, read_more);
    expand_lists(root, read, [&](const JsonNode& list) { find_split_numbers(scenario, list); });
    CallReader calls(read, scenario.source.folder);
    scenario.cases.reserve(root.require("cases").one_or_many().size());
    for (JsonNode& entry : case_entries(root)) {
        scenario.cases.push_back(
            std::make_shared<const CaseSpec>(read_case(entry, root, scenario, vars, calls)));
    }
    find_likely_mistakes(scenario, vars);
    if (std::ranges::none_of(scenario.cases, [](const auto& spec) {
            return spec->call || spec->probe->name == kOperatorProbe;
        })) {
        scenario.source.folder.clear();
    }
    return scenario;
}

std::vector<Scenario> read_scenarios(const std::vector<ScenarioSource>& sources) {
    std::vector<Scenario> scenarios;
    scenarios.reserve(sources.size());
    for (const ScenarioSource& source : sources) {
        scenarios.push_back(read_scenario(source));
    }
    return scenarios;
}

} // namespace culimit

#include "scenario/known/known_fault.h"

#include "model/compiler/pattern.h"
#include "model/operators/declaration.h"
#include "model/result/environment.h"
#include "scenario/known/condition.h"
#include "support/embedded.h"

namespace culimit {
namespace {

std::string optional_text(const JsonNode& entry, std::string_view key) {
    const JsonNode* const node = entry.find(key);
    return node != nullptr ? node->string() : "";
}

std::string read_component(const JsonNode& node) {
    std::vector<std::string_view> names = names_of_each(all_libraries());
    names.push_back(kDriverComponent);
    names.insert(names.end(), kFrameworks.begin(), kFrameworks.end());
    for (const std::string_view name : names) {
        if (lowered(name) == lowered(trimmed(node.string()))) {
            return std::string(name);
        }
    }
    node.place.fail(unknown_word("component", node.string(), names));
}

std::string read_version(const JsonNode& entry, const JsonNode* node) {
    if (node == nullptr) {
        return {};
    }
    std::string version = trimmed(node->scalar());
    if (version.empty() || version.find_first_not_of("0123456789.") != std::string::npos) {
        node->place.fail("a version is numbers with dots between them, such as \"12.6.3\"");
    }
    if (entry.find("component") == nullptr) {
        node->place.fail("say whose version this is, with 'component'");
    }
    return version;
}

Expectation read_symptom(const JsonNode& entry) {
    Expectation symptom;
    for (const JsonNode* const item : entry.require("outcome").one_or_many()) {
        const Outcome outcome =
            item->place.blame([&] { return parse_name<Outcome>("outcome", item->string()); });
        if (outcome == Outcome::ok || outcome == Outcome::not_run) {
            item->place.fail(formatted("'{}' is no fault", name_of(outcome)));
        }
        symptom.outcomes.push_back(outcome);
    }
    if (const JsonNode* const errors = entry.find("error")) {
        for (const JsonNode* const item : errors->one_or_many()) {
            symptom.errors.push_back(trimmed(item->string()));
        }
    }
    return symptom;
}

// Its names must be known to each of the probes. Every run reads the shipped list, so a test checks
// those of that one instead.
std::optional<Expression> read_condition(const JsonNode* node, const KnownFault& fault,
                                         bool sees_result) {
    if (node == nullptr) {
        return std::nullopt;
    }
    return node->place.blame([&] {
        Expression condition = parse_expression(node->scalar());
        for (std::size_t at = 0; !fault.shipped && at < fault.probes.size(); ++at) {
            check_condition(condition, *fault.probes[at], sees_result);
        }
        return condition;
    });
}

std::vector<const Probe*> read_probes(const JsonNode& node) {
    std::vector<const Probe*> probes;
    for (const JsonNode* const item : node.one_or_many()) {
        probes.push_back(item->place.blame([&] { return &find_probe(item->string()); }));
    }
    if (probes.empty()) {
        node.place.fail("name at least one probe");
    }
    return probes;
}

void read_miscompile(const JsonNode& entry, KnownFault& fault) {
    if (const JsonNode* const patterns = entry.find("pattern")) {
        if (!contains(fault.probes, &find_probe(kProgramProbe))) {
            patterns->place.fail(formatted("only the probe '{}' has patterns", kProgramProbe));
        }
        for (const JsonNode* const pattern : patterns->one_or_many()) {
            fault.patterns.push_back(trimmed(pattern->string()));
            pattern->place.blame([&] { check_names(compiler::parse_pattern(pattern->string())); });
        }
    }
    if (const JsonNode* const architectures = entry.find("tested_on")) {
        for (const JsonNode* const one : architectures->one_or_many()) {
            const std::string name = lowered(trimmed(one->string()));
            if (!name.starts_with("sm_") || name.size() < 5 || name.size() > 6 ||
                name.find_first_not_of("0123456789", 3) != std::string::npos) {
                one->place.fail("an architecture is such as \"sm_90\"");
            }
            fault.tested_on.push_back(std::stoi(name.substr(3)));
        }
    }
}

struct Release {
    std::string name;
    Named<std::string> versions;
};

std::vector<Release> read_releases(const JsonNode* list) {
    std::vector<Release> releases;
    for (const JsonNode* const item :
         list != nullptr ? list->one_or_many() : std::vector<const JsonNode*>{}) {
        Release& release = releases.emplace_back(Release{item->require("name").string()});
        for (const JsonNode& member : item->members()) {
            if (member.key != "name") {
                release.versions.emplace_back(member.key, trimmed(member.scalar()));
            }
        }
    }
    return releases;
}

void read_versions(const JsonNode& entry, const std::vector<Release>& releases, KnownFault& fault) {
    fault.from = read_version(entry, entry.find("from"));
    fault.before = read_version(entry, entry.find("before"));
    fault.fixed_in = trimmed(optional_text(entry, "fixed_in"));
    if (fault.fixed_in.empty() && !fault.before.empty() && fault.same_as.empty()) {
        fault.fixed_in = formatted("{} {}", fault.component, fault.before);
    }
    if (const JsonNode* const versions = entry.find("seen_in")) {
        for (const JsonNode* const node : versions->one_or_many()) {
            const std::string& version = fault.seen_in.emplace_back(read_version(entry, node));
            const auto release = std::ranges::find_if(releases, [&](const Release& one) {
                return contains(one.versions, std::pair(lowered(fault.component), version));
            });
            fault.releases.push_back(release != releases.end()
                                         ? release->name
                                         : formatted("{} {}", fault.component, version));
        }
    }
}

void inherit(const KnownFault& bug, KnownFault& way) {
    way.note = way.note.empty() ? bug.note : formatted("{} {}", bug.note, way.note);
    for (const auto member : {&KnownFault::title, &KnownFault::fixed_in, &KnownFault::workaround,
                              &KnownFault::source}) {
        if ((way.*member).empty()) {
            way.*member = bug.*member;
        }
    }
}

KnownFault read_entry(const JsonNode& entry, const std::vector<Release>& releases, bool shipped) {
    entry.allow_only({"name",    "same_as",  "title",      "probe",     "component",     "from",
                      "before",  "fixed_in", "seen_in",    "outcome",   "error",         "when",
                      "seen",    "kernel",   "pattern",    "tested_on", "caught_by_net", "note",
                      "example", "memory",   "workaround", "source"});
    const JsonNode& probe = entry.require("probe");
    const JsonNode* const component = entry.find("component");
    KnownFault fault{.name = trimmed(entry.require("name").string()),
                     .same_as = trimmed(optional_text(entry, "same_as")),
                     .title = optional_text(entry, "title"),
                     .probes = read_probes(probe),
                     .component = component != nullptr ? read_component(*component) : "",
                     .symptom = read_symptom(entry),
                     .example = trimmed(optional_text(entry, "example")),
                     .workaround = optional_text(entry, "workaround"),
                     .source = optional_text(entry, "source"),
                     .shipped = shipped};
    fault.when = read_condition(entry.find("when"), fault, false);
    fault.seen = read_condition(entry.find("seen"), fault, true);
    fault.note =
        fault.same_as.empty() ? entry.require("note").string() : optional_text(entry, "note");
    read_versions(entry, releases, fault);
    if (const JsonNode* const memory = entry.find("memory")) {
        const i64 bytes =
            memory->place.blame([&] { return evaluate_constant(memory->scalar()).to_integer(); });
        if (bytes < 0) {
            memory->place.fail("a size cannot be negative");
        }
        fault.memory = bytes;
    }
    if (const JsonNode* const kernels = entry.find("kernel")) {
        for (const JsonNode* const kernel : kernels->one_or_many()) {
            if (fault.kernels.emplace_back(trimmed(kernel->string())).empty()) {
                kernel->place.fail("give a part of the kernel's name");
            }
        }
    }
    read_miscompile(entry, fault);
    if (const JsonNode* const caught = entry.find("caught_by_net")) {
        fault.caught_by_net = caught->flag();
    }
    return fault;
}

std::vector<KnownFault> read_lists(const std::vector<ScenarioSource>& users_lists) {
    std::vector<ScenarioSource> lists = users_lists;
    lists.push_back({std::string(kShippedKnownFaults),
                     std::string(embedded_file(kShippedKnownFaults).content), true});
    std::vector<KnownFault> faults;
    Named<Place> places;
    for (const ScenarioSource& list : lists) {
        const JsonNode root = parse_json(list.text, list.file);
        root.allow_only({"description", "releases", "faults"});
        const std::vector<Release> releases = read_releases(root.find("releases"));
        for (const JsonNode* const entry : root.require("faults").one_or_many()) {
            KnownFault fault = read_entry(*entry, releases, list.shipped);
            const Place* const earlier = find_named(places, fault.name);
            if (fault.name.empty() || (earlier != nullptr && !list.shipped)) {
                entry->place.fail(earlier == nullptr ? "its name is empty"
                                                     : formatted("the name '{}' is taken, at {}",
                                                                 fault.name, earlier->describe()));
            }
            // A user's entry replaces the shipped one of its name.
            if (earlier == nullptr) {
                places.emplace_back(fault.name, entry->place);
                faults.push_back(std::move(fault));
            }
        }
    }
    for (KnownFault& fault : faults) {
        const auto same = std::ranges::find(faults, fault.cause(), &KnownFault::name);
        if (same == faults.end() ||
            (!fault.same_as.empty() && !fault.shipped && !same->same_as.empty())) {
            find_named(places, fault.name)
                ->fail(same == faults.end()
                           ? "'same_as' names an " +
                                 unknown_word("entry", fault.same_as, names_of_each(faults))
                           : formatted(
                                 "'same_as' must name an entry that has none itself, and '{}' has",
                                 fault.same_as));
        }
        if (&*same != &fault) {
            inherit(*same, fault);
        }
    }
    return faults;
}

} // namespace

std::vector<KnownFault> read_known_faults(const std::vector<ScenarioSource>& users_lists) {
    if (!users_lists.empty()) {
        return read_lists(users_lists);
    }
    // A comparison asks once for each of its runs.
    static const std::vector<KnownFault> shipped = read_lists({});
    return shipped;
}

} // namespace culimit

#include "scenario/selection.h"

#include "model/result/report.h"
#include "scenario/known/known_fault.h"
#include "scenario/lists.h"
#include "support/embedded.h"
#include "support/files.h"

#include <set>

namespace culimit {
namespace {

std::optional<std::string> read_embedded(const std::string& path) {
    return std::string(embedded_file(fs::path(path).filename().string()).content);
}

constexpr std::string_view kBuiltInPrefix = "builtin:";

std::vector<fs::path> json_files_in(const fs::path& folder) {
    return glob_in(folder, "*.[jJ][sS][oO][nN]");
}

// Neither the folder that `--out stress` made nor a program called `stress` is a scenario.
bool holds_scenarios(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    return fs::is_directory(status)
               ? !json_files_in(path).empty() && !fs::exists(path / kReportFile, error)
               : fs::is_regular_file(status) &&
                     (status.permissions() & fs::perms::owner_exec) == fs::perms::none;
}

bool lacks_binary(const std::shared_ptr<const CaseSpec>& spec) {
    std::error_code error;
    return spec->call && spec->call->fixed.is_binary() &&
           !fs::exists(spec->call->fixed.path(), error);
}

// The files that a linked scenario names lie beside the link, or else beside its target.
Scenario read_scenario_file(const fs::path& file, const std::string& text) {
    const auto read_beside = [&](const fs::path& place) {
        return read_scenario(
            {.file = file, .text = text, .folder = fs::absolute(place).parent_path()},
            files_under(place.parent_path()));
    };
    std::error_code error;
    const fs::path target = fs::is_symlink(file, error) ? fs::canonical(file, error) : fs::path();
    if (target.empty()) {
        return read_beside(file);
    }
    try {
        Scenario scenario = read_beside(file);
        if (std::ranges::none_of(scenario.cases, lacks_binary)) {
            return scenario;
        }
    } catch (const InputError&) {
        // A mistake of any other kind shows again.
    }
    return read_beside(target);
}

bool is_path(const std::string& name) {
    return name.find_first_of("/.") != std::string::npos;
}

class Selection {
public:
    // What the user has wins, so a suite that is shipped later takes no command away.
    void add_named(const std::string& name) {
        const std::string built_in =
            lowered(name.substr(name.starts_with(kBuiltInPrefix) ? kBuiltInPrefix.size() : 0));
        const auto is_named = [&](const Scenario& one) {
            return one.name == built_in || is_in_suite(one, built_in);
        };
        const std::size_t first = scenarios_.size();
        // Reading the built-in ones takes a fifth of a short run.
        if (is_path(name) || std::ranges::none_of(shipped_scenarios(), is_named)) {
            add_own(name);
        } else if (holds_scenarios(name)) {
            add_own(name);
            if (first < scenarios_.size()) {
                scenarios_[first].warnings.push_back(
                    formatted("'{0}' means your ./{0} here; for the built-in one, write {1}{2}",
                              name, kBuiltInPrefix, built_in));
            }
        } else {
            for (const Scenario& scenario : shipped_scenarios()) {
                if (is_named(scenario) && seen_.insert(scenario.source.file).second) {
                    scenarios_.push_back(scenario);
                }
            }
        }
    }

    std::vector<Scenario> take() { return std::move(scenarios_); }

private:
    void add_own(const std::string& name) {
        std::error_code error;
        if (fs::is_directory(name, error)) {
            add_folder(name);
        } else if (fs::exists(name, error) || is_path(name)) {
            add_file(name);
        } else {
            const std::vector<std::string> suites = suite_names();
            std::vector<std::string_view> known = names_of_each(shipped_scenarios());
            known.insert(known.begin(), suites.begin(), suites.end());
            throw InputError(unknown_word("suite, scenario or file", name, known));
        }
    }

    void add_folder(const fs::path& folder) {
        std::vector<fs::path> files = json_files_in(folder);
        if (files.empty()) {
            throw InputError(formatted("{}: the folder holds no .json file", folder.string()));
        }
        std::erase_if(files, [](const fs::path& file) {
            return holds_only_lists(parse_json(read_file(file, kLargestScenarioFile), file));
        });
        if (files.empty()) {
            throw InputError(
                formatted("{}: the folder holds lists, and no scenario", folder.string()));
        }
        for (const fs::path& file : files) {
            add_file(file);
        }
    }

    void add_file(const fs::path& file) {
        const std::string text = read_file(file, kLargestScenarioFile);
        if (seen_.insert(fs::absolute(file).lexically_normal()).second) {
            scenarios_.push_back(read_scenario_file(file, text));
        }
    }

    std::vector<Scenario> scenarios_;
    std::set<std::string> seen_;
};

} // namespace

const std::vector<Scenario>& shipped_scenarios() {
    static const std::vector<Scenario> scenarios = [] {
        std::vector<Scenario> all;
        for (const EmbeddedFile& file : embedded_files()) {
            if (file.name.ends_with(".json") && file.name != kShippedKnownFaults &&
                file.name != kBuiltInLists) {
                all.push_back(read_scenario(
                    {std::string(file.name), std::string(file.content), true}, read_embedded));
            }
        }
        // The quick ones come first, so that a broken machine shows at once.
        std::stable_partition(all.begin(), all.end(),
                              [](const Scenario& one) { return is_in_suite(one, "quick"); });
        return all;
    }();
    return scenarios;
}

std::vector<std::string> suite_names() {
    std::set<std::string> tags;
    for (const Scenario& scenario : shipped_scenarios()) {
        tags.insert(scenario.tags.begin(), scenario.tags.end());
    }
    return {tags.begin(), tags.end()};
}

bool is_in_suite(const Scenario& scenario, std::string_view suite) {
    return contains(scenario.tags, suite) ||
           (suite == kDefaultSuite && contains(scenario.tags, "quick"));
}

std::vector<Scenario> select_scenarios(const std::vector<std::string>& names) {
    Selection selection;
    for (const std::string& name :
         names.empty() ? std::vector{formatted("{}{}", kBuiltInPrefix, kDefaultSuite)} : names) {
        selection.add_named(name);
    }
    return selection.take();
}

} // namespace culimit

#include "scenario/user_kernel/kernel_reader.h"

#include "scenario/user_kernel/argument_reader.h"
#include "scenario/user_kernel/formula_check.h"

#include <iterator>
#include <sstream>

namespace culimit {
namespace {

// A list of options, or one text of them as a command line has it.
std::vector<std::string> read_options(const JsonNode* node) {
    std::vector<std::string> options;
    if (node == nullptr) {
        return options;
    }
    if (node->kind != JsonNode::Kind::list) {
        std::istringstream words(node->string());
        options.assign(std::istream_iterator<std::string>(words), {});
    } else {
        for (const JsonNode& item : node->children) {
            options.push_back(trimmed(item.string()));
        }
    }
    for (const std::string& option : options) {
        if (option.empty() || printable(option) != option) {
            node->place.fail("an option is one line of text, and not empty");
        }
    }
    return options;
}

} // namespace

std::vector<JsonNode> plain_params(const std::vector<JsonNode>& params) {
    std::vector<JsonNode> plain;
    for (const JsonNode& param : params) {
        if (param.key == "options" || param.key == "args") {
            continue;
        }
        if (param.key != "grid" && param.key != "block") {
            plain.push_back(param);
            continue;
        }
        const std::vector<const JsonNode*> sizes = param.one_or_many();
        const std::array<std::string, 3> keys{param.key, param.key + "_y", param.key + "_z"};
        if (sizes.size() > keys.size()) {
            param.place.fail("a launch has up to three dimensions");
        }
        for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
            const auto is_it = [&](const JsonNode& other) { return other.key == keys.at(axis); };
            if (axis != 0 && std::any_of(params.begin(), params.end(), is_it)) {
                param.place.fail(
                    formatted("'{}' is given both here and by its own key", keys.at(axis)));
            }
            plain.emplace_back(*sizes[axis]).key = keys.at(axis);
        }
    }
    return plain;
}

KernelSpec KernelReader::read(const JsonNode& params, const CaseSpec& spec,
                              const Named<Setting>& scenario_vars) {
    const JsonNode& source = params.require("source");
    const JsonNode* const arguments = params.find("args");
    const std::string path = trimmed(source.string());
    const std::vector<std::string> options = read_options(params.find("options"));
    std::shared_ptr<const Program>& program = programs_[{options, path}];
    if (!program) {
        program = std::make_shared<const Program>(
            source.place.blame([&] { return gather_program(path, options, read_file_); }));
    }
    KernelSpec kernel{source.place, arguments != nullptr ? arguments->place : params.place, program,
                      read_arguments(arguments)};
    kernel.formula_names = check_formulas(kernel.arguments, spec, scenario_vars);
    return kernel;
}

} // namespace culimit

#include "scenario/user_code/call_reader.h"

#include "scenario/setting_reader.h"
#include "scenario/user_code/argument_reader.h"
#include "scenario/user_code/formula_check.h"
#include "support/files.h"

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

const JsonNode& file_node(const JsonNode& params) {
    const JsonNode* file = nullptr;
    for (const char* const key : {"source", "library", "python"}) {
        if (file != nullptr && params.find(key) != nullptr) {
            params.place.fail(formatted("give '{}' or '{}', not both", file->key, key));
        }
        file = file != nullptr ? file : params.find(key);
    }
    if (file == nullptr && params.find("entry") == nullptr && params.find("grid") == nullptr) {
        params.place.fail(
            "name the file that holds the code, with 'source', 'library' or 'python'");
    }
    return file != nullptr ? *file : params.require("source");
}

// Null where it is not given. It is a mistake where it does not apply.
const JsonNode* param_if(bool applies, const JsonNode& params, const char* key, const char* use) {
    const JsonNode* const node = params.find(key);
    if (node != nullptr && !applies) {
        node->place.fail(formatted("'{}' is only for {}", key, use));
    }
    return node;
}

void read_manner(const JsonNode& params, CallSpec& spec) {
    UserCall& call = spec.fixed;
    const bool is_python = call.kind == CodeKind::python;
    if (const JsonNode* const reference = params.find("reference")) {
        call.reference = trimmed(reference->string());
        spec.reference_place = reference->place;
        if (call.is_own_reference() && call.kind != CodeKind::kernel_source) {
            reference->place.fail("only a kernel's source can be built again without optimization");
        }
    }
    if (const JsonNode* const arrays = param_if(is_python, params, "arrays", "Python")) {
        call.arrays =
            arrays->place.blame([&] { return parse_name<ArrayKind>("kind", arrays->string()); });
    }
    if (const JsonNode* const status =
            param_if(!is_python, params, "returns_status", "C and C++")) {
        call.returns_status = status->flag();
    }
    if (const JsonNode* const cooperative = params.find("cooperative")) {
        call.is_cooperative = cooperative->flag();
    }
    if (const JsonNode* const opt_in = params.find("shared_opt_in")) {
        call.shared_opt_in = opt_in->flag();
    }
    if (const JsonNode* const cluster =
            param_if(!call.is_cooperative, params, "cluster", "a launch that is not cooperative")) {
        for (const JsonNode* const axis : cluster->one_or_many()) {
            spec.cluster.push_back(read_setting(*axis));
        }
        if (spec.cluster.size() > 3) {
            cluster->place.fail("a cluster has up to three dimensions");
        }
    }
}

} // namespace

CodeKind kind_of_code(std::string_view probe, std::string_view key, const std::string& file) {
    const std::string ending = lowered(fs::path(file).extension().string());
    if (probe == kKernelProbe) {
        return ending == ".ptx"                            ? CodeKind::ptx
               : ending == ".cubin" || ending == ".fatbin" ? CodeKind::cubin
                                                           : CodeKind::kernel_source;
    }
    const bool is_source =
        key == "source" || contains(std::array{".cu", ".cpp", ".cc", ".cxx"}, ending);
    return key == "python" ? CodeKind::python
           : is_source     ? CodeKind::function_source
                           : CodeKind::library;
}

std::vector<JsonNode> plain_params(const Probe& probe, const std::vector<JsonNode>& params) {
    std::vector<JsonNode> plain;
    for (const JsonNode& param : params) {
        if (probe.find(param.key) == nullptr) {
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

std::shared_ptr<const Program> CallReader::program_of(const UserCall& call,
                                                      const std::vector<std::string>& options) {
    std::shared_ptr<const Program>& program = programs_[{options, call.file}];
    if (!program) {
        program = std::make_shared<const Program>(
            call.is_compiled() ? gather_program(call.file, options, read_file_)
            : call.is_binary() ? Program{}
                               : single_file_program(call.file, read_file_));
    }
    return program;
}

CallSpec CallReader::read(const JsonNode& params, const CaseSpec& spec,
                          const Named<Setting>& scenario_vars) {
    const JsonNode& file = file_node(params);
    const std::string path = trimmed(file.string());
    const JsonNode* const arguments = params.find("args");
    CallSpec call{.fixed = {kind_of_code(spec.probe->name, file.key, path), path, folder_},
                  .file_key = file.key,
                  .file_place = file.place,
                  .arguments_place = arguments != nullptr ? arguments->place : params.place};
    const std::vector<std::string> options = read_options(
        param_if(call.fixed.is_compiled(), params, "options", "a file that culimit compiles"));
    call.fixed.program = file.place.blame([&] { return program_of(call.fixed, options); });
    read_manner(params, call);
    if (arguments != nullptr) {
        read_arguments(*arguments, call);
    }
    const auto compares = [](const ArgumentSpec& one) {
        return one.fixed.check == CheckKind::reference;
    };
    if (params.find("reference") != nullptr && std::ranges::none_of(call.arguments, compares)) {
        call.reference_place.fail(
            R"(no buffer has "check": "reference", so nothing would be compared)");
    }
    call.formula_names = check_formulas(call.arguments, spec, scenario_vars);
    std::ranges::copy_if(
        params.members(), std::back_inserter(call.written),
        [&](const JsonNode& param) { return spec.probe->find(param.key) == nullptr; });
    return call;
}

} // namespace culimit

#include "output/bundle/private_parts.h"

#include "model/result/failure_groups.h"
#include "scenario/lists.h"
#include "scenario/one_case/call_entry.h"

namespace culimit {
namespace {

// clang-format off
constexpr std::array kKnownVariables{
    "CUBLASLT_DISABLE_CPU_INSTRUCTIONS_MASK", "CUBLASLT_HEURISTICS_CACHE_CAPACITY",
    "CUBLASLT_LOG_LEVEL", "CUBLASLT_LOG_MASK", "CUBLAS_EMULATE_DOUBLE_PRECISION",
    "CUBLAS_EMULATE_SINGLE_PRECISION", "CUBLAS_EMULATION_STRATEGY", "CUBLAS_LOGINFO_DBG",
    "CUBLAS_WORKSPACE_CONFIG", "CUDA_AUTO_BOOST", "CUDA_CACHE_DISABLE", "CUDA_CACHE_MAXSIZE",
    "CUDA_CACHE_PATH", "CUDA_DEVICE_MAX_CONNECTIONS", "CUDA_DEVICE_MAX_COPY_CONNECTIONS",
    "CUDA_DEVICE_ORDER", "CUDA_DISABLE_JIT", "CUDA_DISABLE_PTX_JIT", "CUDA_FORCE_JIT",
    "CUDA_FORCE_PRELOAD_LIBRARIES", "CUDA_FORCE_PTX_JIT", "CUDA_HOME", "CUDA_LAUNCH_BLOCKING",
    "CUDA_MANAGED_FORCE_DEVICE_ALLOC", "CUDA_MODULE_DATA_LOADING", "CUDA_MODULE_LOADING",
    "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE", "CUDA_MPS_PINNED_DEVICE_MEM_LIMIT", "CUDA_PATH",
    "CUDA_SCALE_LAUNCH_QUEUES", "CUDA_VERSION", "CUDA_VISIBLE_DEVICES", "CUSOLVERDN_LOG_LEVEL",
    "CUSPARSE_LOG_LEVEL", "LD_LIBRARY_PATH", "LD_PRELOAD", "NVIDIA_DRIVER_CAPABILITIES",
    "NVIDIA_TF32_OVERRIDE", "NVIDIA_VISIBLE_DEVICES"};
// clang-format on

// Gives whether any case went. A scenario that has none left has no text.
bool remove_cases_from(ScenarioSource& source, const std::set<std::string_view>& filed_sweeps) {
    const Scenario scenario = read_scenario(source);
    JsonNode root = parse_json(source.text, source.file);
    Json kept = Json::array();
    std::size_t at = 0;
    for (const JsonNode& entry : case_entries(root)) {
        if (const CaseSpec& spec = *scenario.cases.at(at++);
            !spec.call || filed_sweeps.contains(spec.group)) {
            kept.push_back(as_written(entry));
        }
    }
    if (kept.size() == at) {
        return false;
    }
    if (kept.empty()) {
        source = {};
        return true;
    }
    Json whole = as_written(root);
    whole["cases"] = std::move(kept);
    source.text = dump(whole, 2);
    // Reading it again gathers the files that it still names.
    const std::vector<SourceFile> files = std::exchange(source.files, {});
    source = read_scenario(source, [&](const std::string& path) {
                 const auto found = std::ranges::find(files, path, &SourceFile::path);
                 return found != files.end() ? std::optional(found->text) : std::nullopt;
             }).source;
    return true;
}

} // namespace

bool remove_other_code(Report& report, const std::set<std::string_view>& filed_sweeps) {
    bool has_removed = false;
    for (ScenarioSource& source : report.head.scenarios) {
        // Only one that runs a user's code has files or a folder.
        if (!source.shipped && (!source.folder.empty() || !source.files.empty())) {
            has_removed |= remove_cases_from(source, filed_sweeps);
        }
    }
    if (has_removed) {
        std::erase_if(report.head.scenarios,
                      [](const ScenarioSource& source) { return source.text.empty(); });
        std::erase_if(report.cases, [&](const Result& result) {
            return (runs_users_code(result.probe) || result.probe.empty()) &&
                   !report.is_shipped(result) && !filed_sweeps.contains(sweep_of(result.id));
        });
        report.head.warnings = {"other cases of the user's own code were left out of this report"};
    }
    return has_removed;
}

std::vector<std::string> withhold_unknown_variables(Environment& environment) {
    std::vector<std::string> withheld;
    for (auto& [name, value] : environment.variables) {
        if (!contains(kKnownVariables, name)) {
            withheld.push_back(std::exchange(value, "(withheld)"));
        }
    }
    return withheld;
}

} // namespace culimit

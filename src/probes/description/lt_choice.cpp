#include "probes/description/lt_choice.h"

#include "model/lt_algorithm.h"
#include "probes/description/gemm_types.h"
#include "probes/description/lt_descriptors.h"

namespace culimit::routines {
namespace {

constexpr std::string_view kAnyConfig = "any";
constexpr std::string_view kNotRecorded = "none";

// Of the report's details, and of the algorithm's configuration.
constexpr auto kAlgorithmDetails = std::to_array<std::pair<std::string_view, Constant>>(
    {{"algorithm", {"CUBLASLT_ALGO_CONFIG_ID", 0}},
     {"tile", {"CUBLASLT_ALGO_CONFIG_TILE_ID", 1}},
     {"split_k", {"CUBLASLT_ALGO_CONFIG_SPLITK_NUM", 2}},
     {"reduction", {"CUBLASLT_ALGO_CONFIG_REDUCTION_SCHEME", 3}},
     {"swizzling", {"CUBLASLT_ALGO_CONFIG_CTA_SWIZZLING", 4}},
     {"custom_option", {"CUBLASLT_ALGO_CONFIG_CUSTOM_OPTION", 5}},
     {"stages", {"CUBLASLT_ALGO_CONFIG_STAGES_ID", 6}}});

constexpr auto kAlignmentPreferences =
    std::to_array<Constant>({{"CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES", 5},
                             {"CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES", 6},
                             {"CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES", 7},
                             {"CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES", 8}});

// Of every matrix of a batch, up to the 256 bytes that the heuristic assumes unless it is told.
i64 alignment_of(const PlacedOperand& matrix, const CallBuilder& call) {
    const u64 start =
        lay_out(call.plan.buffers[matrix.buffer].bytes, call.input.guard, kPlainGranule)
            .zone_before +
        matrix.shape.view.offset * size_of(matrix.type);
    const u64 step = matrix.described.batch.in(call.input) > 1
                         ? static_cast<u64>(matrix.batch_stride().value) * size_of(matrix.type)
                         : 0;
    // The heuristic reads the alignment of leading dimensions from the layouts, but not that of a D
    // apart from C. The manual counts it as part of a matrix's alignment.
    const u64 pitch =
        matrix.access == Access::out ? matrix.shape.view.stride.divisor * size_of(matrix.type) : 0;
    return i64{1} << std::countr_zero(start | step | pitch | kPlainGranule);
}

SlotValue preference_for(CallBuilder& call, const MatrixNames& matrices) {
    const SlotValue made =
        call.create("preference", "cublasLtMatmulPreference_t", "cublasLtMatmulPreferenceCreate",
                    "cublasLtMatmulPreferenceDestroy", {});
    set_attribute(
        call, "MatmulPreference", made, {"CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES", 1},
        call.slot("workspace_bytes", ElementType::uint64, call.input.number("workspace")));
    for (std::size_t at = 0; at < matrices.size(); ++at) {
        set_attribute(call, "MatmulPreference", made, kAlignmentPreferences.at(at),
                      call.slot(formatted("{:c}_alignment", "ABCD"[at]), ElementType::uint32,
                                alignment_of(call.operand(matrices.at(at)), call)));
    }
    if (!allows_reduced_precision(call.input)) {
        set_attribute(call, "MatmulPreference", made,
                      {"CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK", 3},
                      call.slot("reductions", "cublasLtReductionScheme_t",
                                Constant{"CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE", 2}));
    }
    return made;
}

// The steps that choose the algorithm of one call.
class Choice {
public:
    Choice(CallBuilder& call, const MatrixNames& matrices)
        : call_(call), matrices_(matrices), rank_(call.input.size("lt_rank")),
          offered_(result_slot("offered", rank_ + 1)), algorithm_{
                                                           {offered_.slot, 64, "algo", 0, rank_}} {}

    void pass() {
        const std::string& config = call_.input.word("lt_config");
        const PinnedAlgorithm pinned =
            config != kAnyConfig ? parse_algorithm(config) : PinnedAlgorithm{};
        if (pinned.id && (rank_ != 0 || call_.input.number("lt_algorithm") >= 0)) {
            throw ValueError(
                "an 'lt_config' with an algoId leaves nothing to 'lt_rank' or 'lt_algorithm'");
        }
        pinned.id ? initialize(*pinned.id) : ask_heuristic();
        const SlotValue result = config != kAnyConfig ? pin(pinned) : offered_;
        if (call_.is_under_test()) {
            note_settings();
            call_.add_step(NoteDetail{
                "workspace_used",
                {result.slot, 8, "workspaceSize", 64, config != kAnyConfig ? 0 : rank_}});
        }
        call_.pass(algorithm_);
    }

private:
    SlotValue result_slot(std::string name, u64 count) {
        const SlotValue made = call_.slot(std::move(name), "cublasLtMatmulHeuristicResult_t", 96);
        call_.plan.slots[made.slot].count = count;
        return made;
    }

    // The handle and the operation come first, as in the product itself.
    CallArguments problem_with(const CallArguments& rest) {
        CallArguments passed{call_.arguments.at(0), call_.arguments.at(1)};
        for (const std::string_view matrix : matrices_) {
            passed.emplace_back(layout_of(call_, matrix));
        }
        passed.insert(passed.end(), rest.begin(), rest.end());
        return passed;
    }

    void initialize(i64 id) {
        CallArguments passed{
            call_.arguments.at(0),
            compute_type_of(gemm_sum_type(call_.input), call_.input.word("compute_type")),
            data_type_of(gemm_scale_type(call_.input))};
        for (const std::string_view matrix : matrices_) {
            passed.emplace_back(data_type_of(call_.operand(matrix).type));
        }
        passed.insert(passed.end(), {int32_value(id), algorithm_});
        call_.set_up("cublasLtMatmulAlgoInit", std::move(passed));
    }

    void ask_heuristic() {
        const SlotValue found = call_.slot("algorithms", "int", 4);
        const SlotValue preference = preference_for(call_, matrices_);
        if (const i64 id = call_.input.number("lt_algorithm"); id >= 0) {
            initialize(id);
            set_attribute(call_, "MatmulPreference", preference,
                          {"CUBLASLT_MATMUL_PREF_SEARCH_MODE", 0},
                          call_.slot("search_mode", "cublasLtMatmulSearch_t",
                                     Constant{"CUBLASLT_SEARCH_LIMITED_BY_ALGO_ID", 1}));
        }
        const auto wanted = static_cast<i64>(rank_ + 1);
        call_.set_up("cublasLtMatmulAlgoGetHeuristic",
                     problem_with({preference, int32_value(wanted), SlotAddress{offered_},
                                   SlotAddress{found}}));
        call_.add_step(RequireCount{
            found, wanted,
            rank_ == 0 ? "cublasLtMatmulAlgoGetHeuristic offered no algorithm"
                       : "cublasLtMatmulAlgoGetHeuristic offered no algorithm of that rank"});
    }

    // Gives what the library's check says of it.
    SlotValue pin(const PinnedAlgorithm& pinned) {
        for (const auto& [attribute, whole] : pinned.settings) {
            const std::string name = lowered(attribute.name.substr(attribute.name.find("CONFIG_")));
            set_attribute(call_, "MatmulAlgoConfig", algorithm_, attribute,
                          call_.slot(name, whole.type, whole.value));
        }
        const SlotValue checked = result_slot("checked", 1);
        call_.set_up("cublasLtMatmulAlgoCheck", problem_with({algorithm_, SlotAddress{checked}}));
        return checked;
    }

    void note_settings() {
        const SlotValue value = call_.slot("setting", "int", 4);
        const SlotValue written = call_.slot("setting_bytes", "size_t", 8);
        for (const auto& [key, attribute] : kAlgorithmDetails) {
            call_.set_up(
                "cublasLtMatmulAlgoConfigGetAttribute",
                {algorithm_, attribute, SlotAddress{value}, int64_value(4), SlotAddress{written}});
            call_.add_step(NoteDetail{key, value});
        }
    }

    CallBuilder& call_;
    const MatrixNames& matrices_;
    u64 rank_;
    SlotValue offered_;
    SlotAddress algorithm_;
};

Parameter config_parameter() {
    static const std::vector<std::string> tiles = [] {
        std::vector<std::string> settings;
        for (const std::string& tile : std::span(algorithm_values("tile")).subspan(1)) {
            settings.push_back("tile=" + tile);
        }
        return settings;
    }();
    Parameter config = text_parameter(
        "lt_config", kAnyConfig,
        "Settings of the algorithm in the words of cuBLASLt's log, such as tile=128x64 "
        "numSplitsK=4. "
        "They change the one that the heuristic offers, or with an algoId they replace it.");
    config.choices.assign(tiles.begin(), tiles.end());
    return as_role(ParameterRole::option, std::move(config));
}

} // namespace

Argument chosen_algorithm(const MatrixNames& matrices) {
    constexpr i64 kLastRank = 99;
    return {
        [=](CallBuilder& call) { Choice(call, matrices).pass(); },
        {as_role(
             ParameterRole::rank,
             number_parameter("lt_rank", "0",
                              "Which of the algorithms that cuBLASLt's heuristic offers, from 0.",
                              0, kLastRank)),
         number_parameter("lt_algorithm", "-1",
                          "The id of the only algorithm that the heuristic may offer; -1 for any.",
                          -1, std::numeric_limits<i32>::max()),
         config_parameter()}};
}

Argument recorded_algorithm() {
    return {[](CallBuilder& call) {
                if (const std::string& recorded = call.input.word("recorded");
                    recorded != kNotRecorded && call.is_under_test()) {
                    call.add_step(NoteAlgorithm{plain_algorithm(recorded)});
                }
            },
            {text_parameter(
                "recorded", kNotRecorded,
                "The algorithm that a recorded program got. The run says if it gets another.")}};
}

} // namespace culimit::routines

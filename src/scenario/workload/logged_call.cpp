#include "scenario/workload/logged_call.h"

#include "model/lt_algorithm.h"
#include "probes/description/call_builder.h"
#include "probes/description/lt_fusion.h"
#include "probes/job.h"
#include "scenario/defaults.h"
#include "scenario/workload/log_fields.h"

#include <charconv>
#include <cmath>

namespace culimit {
namespace {

using Spellings = std::initializer_list<std::pair<std::string_view, std::string_view>>;

std::string word_for(std::string_view key, std::string_view logged, Spellings spellings) {
    for (const auto& [theirs, ours] : spellings) {
        if (theirs == logged) {
            return std::string(ours);
        }
    }
    throw ValueError(formatted("gemm cannot express {}={}", key, cut_to(std::string(logged), 40)));
}

// The log has a type's name without "CUDA_", or its number.
ElementType logged_type(std::string_view logged) {
    for (const std::string_view name : find_probe("gemm").find("type")->choices) {
        const auto type = parse_name<ElementType>("type", name);
        const Constant own = routines::data_type_of(type);
        if (own.name == formatted("CUDA_{}", logged) || std::to_string(own.value) == logged) {
            return type;
        }
    }
    return parse_name<ElementType>("type", word_for("type", logged, {{"R_32I", "i32"}}));
}

struct LoggedMatrix {
    ElementType type;
    i64 rows;
    i64 columns;
    i64 leading;
    i64 batch;
    i64 stride;
    bool is_in_row_order;
    u64 alignment;
};

LoggedMatrix take_matrix(LogFields& call, std::string_view name) {
    LogFields layout(call.take_required(formatted("{}desc", name)));
    const LoggedMatrix matrix{logged_type(layout.take_required("type")),
                              layout.take_number("rows"),
                              layout.take_number("cols"),
                              layout.take_number("ld"),
                              layout.take_number("batchCount", 1),
                              layout.take_number("stridedBatchOffset", 0),
                              word_for("order", layout.take("order").value_or("ORDER_COL"),
                                       {{"ORDER_COL", "col"}, {"ORDER_ROW", "row"}}) == "row",
                              call.take_address(name)};
    layout.require_all_taken();
    return matrix;
}

class CallTranslator {
public:
    CallTranslator(std::string_view function, std::string_view arguments)
        : fields_(arguments), operation_(fields_.take_required("computeDesc")),
          a_(take_matrix(fields_, "A")), b_(take_matrix(fields_, "B")),
          c_(take_matrix(fields_, "C")), d_(take_matrix(fields_, "D")),
          calls_lt_(function == "cublasLtMatmul") {}

    LoggedCall translate(bool pins) && {
        take_types();
        take_factor(a_, "a", "m");
        take_factor(b_, "b", "n");
        take_result();
        take_scalars();
        take_epilogue();
        take_scales();
        take_route(pins);
        // It matters only to the compute types that emulate, and gemm has none of those.
        operation_.take("emulationDesc");
        fields_.take("stream");
        operation_.require_all_taken();
        fields_.require_all_taken();
        return {checked_params(), std::move(remarks_)};
    }

private:
    void set(std::string_view name, Scalar value) { entry_named(given_, name) = std::move(value); }
    void set_word(std::string_view name, std::string_view word) { set(name, std::string(word)); }

    void set_offset(const std::string& name, u64 alignment, u64 element_bytes) {
        if (alignment != 0 && alignment < 16) {
            set(name, static_cast<i64>(ceil_div(alignment, element_bytes)));
        }
    }

    void set_layout(const LoggedMatrix& matrix, std::string_view letter) {
        if (matrix.batch != d_.batch) {
            throw ValueError("its matrices have batches of different sizes");
        }
        if (matrix.leading != 0 || letter != "c") {
            set(formatted("ld{}", letter), matrix.leading);
        }
        if (matrix.batch > 1) {
            set(formatted("stride_{}", letter), matrix.stride);
        }
        set_offset(formatted("offset_{}", letter), matrix.alignment, size_of(matrix.type));
    }

    void take_types() {
        const bool is_fp8_product = is_fp8(a_.type);
        if ((is_fp8_product ? !is_fp8(b_.type) : b_.type != a_.type) ||
            (is_fp8(d_.type) ? size_of(c_.type) != 2 : c_.type != d_.type)) {
            throw ValueError(formatted("gemm has no product of {} and {}, plus {}, into {}",
                                       name_of(a_.type), name_of(b_.type), name_of(c_.type),
                                       name_of(d_.type)));
        }
        set_word("type", name_of(a_.type));
        const ElementType usual = is_fp8_product                 ? ElementType::bf16
                                  : a_.type == ElementType::int8 ? ElementType::int32
                                                                 : a_.type;
        set_word("out_type", d_.type != usual ? name_of(d_.type) : "auto");
        set_word("b_type", b_.type == ElementType::e5m2 ? "e5m2" : "auto");
        set_word("c_type", is_fp8(d_.type) && c_.type == ElementType::f16 ? "f16" : "auto");
        set_word("compute_type", word_for("computeType", operation_.take_required("computeType"),
                                          {{"COMPUTE_32F", "auto"},
                                           {"COMPUTE_64F", "auto"},
                                           {"COMPUTE_32I", "auto"},
                                           {"COMPUTE_32F_PEDANTIC", "pedantic"},
                                           {"COMPUTE_64F_PEDANTIC", "pedantic"},
                                           {"COMPUTE_32I_PEDANTIC", "pedantic"},
                                           {"COMPUTE_32F_FAST_TF32", "tf32"},
                                           {"COMPUTE_16F", "f16"}}));
        // The other types decide it.
        operation_.take("scaleType");
    }

    // `own_size` is m for A and n for B.
    void take_factor(const LoggedMatrix& factor, std::string_view letter,
                     std::string_view own_size) {
        const std::string key = formatted("trans{}", letter);
        const std::string how = word_for(key, operation_.take(key).value_or("OP_N"),
                                         {{"OP_N", "n"}, {"OP_T", "t"}, {"OP_C", "c"}});
        const bool has_own_rows = (how == "n") == (own_size == "m");
        set(own_size, has_own_rows ? factor.rows : factor.columns);
        set("k", has_own_rows ? factor.columns : factor.rows);
        const bool is_in_other_order = factor.is_in_row_order != d_.is_in_row_order;
        set(formatted("trans_{}", letter), (how != "n") != is_in_other_order);
        if (is_in_other_order) {
            remarks_.push_back(formatted(
                "The matrix {} was in the other order than D, and is given as its transpose.",
                letter));
        }
        if (traits_of(factor.type).is_complex && (how != "n" || is_in_other_order)) {
            const Scalar* const earlier = find_named(given_, "conjugate");
            if ((earlier != nullptr && *earlier != Scalar(how == "c")) ||
                (how == "c" && is_in_other_order)) {
                throw ValueError("gemm conjugates either all of its transposed factors or none");
            }
            set("conjugate", how == "c");
        }
        set_layout(factor, letter);
    }

    void take_result() {
        if (c_.is_in_row_order != d_.is_in_row_order) {
            throw ValueError("its C and D are in different orders");
        }
        const bool is_apart = fields_.take_number("outOfPlace") != 0;
        set_word("order", d_.is_in_row_order ? "row" : "col");
        set("batch", d_.batch);
        set_word("c_storage", !is_apart ? "in_place" : c_.leading == 0 ? "broadcast" : "apart");
        set_layout(c_, "c");
        if (is_apart) {
            set_layout(d_, "d");
        }
        calls_lt_ |= is_apart || d_.is_in_row_order;
    }

    void take_scalars() {
        const std::string mode =
            word_for("pointerMode", operation_.take("pointerMode").value_or("MODE_HOST"),
                     {{"MODE_HOST", "host"},
                      {"MODE_DEVICE", "device"},
                      {"MODE_DEVICE_VECTOR", "device_vector"},
                      {"ALPHA_DEVICE_VECTOR_BETA_ZERO", "alpha_vector_beta_zero"},
                      {"ALPHA_DEVICE_VECTOR_BETA_HOST", "alpha_vector"}});
        set_word("pointer_mode", mode);
        const std::string_view text = fields_.take_required("beta");
        double beta = 0;
        const bool is_number = std::from_chars(text.begin(), text.end(), beta).ptr == text.end() &&
                               std::abs(beta) < 0x1p31;
        if (mode == "alpha_vector_beta_zero") {
            return;
        }
        if (!is_number || mode.starts_with("device")) {
            beta = 1;
            remarks_.emplace_back("The log does not have its beta, so that is 1.");
        }
        set("beta", beta == std::floor(beta) ? Scalar(static_cast<i64>(beta)) : Scalar(beta));
    }

    void take_epilogue() {
        const std::string logged =
            formatted("CUBLASLT_{}", operation_.take("epilogue").value_or("EPILOGUE_DEFAULT"));
        const std::span<const routines::Epilogue> all = routines::all_epilogues();
        const auto epilogue = std::ranges::find(
            all, logged, [](const routines::Epilogue& one) { return one.constant.name; });
        if (epilogue == all.end()) {
            throw ValueError(formatted("gemm cannot express {}", cut_to(logged, 60)));
        }
        set_word("epilogue", epilogue->name);
        calls_lt_ |= epilogue != all.begin();
        const auto take_type = [&](std::string_view key, ElementType usual) {
            const std::optional<std::string_view> type = operation_.take(key);
            return type ? logged_type(*type) : usual;
        };
        const ElementType usual_bias = routines::usual_bias_type(a_.type, c_.type);
        const ElementType bias = take_type("biasDataType", usual_bias);
        const u64 bias_alignment = operation_.take_address("biasPointer");
        const i64 bias_stride = operation_.take_number("biasBatchStride", 0);
        if (epilogue->bias != routines::BiasUse::none) {
            set_word("bias_type", bias != usual_bias ? name_of(bias) : "auto");
            set_offset("offset_bias", bias_alignment, size_of(bias));
            set_batch_stride("stride_bias", bias_stride);
        }
        const ElementType aux =
            take_type("epilogueAuxDataType", is_fp8(d_.type) ? d_.type : c_.type);
        operation_.take("epilogueAuxPointer");
        const i64 leading = operation_.take_number("epilogueAuxLd", 0);
        const i64 stride = operation_.take_number("epilogueAuxBatchStride", 0);
        if (epilogue->has_mask()) {
            set("ld_mask", leading / 8);
            set_batch_stride("stride_mask", stride / 8);
        } else if (epilogue->has_aux) {
            set_word("aux_type", aux != c_.type ? name_of(aux) : "auto");
            set("ld_aux", leading);
            set_batch_stride("stride_aux", stride);
        }
    }

    void set_batch_stride(std::string_view name, i64 stride) {
        if (d_.batch > 1) {
            set(name, stride);
        }
    }

    void take_scales() {
        u64 least_alignment = 16;
        const auto is_given = [&](std::string_view key) {
            const u64 alignment = operation_.take_address(key);
            least_alignment =
                alignment != 0 ? std::min(least_alignment, alignment) : least_alignment;
            return alignment != 0;
        };
        for (const std::string_view letter : {"a", "b"}) {
            const std::string key = formatted("{}ScaleMode", letter);
            const std::string mode = word_for(key, operation_.take(key).value_or("SCALAR_32F"),
                                              {{"SCALAR_32F", "tensor"},
                                               {"OUTER_VEC_32F", "row"},
                                               {"VEC128_32F", "1x128"},
                                               {"BLK128x128_32F", "128x128"}});
            set_word(formatted("{}_scale", letter),
                     is_given(formatted("{}ScalePointer", letter)) ? mode : "none");
        }
        set("c_scale", is_given("cScalePointer"));
        set("d_scale", is_given("dScalePointer"));
        set("amax", is_given("amaxDPointer"));
        set("aux_scale", is_given("epilogueAuxScalePointer"));
        // cuBLASLt 12 misspells it.
        set("aux_amax", is_given("epilogueAuxAmaxPointer") || is_given("epilgoueAuxAmaxPointer"));
        set("fast_accum", operation_.take_number("fastAccumulationFlag", 0) != 0);
        set_offset("offset_scales", least_alignment, sizeof(float));
    }

    // A call through cuBLAS logs the workspace that its algorithm needs, and all of the GPU's SMs.
    void take_route(bool pins) {
        const std::string algorithm = plain_algorithm(fields_.take_required("algo"));
        const i64 workspace = fields_.take_number("workSpaceSizeInBytes");
        const i64 multiprocessors = operation_.take_number("smCountTarget", 0);
        fields_.take("workSpace");
        if (algorithm.starts_with("algoId=")) {
            set_word("recorded", algorithm);
            set_word("lt_config", pins ? algorithm : "any");
            calls_lt_ |= pins;
        }
        if (calls_lt_) {
            set_word("api", "cublaslt");
            set("workspace", workspace);
            set("sm_count", multiprocessors);
            return;
        }
        const bool is_wide =
            std::ranges::any_of(std::array{a_, b_, d_}, [](const LoggedMatrix& one) {
                return std::max({one.rows, one.columns, one.leading, one.batch}) >
                       std::numeric_limits<i32>::max();
            });
        // cublasHgemm would sum in f16.
        set_word("api", formatted("{}{}", size_of(a_.type) >= sizeof(float) ? "cublas" : "gemmex",
                                  is_wide ? "64" : ""));
    }

    // It is planned, so that the scenario holds no case that a run would refuse.
    Named<Scalar> checked_params() const {
        const Probe& gemm = find_probe("gemm");
        Named<Scalar> all;
        for (const Parameter& parameter : gemm.parameters) {
            const Scalar* const given = find_named(given_, parameter.name);
            const Scalar value =
                given != nullptr ? *given : default_value(gemm, parameter, all).value();
            if (const i64* const number = std::get_if<i64>(&value);
                number != nullptr && (*number < parameter.least || *number > parameter.most)) {
                throw ValueError(formatted("gemm cannot express {}={}", parameter.name, *number));
            }
            if (parameter.kind == ParameterKind::choice) {
                choose(parameter.name, std::get<std::string>(value), parameter.choices);
            }
            all.emplace_back(parameter.name, value);
        }
        make_plan({std::string(gemm.name), all}, {});
        return without_defaults(gemm.name, all);
    }

    LogFields fields_;
    LogFields operation_;
    LoggedMatrix a_;
    LoggedMatrix b_;
    LoggedMatrix c_;
    LoggedMatrix d_;
    bool calls_lt_;
    Named<Scalar> given_;
    std::vector<std::string> remarks_;
};

} // namespace

LoggedCall read_logged_call(std::string_view text, bool pins) {
    const std::size_t end = std::min(text.size(), text.find(']'));
    return CallTranslator(text.substr(0, end), text.substr(std::min(text.size(), end + 1)))
        .translate(pins);
}

} // namespace culimit

#include "model/operators/script.h"

namespace culimit {
namespace {

std::string torch_type(const Tensor& tensor) {
    const std::string_view name = name_of(tensor.type);
    return tensor.is_bool                     ? "torch.bool"
           : tensor.type == ElementType::bf16 ? "torch.bfloat16"
                                              : formatted("torch.{}{}",
                                                          name[0] == 'f'   ? "float"
                                                          : name[0] == 'u' ? "uint"
                                                                           : "int",
                                                          name.substr(1));
}

class ScriptWriter {
public:
    explicit ScriptWriter(const ScriptFacts& facts) : facts_(facts) {}

    std::string script() {
        std::vector<std::string> arguments;
        for (const DeclaredInput& input : facts_.declared.inputs) {
            add_input(input);
            arguments.push_back(input.name);
        }
        line(formatted("result = {}({})", facts_.declared.name, passed(arguments)));
        add_ending();
        const bool imports_torch =
            ('\n' + facts_.source).find("\nimport torch\n") != std::string::npos;
        return formatted("{}{}\ntorch.set_default_device('{}')\n{}\ndef run({}):\n"
                         "    torch.manual_seed(0)\n{}\n{}",
                         imports_torch ? "" : "import torch\n", facts_.source,
                         facts_.is_on_gpu ? "cuda" : "cpu",
                         facts_.writes_astray ? kSanitizer
                         : facts_.is_on_gpu   ? kMargin
                                              : "",
                         is_strided() ? "stride" : "n", body_, comparison());
    }

private:
    static constexpr std::string_view kMargin =
        R"(# With these, a stray access finds marked memory of this process, and does not fault the GPU.
torch.full((torch.cuda.mem_get_info()[0] * 15 // 16,), 254, dtype=torch.uint8)
margin = torch.empty(torch.cuda.memory_reserved() // 7, dtype=torch.uint8)
)";

    static constexpr std::string_view kSanitizer =
        R"(# Only compute-sanitizer sees the stray write, and only where each tensor is allocated by itself.
import os, sys
if 'PYTORCH_NO_CUDA_MEMORY_CACHING' not in os.environ:
    os.environ['PYTORCH_NO_CUDA_MEMORY_CACHING'] = '1'
    os.execlp('compute-sanitizer', 'compute-sanitizer', '--error-exitcode=1', '--print-limit=1', sys.executable, __file__)
)";

    bool is_strided() const { return facts_.large.stride != 0; }
    u64 dial_of(const TestOperator& test) const { return is_strided() ? test.stride : test.length; }
    void line(const std::string& text) { body_ += formatted("    {}\n", text); }

    // By name only where the order of the function's parameters is another.
    std::string passed(std::vector<std::string> names) const {
        if (facts_.source.find(formatted("def {}({})", facts_.declared.name,
                                         joined(names, ", "))) == std::string::npos) {
            std::ranges::transform(names, names.begin(),
                                   [](const std::string& one) { return one + '=' + one; });
        }
        return joined(names, ", ");
    }

    // One period of random values, and the indexing that repeats it to those lengths.
    void add_values(const Tensor& like, const std::string& drawing, const std::vector<u64>& periods,
                    const std::vector<std::string>& lengths, bool has_empty_middle) {
        std::vector<u64> block = like.shape;
        std::string repeats;
        std::vector<std::string> middles;
        std::string before;
        for (std::size_t at = 0; at < periods.size(); ++at, before += ":, ") {
            if (periods[at] != 0) {
                block[at] = periods[at];
                repeats += formatted("[{}torch.arange({}) % {}]", before, lengths[at], periods[at]);
                middles.push_back(
                    formatted("{0}[{1}{2}:-{2}] = 0", like.name, before, periods[at]));
            }
        }
        line(formatted("{} = {}.to({}){}", like.name, replaced(drawing, "SHAPE", shape_text(block)),
                       torch_type(like), repeats));
        for (const std::string& middle : has_empty_middle ? middles : std::vector<std::string>{}) {
            line(middle);
        }
    }

    void add_input(const DeclaredInput& input) {
        const TestOperator& test = facts_.large;
        const Tensor tensor = input_of(input, facts_.declared, test);
        std::vector<u64> periods;
        std::vector<std::string> lengths;
        for (std::size_t at = 0; at < input.dims.size(); ++at) {
            const DeclaredDim& dim = input.dims[at];
            const bool grows = dim.axis == test.axis && !is_strided();
            periods.push_back(grows ? dim.factor * facts_.period : 0);
            lengths.push_back(!grows            ? std::to_string(tensor.shape[at])
                              : dim.factor == 1 ? "n"
                                                : formatted("{} * n", dim.factor));
        }
        if (input.kind == InputKind::size) {
            line(formatted("{} = {}", input.name, lengths.front()));
            return;
        }
        const bool points_far = input.below == test.axis && !is_strided();
        const u64 positions =
            input.below.empty() ? 0
            : points_far        ? 2 * facts_.period
                         : input_of({.dims = {{1, input.below}}}, facts_.declared, test).elements();
        add_values(tensor,
                   input.kind == InputKind::indices
                       ? formatted("torch.randint({}, SHAPE)", positions)
                   : is_floating(tensor.type)
                       ? formatted("torch.empty(SHAPE).uniform_({}, {})", input.least, input.most)
                       : formatted("torch.randint({}, {}, SHAPE)", input.least, input.most + 1),
                   periods, lengths,
                   facts_.empty_middle == EmptyMiddle::gradients_and_inputs &&
                       input.kind == InputKind::tensor);
        if (points_far) {
            line(formatted("{0}[{0} >= {1}] += n - {2}", input.name, facts_.period, positions));
        }
        add_layout(input, tensor);
        if (facts_.declared.has_backward && input.has_gradient) {
            if (body_.ends_with(" = 0\n")) {
                line(input.name);
            }
            body_.insert(body_.size() - 1, ".requires_grad_()");
        }
    }

    void add_layout(const DeclaredInput& input, const Tensor& tensor) {
        if (is_strided() && input.can_spread_along(facts_.large.axis)) {
            std::vector<std::string> strides;
            strides.reserve(tensor.strides.size());
            for (const i64 stride : tensor.strides) {
                strides.push_back(stride == static_cast<i64>(facts_.large.stride)
                                      ? "stride"
                                      : std::to_string(stride));
            }
            line(
                formatted("{0} = torch.empty_strided({0}.shape, [{1}], dtype={0}.dtype).copy_({0})",
                          input.name, joined(strides, ", ")));
        } else if (facts_.large.order == TensorOrder::channels_last && input.has_channels()) {
            line(formatted("{0} = {0}.contiguous(memory_format=torch.channels_last{1})", input.name,
                           input.dims.size() == 5 ? "_3d" : ""));
        }
    }

    // In Python.
    static std::string value_of_result(const Tensor& result) {
        const std::size_t colon = result.name.find(':');
        const std::string part = result.name.substr(colon + 1);
        const std::string value = colon == std::string::npos ? "result"
                                  : result.name.starts_with("output")
                                      ? formatted("result[{}]", part)
                                  : result.name.starts_with("grad") ? part + ".grad"
                                                                    : part;
        return result.is_complex ? formatted("torch.view_as_real({})", value) : value;
    }

    void add_backward() {
        std::vector<std::string> outputs;
        std::vector<std::string> gradients;
        for (const LearntResult* const output : facts_.differentiated) {
            const std::string& value = outputs.emplace_back(value_of_result(output->small));
            Tensor gradient = output->small;
            gradient.name = gradients.emplace_back(formatted("upstream{}", gradients.size()));
            std::vector<std::string> lengths;
            lengths.reserve(gradient.shape.size());
            for (std::size_t at = 0; at < gradient.shape.size(); ++at) {
                lengths.push_back(formatted("{}.shape[{}]", value, at));
            }
            add_values(gradient, "torch.empty(SHAPE).uniform_(-1, 1)", output->growth.value(),
                       lengths, facts_.empty_middle != EmptyMiddle::nothing);
            if (gradient.strides != packed_strides(gradient.shape)) {
                line(formatted("{0} = torch.empty_like({1}).copy_({0})", gradient.name, value));
            }
        }
        if (!outputs.empty()) {
            line(formatted("torch.autograd.backward([{}], [{}])", joined(outputs, ", "),
                           joined(gradients, ", ")));
        }
    }

    void add_ending() {
        const LearntResult* const wrong = facts_.wrong;
        add_backward();
        line(wrong != nullptr   ? formatted("return {}.detach()", value_of_result(wrong->small))
             : facts_.is_on_gpu ? "torch.cuda.synchronize()"
                                : "return result");
    }

    // The period that ends at that place.
    std::string window(const std::vector<u64>& place) const {
        std::vector<std::string> slices;
        for (std::size_t at = 0; at < place.size(); ++at) {
            const u64 width =
                std::min(facts_.wrong->growth.value()[at], facts_.small_place[at] + 1);
            slices.push_back(width == 0 ? ":"
                                        : formatted("{}:{}", place[at] + 1 - width, place[at] + 1));
        }
        while (!slices.empty() && slices.back() == ":") {
            slices.pop_back();
        }
        return slices.empty() ? "" : formatted("[{}]", joined(slices, ", "));
    }

    std::string comparison() const {
        if (facts_.writes_astray) {
            return formatted("run({})\n", dial_of(facts_.large));
        }
        if (facts_.wrong == nullptr) {
            return formatted("run({})\nprint('The small call ran.')\nrun({})\n",
                             dial_of(facts_.small), dial_of(facts_.large));
        }
        return formatted(R"(# {}
expected = run({}){}.double()
actual = run({}){}.double()
wrong = ~torch.isclose(actual, expected, rtol={:.2g}, atol={:.2g}, equal_nan=True)
print(torch.__version__, f'{{int(wrong.sum())}} of {{wrong.numel()}} wrong')
print('expected', expected[wrong][:4].tolist(), 'actual', actual[wrong][:4].tolist())
raise SystemExit(int(wrong.any()))
)",
                         is_strided() ? "Both calls have the same data."
                                      : "The data repeats, so these two parts must agree.",
                         dial_of(facts_.small), window(facts_.small_place), dial_of(facts_.large),
                         window(facts_.place), facts_.tolerance,
                         facts_.tolerance * facts_.wrong->typical);
    }

    const ScriptFacts& facts_;
    std::string body_;
};

} // namespace

std::string operator_script(const ScriptFacts& facts) {
    return facts.declared.arrays != ArrayKind::torch || facts.declared.has_own_backward ||
                   facts.source.empty()
               ? ""
               : ScriptWriter(facts).script();
}

} // namespace culimit

#include "figure.h"

#include "model/data/patterns.h"
#include "model/user_code/formulas.h"
#include "worker/checks/checker.h"
#include "worker/open_stack.h"
#include "worker/timing/sampler.h"
#include "worker/timing/summary.h"

namespace culimit {
namespace {

// As a user would write it.
constexpr const char* kSimpleFormula = "hash(i) % 4093";

struct Goals {
    double fill;
    double verify;
};

class Stopwatch {
public:
    explicit Stopwatch(Device& gpu)
        : gpu_(gpu), checker_(gpu), bytes_(gpu.facts().free_memory.value_or(0) / 10 * 9),
          memory_(gpu.allocate({bytes_})) {}

    void measure_pattern(ElementType type) {
        measure(formatted("{} of {}", human_bytes(bytes_), name_of(type)), type,
                noise(size_of(type)), {3200, 3100});
    }

    void measure_formula(const Toolkit& toolkit) {
        const UserCall call{.arguments = {{.name = "in", .count = 1, .fill = kSimpleFormula}}};
        const Compilation code =
            compile({{{{"formulas.cu", formula_source(call)}}}, {}, architecture_of(gpu_.facts())},
                    toolkit);
        if (code.blame != Compilation::Blame::nobody) {
            throw CannotTest(code.message + code.log);
        }
        checker_.use_formulas(code.image(), formula_kernels(call));
        measure(formatted("f32 by {}", kSimpleFormula), ElementType::f32,
                UserFormula{0, formula_words(call, 1)}, {2800, 2800});
    }

    std::vector<Figure> figures;

private:
    void measure(const std::string& what, ElementType type, Source source, Goals goals) {
        const u64 size = size_of(type);
        const SpanData all{span_of(memory_.data, 0, static_cast<i64>(bytes_ / size), size),
                           std::move(source)};
        figures.push_back(
            {"fill " + what, rate([&] { checker_.fill(all); }), "GB/s", goals.fill, true});
        figures.push_back({"verify " + what, rate([&] { checker_.launch_verify(all, 0); }), "GB/s",
                           goals.verify, true});
        if (checker_.verify({all}).front().mismatches != 0) {
            throw CannotTest("the memory did not hold what the benchmark wrote");
        }
    }

    double rate(const std::function<void()>& work) const {
        return summarize_timing(sample_times(gpu_, {.run = work, .needs_warming = true}, 0), bytes_,
                                gpu_.facts())
            .gb_per_s.value_or(0);
    }

    Device& gpu_;
    Checker checker_;
    u64 bytes_;
    Allocation memory_;
};

} // namespace

std::vector<Figure> measure_kernels(const Subject& subject) {
    OpenStack open;
    Breadcrumb breadcrumb;
    open_stack({.device = subject.device}, {}, breadcrumb, open);
    if (open.stack.toolkit.library("nvrtc") == nullptr) {
        throw CannotTest("the benchmark needs a toolkit with NVRTC");
    }
    Stopwatch stopwatch(*open.device);
    stopwatch.measure_pattern(ElementType::f32);
    stopwatch.measure_pattern(ElementType::uint8);
    stopwatch.measure_formula(open.stack.toolkit);
    return stopwatch.figures;
}

} // namespace culimit

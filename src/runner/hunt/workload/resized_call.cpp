#include "runner/hunt/workload/resized_call.h"

#include "model/plan/net.h"
#include "runner/hunt/workload/exposure.h"
#include "scenario/defaults.h"

namespace culimit {
namespace {

i64 usual_number(const Probe& probe, std::string_view name, const Named<Scalar>& params) {
    return std::get<i64>(default_value(probe, *probe.find(name), params).value());
}

// Each stride keeps the gap that it had, and the matrices of a batch stay shared or interleaved.
Named<Scalar> resized(const Probe& probe, const Named<Scalar>& recorded, std::string_view name,
                      i64 size) {
    Named<Scalar> params = recorded;
    entry_named(params, name) = size;
    // At another size the program would have got another algorithm.
    entry_named(params, "recorded") = probe.find("recorded")->default_value;
    const auto growth_of = [&](std::string_view stride) {
        return usual_number(probe, stride, params) - usual_number(probe, stride, recorded);
    };
    for (const Parameter& parameter : probe.parameters) {
        if (parameter.role != ParameterRole::stride &&
            parameter.role != ParameterRole::batch_stride) {
            continue;
        }
        const i64 stride = number_named(recorded, parameter.name);
        const BatchLayout layout = parameter.batch_layout.value_or(BatchLayout{});
        const i64 leading = layout.leading.empty() ? 0 : number_named(recorded, layout.leading);
        if (stride != 0 && stride < leading) {
            const i64 step = stride + growth_of(layout.leading);
            const i64 gap =
                std::max<i64>(0, leading - stride * number_named(recorded, layout.count));
            entry_named(params, parameter.name) = step;
            entry_named(params, layout.leading) =
                gap +
                static_cast<i64>(checked_multiply(
                    static_cast<u64>(step), static_cast<u64>(number_named(params, layout.count))));
        } else if (stride != 0) {
            entry_named(params, parameter.name) =
                std::max<i64>(1, stride + growth_of(parameter.name));
        }
    }
    return params;
}

} // namespace

Cost cost_of_product(const Named<Scalar>& params, u64 bytes) {
    constexpr double kOverhead = 3e-4;
    constexpr double kBytesASecond = 1e11;
    // Of an unaligned product. Without tensor cores it is ten times slower still.
    constexpr double kTermsASecond = 1e14;
    double terms = 1;
    for (const std::string_view size : {"m", "n", "k", "batch"}) {
        terms *= static_cast<double>(number_named(params, size));
    }
    return {kOverhead + static_cast<double>(bytes) / kBytesASecond + terms / kTermsASecond,
            10 * terms / kTermsASecond};
}

std::optional<Candidate> ResizedCall::make(const DeviceFacts& facts) const {
    const Case& call = *dimension_.call;
    try {
        Job job{call.job.probe,
                resized(*call.spec->probe, without_vars(call.job.probe, call.job.params),
                        dimension_.name, size_),
                Guard::net};
        Plan plan = make_plan(job, facts);
        if (!plan.routine().is_documented) {
            return std::nullopt;
        }
        const bool has_preview = plan.routine().can_be_captured;
        return Candidate{std::make_shared<ResizedCall>(dimension_, size_), std::move(job),
                         std::move(plan), has_preview};
    } catch (const ValueError&) {
        // The program could not make that call either.
        return std::nullopt;
    }
}

Profile ResizedCall::profile(const Candidate& candidate) const {
    constexpr double kMappingSeconds = 0.02;
    const std::string& symbol = candidate.plan.call_under_test()->symbol;
    Cost cost = cost_of_product(candidate.job.params, footprint_of(candidate.plan).total);
    cost.seconds += fits_kept_memory(candidate.plan) ? 0 : kMappingSeconds;
    return {
        .call = symbol,
        .identity = candidate.preview.kernels.empty() ? symbol : candidate.preview.kernel_text(),
        .aim = {.text = formatted("{} with {}={}", dimension_.call->id, dimension_.name, size_)},
        .cost = cost,
        .is_worth_running = !candidate.preview.is_unsupported,
        .details = {{std::string(kAroundDetail), dimension_.call->id},
                    {std::string(kVariedDetail), std::string(dimension_.name)}}};
}

Recipes ResizedCall::neighbours() const {
    std::vector<i64> sizes{size_ - 1, size_ + 1};
    for (const i64 multiple : {8, 64, 128}) {
        add_missing(sizes, {(size_ - 1) / multiple * multiple, (size_ / multiple + 1) * multiple});
    }
    add_missing(sizes, {dimension_.recorded()});
    Recipes near;
    for (const i64 size : sizes) {
        if (size > 0 && size != size_) {
            near.push_back(std::make_shared<ResizedCall>(dimension_, size));
        }
    }
    return near;
}

std::string ResizedCall::title(const Investigation& found, const DeviceFacts& /*facts*/) const {
    return formatted("{} of {}, with {}={}: {}", found.failure.candidate.profile.call,
                     dimension_.call->id, dimension_.name, size_,
                     effect_of(found.failure.result.seen));
}

} // namespace culimit

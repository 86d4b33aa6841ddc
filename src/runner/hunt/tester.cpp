#include "runner/hunt/tester.h"

#include "model/plan/net.h"
#include "runner/stop.h"
#include "scenario/defaults.h"
#include "support/json_text.h"
#include "support/log.h"

#include <bit>

namespace culimit {
namespace {

constexpr double kHuntTimeoutSeconds = 20;
constexpr double kLongestEstimateSeconds = 1;

std::string id_of(const Job& job) {
    u64 hash = 0;
    for (const auto& [name, value] : job.params) {
        const std::string* const word = std::get_if<std::string>(&value);
        const i64* const number = std::get_if<i64>(&value);
        hash = word != nullptr     ? derive_salt(hash, *word)
               : number != nullptr ? scramble(scramble(hash) + static_cast<u64>(*number))
                                   : scramble(scramble(hash) + (std::get<bool>(value) ? 1 : 0));
    }
    return formatted("{}/{}/{:012x}", kHuntScenario, job.probe, scramble(hash) >> 16);
}

Result pending_case(const PlannedCall& planned, std::string id) {
    return {.id = std::move(id),
            .scenario = std::string(kHuntScenario),
            .probe = planned.job.probe,
            .params = planned.job.params,
            .guard = Guard::net,
            .bytes = footprint_of(planned.plan).total,
            .seen = {.reason = "it was still running"},
            .skip = SkipCause::not_reached};
}

bool is_stretch(std::string_view aim) {
    return aim.find(" past ") != std::string_view::npos;
}

// The other instances of a kernel would mostly fault for the same cause.
std::string family_at_risk(std::string_view routine, std::string_view kernels,
                           std::string_view aim) {
    return formatted("{} {}", kernels.empty() ? std::string(routine) : families_text(kernels),
                     is_stretch(aim) ? "stretched" : "small");
}

// What a long dimension costs beyond its memory.
double serial_seconds(const Candidate& candidate) {
    // A block takes about this long for each step of it, and to be started.
    constexpr double kStep = 8e-9;
    constexpr double kBlock = 5e-9;
    constexpr u64 kResidentBlocks = 1024;
    const auto& [call, planned, preview] = candidate;
    if (!call.stretch || call.stretched().role != ParameterRole::size) {
        return 0;
    }
    return kStep * static_cast<double>(planned.number(call.stretched().name)) /
               static_cast<double>(std::clamp<u64>(preview.blocks, 1, kResidentBlocks)) +
           kBlock * static_cast<double>(preview.blocks);
}

} // namespace

std::string Candidate::identity() const {
    if (!preview.kernels.empty()) {
        return preview.kernel_text();
    }
    std::string text = planned.plan.call_under_test()->symbol + ' ' + preview.refusal;
    for (std::size_t at = 0; at < call.picks.size() && preview.refusal.empty(); ++at) {
        const Parameter& parameter = call.routine->parameters[at];
        const i64 value = call.picks[at].value.value_or(0);
        if (parameter.role == ParameterRole::size) {
            text += formatted(" {}<4^{}", parameter.name,
                              (std::bit_width(static_cast<u64>(value)) + 1) / 2);
        } else if (parameter.role <= ParameterRole::layout &&
                   parameter.kind != ParameterKind::number) {
            text += formatted(" {}#{}", parameter.name, value);
        }
    }
    return text;
}

std::string_view identity_of(const Result& result) {
    const std::string_view kernels = detail_text(result, kKernelDetail);
    return kernels.empty() ? detail_text(result, kShapeClassDetail) : kernels;
}

std::string Candidate::aim() const {
    if (call.stretch) {
        return formatted("{} past {}", call.stretched().name, call.stretch->threshold.text());
    }
    constexpr i64 kTile = 64;
    constexpr i64 kLargestTile = 256;
    constexpr i64 kVector = 4;
    bool is_ragged = false;
    std::string settings;
    for (std::size_t at = 0; at < call.picks.size() && preview.refusal.empty(); ++at) {
        const Parameter& parameter = call.routine->parameters[at];
        const std::optional<i64>& value = call.picks[at].value;
        is_ragged |= parameter.role == ParameterRole::size && value > 1 && *value % kTile != 0;
        if (parameter.role == ParameterRole::size && value > kVector && *value % kVector != 0) {
            // A remainder after several turns of a loop is other code than one that stands alone.
            settings +=
                formatted(", {} {}{}", parameter.name, *value > kLargestTile ? "long and " : "",
                          *value % kTile == 1 ? "one over" : "uneven");
        }
        // A kernel mostly takes these as arguments, and branches on them.
        if (value && (parameter.role == ParameterRole::scale ||
                      (parameter.role == ParameterRole::layout &&
                       parameter.kind == ParameterKind::choice && *value != 0))) {
            settings += formatted(
                ", {}{}", parameter.name,
                parameter.is_word()
                    ? "=" + std::string(parameter.choices[static_cast<std::size_t>(*value)])
                    : "");
        }
    }
    return (is_ragged ? "small, ragged" : "small") + settings;
}

double Candidate::seconds_at_worst() const {
    constexpr double kWorstToUsual = 4;
    return estimated_seconds() - set_up_seconds() + (kWorstToUsual - 1) * serial_seconds(*this);
}

// cuFFT works out tables as long as the transform.
double Candidate::set_up_seconds() const {
    constexpr double kDoublingSize = 1 << 21;
    const bool is_long = call.stretch && call.stretched().role == ParameterRole::size;
    return call.routine->set_up_seconds *
           (1 + (is_long
                     ? static_cast<double>(planned.number(call.stretched().name)) / kDoublingSize
                     : 0));
}

double Candidate::estimated_seconds() const {
    constexpr double kOverhead = 5e-4;
    constexpr double kBytesASecond = 1e11;
    constexpr double kMapping = 0.04;
    const Plan& plan = planned.plan;
    double seconds = (plan.is_compared() ? 3 : 1) * kOverhead +
                     (plan.check == CheckKind::compact ? 3 : 1) * plan.serial_seconds +
                     set_up_seconds();
    for (const Buffer& buffer : plan.buffers) {
        const std::optional<OperandLayout>& operand = buffer.operand;
        const u64 bytes = operand && buffer.ring_bytes != 0
                              ? operand->shape.elements_in_use() * operand->element_bytes
                              : buffer.bytes;
        const bool is_kept = buffer.ring_bytes != 0 ? buffer.ring_bytes == plan.net_bytes
                                                    : buffer.bytes <= kLargestWithoutRing;
        seconds += static_cast<double>(bytes) / kBytesASecond + (is_kept ? 0 : kMapping);
    }
    return seconds + serial_seconds(*this);
}

Tester::Tester(Recorder& recorder, HuntRecord& record)
    : recorder_(recorder), context_(recorder.context()), coverage_(record.coverage),
      counter_(record.coverage) {}

double Tester::timeout_s() const {
    return context_.head.options.timeout_s.value_or(kHuntTimeoutSeconds);
}

// A library that finds the GPU full may fail in ways that look like faults.
u64 Tester::memory_limit() const {
    return context_.skip_rules.memory_limit().value_or(
        facts().usable_memory.value_or(facts().total_memory) / 4 * 3);
}

void Tester::ask(std::vector<Candidate>& candidates) {
    std::vector<Job> jobs;
    std::vector<Candidate*> asked;
    for (Candidate& candidate : candidates) {
        if (candidate.planned.plan.can_be_captured) {
            // Its buffers are as aligned as under the net, and its plan is quicker to make.
            jobs.push_back(
                {candidate.planned.job.probe, candidate.planned.job.params, Guard::canary});
            asked.push_back(&candidate);
        }
    }
    if (jobs.empty()) {
        return;
    }
    std::vector<Preview> previews = context_.supervisor.preview(jobs, timeout_s());
    for (std::size_t at = 0; at < asked.size(); ++at) {
        asked[at]->preview = std::move(previews[at]);
    }
    coverage_.asked += asked.size();
}

std::optional<Candidate> Tester::ask(Call call) {
    std::optional<PlannedCall> planned = plan_call(call, facts());
    if (!planned) {
        return std::nullopt;
    }
    std::vector<Candidate> one;
    one.push_back({std::move(call), std::move(*planned)});
    ask(one);
    return std::move(one.front());
}

std::optional<LeftOut> Tester::obstacle(const Candidate& candidate, bool accepts_faults) const {
    const auto& [job, plan] = candidate.planned;
    const std::string kernels = candidate.preview.kernel_text();
    if (const KnownFault* const fault =
            candidate.preview.is_unsupported
                ? nullptr
                : context_.skip_rules.known.hazard(job, &plan, kernels)) {
        if (!allows_faults() || (!accepts_faults && contains(shown_faults_, fault->name))) {
            return LeftOut{
                job.probe, SkipCause::allow_faults, fault->name, 1,
                allows_faults()
                    ? "the known fault has been shown once, and would fault the GPU again"
                    : "the known fault would fault the GPU, which needs --allow-faults"};
        }
    }
    if (!accepts_faults && !faulted_.empty() &&
        (contains(faulted_, candidate.identity()) ||
         contains(faulted_, family_at_risk(job.probe, kernels, candidate.aim())))) {
        return LeftOut{job.probe, SkipCause::sweep_ended, "", 1,
                       "their kernel has faulted the GPU"};
    }
    if (std::optional<Skip> skip = context_.skip_rules.safety_obstacle(plan, false)) {
        return LeftOut{job.probe, skip->cause, "", 1,
                       formatted("with {}, it {}", candidate.aim(), skip->reason)};
    }
    if (const u64 bytes = footprint_of(plan).total; bytes > memory_limit()) {
        return LeftOut{
            job.probe, SkipCause::max_memory, "", 1,
            formatted("with {}, it needs {} of memory, and by default a hunt takes at most {}",
                      candidate.aim(), human_bytes(bytes), human_bytes(memory_limit()))};
    }
    if (!candidate.preview.is_unsupported &&
        candidate.seconds_at_worst() > kLongestEstimateSeconds) {
        return LeftOut{job.probe, SkipCause::watchdog, "", 1,
                       formatted("with {}, it might hold the GPU for seconds", candidate.aim())};
    }
    return std::nullopt;
}

std::optional<LeftOut> Tester::risk_beyond_net(const Candidate& candidate) const {
    const auto& [job, plan] = candidate.planned;
    if (std::ranges::none_of(plan.operands(),
                             [](const Buffer& one) { return one.bytes >= kNetReach; }) ||
        !contains(strayed_,
                  family_at_risk(job.probe, candidate.preview.kernel_text(), candidate.aim()))) {
        return std::nullopt;
    }
    return LeftOut{job.probe, SkipCause::sweep_ended, "", 1,
                   "their kernel has already gone wrong with a wide operand, and a wider one might "
                   "fault the GPU"};
}

Result Tester::execute(const Candidate& candidate, std::string id, u64 pass) {
    const Plan& plan = candidate.planned.plan;
    Job job = candidate.planned.job;
    job.memory_limit = memory_limit();
    job.salt = case_salt(context_.head.seed, id, pass);
    Execution execution = context_.supervisor.execute_keeping_worker(job, plan, timeout_s());
    estimated_s_ += candidate.estimated_seconds();
    if (!execution.harness_error && is_clean_refusal(execution.seen)) {
        execution = Execution::skipped(
            {SkipCause::unsupported,
             execution.seen.reason.substr(0, execution.seen.reason.find(" while "))});
    }
    Result result = pending_case(candidate.planned, std::move(id));
    result.verdict = execution.skip                          ? Verdict::skip
                     : execution.harness_error               ? Verdict::error
                     : execution.seen.outcome == Outcome::ok ? Verdict::pass
                                                             : Verdict::fail;
    result.seen = std::move(execution.seen);
    result.skip = execution.skip;
    Named<Scalar>& details = result.seen.details;
    entry_named(details, "call") = plan.call_under_test()->symbol;
    details.emplace_back(candidate.preview.kernels.empty() ? kShapeClassDetail : kKernelDetail,
                         candidate.identity());
    details.emplace_back(kAimDetail, candidate.aim());
    context_.skip_rules.known.explain(result, true);
    if (result.verdict == Verdict::pass) {
        // There are very many of these.
        result.params = without_defaults(result.probe, result.params);
    }
    return result;
}

std::size_t Tester::position_of(const std::string& id, bool& is_new) {
    std::vector<Result>& cases = recorder_.report().cases;
    const auto [found, added] = positions_.emplace(id, cases.size());
    if (added) {
        cases.emplace_back();
    }
    is_new = added;
    return found->second;
}

void Tester::learn_from(const Result& result) {
    counter_.count(result);
    if (const std::string_view aim = detail_text(result, kAimDetail);
        is_stretch(aim) && (result.seen.outcome == Outcome::wrong_result ||
                            result.seen.outcome == Outcome::out_of_bounds)) {
        add_missing(strayed_,
                    {family_at_risk(result.probe, detail_text(result, kKernelDetail), aim)});
    }
    if (result.seen.outcome == Outcome::timeout) {
        entry_named(coverage_.routines, result.probe).ended =
            formatted("{} did not return in time", result.id);
    } else if (result.seen.outcome == Outcome::fault && !result.known.empty() && allows_faults()) {
        shown_faults_.push_back(result.known);
    } else if (result.seen.outcome == Outcome::fault) {
        const std::string_view kernels = detail_text(result, kKernelDetail);
        // A finding's smaller case tells of no further fault.
        if (const std::string family =
                family_at_risk(result.probe, kernels, detail_text(result, kAimDetail));
            !result.runs) {
            ++unexpected_faults_;
            faulted_.insert(faulted_.end(), {std::string(identity_of(result)), family});
        }
    }
}

const Result& Tester::run(const Candidate& candidate) {
    recorder_.keep_up();
    stop_if_asked(kNever);
    const std::string id = id_of(candidate.planned.job);
    bool is_new = false;
    const std::size_t position = position_of(id, is_new);
    if (is_new) {
        recorder_.report().cases[position] = pending_case(candidate.planned, id);
        const bool on_purpose = context_.skip_rules.faults_knowingly(
            candidate.planned.job, &candidate.planned.plan, candidate.preview.kernel_text());
        recorder_.enter(position, recorder_.run(position, on_purpose,
                                                [&] { return execute(candidate, id, 0); }));
        learn_from(recorder_.report().cases[position]);
    }
    return recorder_.report().cases[position];
}

Result Tester::try_out(const Candidate& candidate, u64 pass, bool expects_fault) {
    recorder_.keep_up();
    stop_if_asked(kNever);
    const std::string id = id_of(candidate.planned.job);
    Result result =
        recorder_.try_out(id, expects_fault, [&] { return execute(candidate, id, pass); });
    log_line(formatted("try {} {}: {} {}", result.probe,
                       to_json_text(without_defaults(result.probe, result.params)),
                       name_of(result.seen.outcome),
                       families_text(detail_text(result, kKernelDetail))));
    if ((result.seen.outcome == Outcome::fault && !expects_fault) ||
        result.seen.outcome == Outcome::timeout) {
        unexpected_harm_.push_back({candidate, enter(result)});
    }
    return result;
}

std::optional<Tried> Tester::take_unexpected_harm() {
    if (unexpected_harm_.empty()) {
        return std::nullopt;
    }
    Tried last = std::move(unexpected_harm_.back());
    unexpected_harm_.pop_back();
    return last;
}

const Result& Tester::enter(Result result) {
    bool is_new = false;
    const std::size_t position = position_of(result.id, is_new);
    if (is_new) {
        learn_from(result);
    }
    recorder_.enter(position, std::move(result));
    return recorder_.report().cases[position];
}

void Tester::adopt(Result result) {
    bool is_new = false;
    const std::size_t position = position_of(result.id, is_new);
    if (is_new) {
        learn_from(result);
    }
    recorder_.report().cases[position] = std::move(result);
}

void Tester::require_few_faults() const {
    if (const u64 most = context_.head.options.hunt.value().max_faults;
        unexpected_faults_ >= most) {
        throw CannotTest(formatted("the GPU faulted {}, and --max-faults is {}",
                                   counted(unexpected_faults_, "time"), most));
    }
}

} // namespace culimit

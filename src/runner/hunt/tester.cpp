#include "runner/hunt/tester.h"

#include "runner/record/run_folder.h"
#include "runner/stop.h"
#include "runner/verdict.h"
#include "scenario/defaults.h"
#include "support/json_text.h"
#include "support/log.h"

namespace culimit {
namespace {

double timeout_of(const RunContext& context) {
    constexpr double kHuntTimeoutSeconds = 20;
    return context.head.options.timeout_s.value_or(kHuntTimeoutSeconds);
}

void add_profile(Result& result, const Candidate& candidate) {
    const Profile& profile = candidate.profile;
    Named<Scalar>& details = result.seen.details;
    entry_named(details, "call") = profile.call;
    details.emplace_back(candidate.preview.kernels.empty() ? kShapeClassDetail : kKernelDetail,
                         profile.identity);
    details.emplace_back(kAimDetail, profile.aim.text);
    details.insert(details.end(), profile.details.begin(), profile.details.end());
    if (result.verdict != Verdict::pass) {
        details.emplace_back(kTriggerDetail, std::string(name_of(profile.aim.trigger)));
    }
}

} // namespace

std::string hunted_id(const Job& job) {
    u64 hash = 0;
    for (const auto& [name, value] : job.params) {
        const std::string* const word = std::get_if<std::string>(&value);
        const i64* const number = std::get_if<i64>(&value);
        hash = word != nullptr                         ? derive_salt(hash, *word)
               : std::holds_alternative<double>(value) ? derive_salt(hash, scalar_text(value))
               : number != nullptr ? scramble(scramble(hash) + static_cast<u64>(*number))
                                   : scramble(scramble(hash) + (std::get<bool>(value) ? 1 : 0));
    }
    return formatted("{}/{}/{:012x}", kHuntScenario, job.probe, scramble(hash) >> 16);
}

Tester::Tester(Recorder& recorder, Coverage& coverage)
    : policy(recorder.context()), recorder_(recorder), context_(recorder.context()),
      coverage_(coverage), counter_(coverage), queue_(context_.supervisor, timeout_of(context_)),
      spec_(std::make_shared<CaseSpec>(
          // Around a user's own calls, a known bug fails as it does in their scenario.
          CaseSpec{.scenario = std::string(kHuntScenario),
                   .shipped = context_.head.scenarios.empty()})) {}

std::optional<Ticket> Tester::ask(const Candidate& candidate, bool is_urgent) {
    if (!candidate.has_preview) {
        return std::nullopt;
    }
    // Its buffers are as aligned as under the net, and its plan is quicker to make.
    return queue_.add({candidate.job.probe, candidate.job.params, Guard::canary}, Task::preview,
                      is_urgent);
}

void Tester::complete(Candidate& candidate, std::optional<Ticket> asked) {
    if (asked) {
        candidate.preview = queue_.take(*asked).preview.value();
        ++coverage_.asked;
    }
    candidate.profile = candidate.recipe->profile(candidate);
    candidate.id = hunted_id(candidate.job);
}

std::optional<Candidate> Tester::prepare(const Recipe& recipe) {
    std::optional<Candidate> candidate = recipe.make(facts());
    if (candidate) {
        complete(*candidate, ask(*candidate, true));
    }
    return candidate;
}

Job Tester::salted_job(const Candidate& candidate, u64 pass) const {
    Job job = candidate.job;
    job.memory_limit = policy.memory_limit();
    job.salt = case_salt(context_.head.seed, candidate.id, pass);
    return job;
}

Ticket Tester::start(const Candidate& candidate, u64 pass, Task task, bool is_urgent) {
    return queue_.add(salted_job(candidate, pass), task, is_urgent);
}

Result Tester::run_by_itself(const Candidate& candidate, u64 pass) {
    recorder_.keep_up();
    stop_if_asked(kNever);
    const Job job = salted_job(candidate, pass);
    Result result = recorder_.watch(candidate.id, context_.skip_rules.faults_knowingly(job), [&] {
        Execution execution = context_.supervisor.execute({job, false}, {}, make_plan(job, facts()),
                                                          timeout_of(context_));
        save_code(context_.folder, code_stem(candidate.id),
                  {execution.kept_code.begin(), execution.kept_code.end()});
        return judge_run(candidate, std::move(execution));
    });
    log_line(formatted("attempt {}: {} in {} ms", to_json_text(job.params),
                       result.skip ? name_of(*result.skip) : name_of(result.seen.outcome),
                       result.wall_ms.value()));
    return result;
}

const Result* Tester::find_case(const std::string& id) const {
    const auto found = positions_.find(id);
    return found != positions_.end() ? &recorder_.report().cases[found->second] : nullptr;
}

Result Tester::judge_run(const Candidate& candidate, Execution execution) const {
    // A hunt goes past limits on purpose, so one that a library states is no failure.
    if (!execution.harness_error && is_clean_refusal(execution.seen)) {
        execution = Execution::skipped({SkipCause::unsupported, execution.refusal});
    }
    Result result = judge({candidate.id,
                           spec_,
                           candidate.job,
                           footprint_of(candidate.plan).total,
                           {{.outcomes = {Outcome::ok}}}},
                          std::move(execution));
    if (result.verdict == Verdict::pass) {
        // There are very many of these.
        result.params = without_defaults(result.probe, result.params);
    }
    if (candidate.recipe) {
        add_profile(result, candidate);
    }
    context_.skip_rules.known.explain(result, spec_->shipped);
    return result;
}

std::optional<Result> Tester::finish(const Candidate& candidate, Ticket started,
                                     bool expects_fault) {
    std::optional<QueueAnswer> answer;
    const bool is_deliberate = expects_fault || policy.faults_knowingly(candidate);
    // Otherwise other cases run meanwhile, and an Xid is laid on one only once it has faulted.
    Result result = recorder_.watch(is_deliberate ? candidate.id : "", is_deliberate, [&] {
        std::optional<Execution>& execution = answer.emplace(queue_.take(started)).execution;
        // A result that is skipped is not blamed for what the card's sensors say.
        Result judged = execution ? judge_run(candidate, std::move(*execution)) : Result{};
        judged.wall_ms = answer->wall_ms != 0 ? std::optional(answer->wall_ms) : std::nullopt;
        return judged;
    });
    return answer.value().execution ? std::optional(std::move(result)) : std::nullopt;
}

Result Tester::finish_attempt(const Candidate& candidate, u64 pass, Ticket started,
                              bool expects_fault) {
    recorder_.keep_up();
    stop_if_asked(kNever);
    std::optional<Result> result = finish(candidate, started, expects_fault);
    while (!result) {
        result = finish(candidate, start(candidate, pass, Task::run_alone, true), expects_fault);
    }
    log_line(formatted("attempt {} {}: {} {}", result->probe,
                       to_json_text(without_defaults(result->probe, result->params)),
                       name_of(result->seen.outcome),
                       families_text(detail_text(*result, kKernelDetail))));
    return std::move(*result);
}

std::size_t Tester::note(const Result& result, std::optional<Trigger> trigger) {
    std::vector<Result>& cases = recorder_.report().cases;
    const auto [found, is_new] = positions_.emplace(result.id, cases.size());
    if (is_new) {
        cases.emplace_back();
        counter_.count(result);
        policy.learn_from(result, trigger);
    }
    if (result.seen.outcome == Outcome::timeout) {
        entry_named(coverage_.routines, result.probe).ended =
            formatted("{} did not return in time", result.id);
    }
    return found->second;
}

const Result& Tester::enter(Result result, Trigger trigger) {
    const std::size_t position = note(result, trigger);
    recorder_.enter(position, std::move(result));
    return recorder_.report().cases[position];
}

void Tester::adopt(Result result) {
    const std::size_t position = note(result, trigger_of(result));
    recorder_.report().cases[position] = std::move(result);
}

} // namespace culimit

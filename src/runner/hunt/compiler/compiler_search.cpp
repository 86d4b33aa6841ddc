#include "runner/hunt/compiler/compiler_search.h"

#include "model/compiler/generator.h"
#include "model/result/unexamined_findings.h"
#include "runner/hunt/compiler/miscompiles.h"

#include <set>

namespace culimit {
namespace {

constexpr std::array kLanguages{compiler::Language::cpp, compiler::Language::ptx};

std::vector<std::string> details_under(const Result& result, std::string_view start) {
    std::vector<std::string> found;
    for (const auto& [key, value] : result.seen.details) {
        if (key.starts_with(start)) {
            found.push_back(scalar_text(value));
        }
    }
    return found;
}

void add_detail(std::optional<u64>& total, const Result& result, std::string_view key) {
    if (const i64* const count = std::get_if<i64>(find_named(result.seen.details, key))) {
        total = total.value_or(0) + static_cast<u64>(*count);
    }
}

Scalar list_of(const std::vector<std::string>& items) {
    return items.empty() ? "none" : joined(items, "; ");
}

class CompilerSearch final : public SideSearch {
public:
    const Probe& probe() const override { return find_probe(kProgramsProbe); }

    std::string obstacle(const SkipRules& rules) const override {
        return rules.facts.kind == DeviceKind::host
                   ? "the host device cannot run what NVRTC compiles"
                   : rules.missing_library("nvrtc").value_or(Skip{}).reason;
    }

    void begin(const Means& means) override {
        means_.emplace(means);
        miscompiles_.emplace(means.tester, means.recorder);
        // A resumed hunt checks the operations anew.
        std::erase_if(coverage().left_out,
                      [](const LeftOut& one) { return one.routine == kProgramsProbe; });
        // It must not draw the same batches again.
        next_batch_ = derive_salt(means.recorder.context().head.seed,
                                  std::to_string(means.recorder.report().cases.size())) >>
                      16;
        for (const compiler::Language language : kLanguages) {
            const u64 operations =
                usable_operations(language, architecture_of(means.tester.facts())).size();
            for (u64 batch = 0; batch < ceil_div(operations, kOperationsOfBatch); ++batch) {
                waiting_.push_back(
                    {batch_of(language, Drawing::alone, batch), Stage::alone, language});
            }
        }
        unchecked_batches_ = waiting_.size();
    }

    std::vector<Finding> keep_up(bool may_draw) override {
        Tester& tester = means_->tester;
        for (auto next = running_.begin(); next != running_.end();) {
            if (!tester.has_ended(next->first)) {
                ++next;
                continue;
            }
            auto [ticket, work] = std::move(*next);
            next = running_.erase(next);
            std::optional<Result> result = tester.finish(work.candidate, ticket);
            result ? conclude(std::move(work), std::move(*result)) : recover(std::move(work));
        }
        may_draw = may_draw && ended().empty();
        std::erase_if(waiting_, [&](const Work& one) { return !may_draw && !one.batch; });
        while (may_draw && unchecked_batches_ == 0 &&
               running_.size() + waiting_.size() < means_->width) {
            const compiler::Language language = turns_[next_batch_ % turns_.size()];
            waiting_.push_back(
                {batch_of(language, Drawing::random, next_batch_++), Stage::random, language});
        }
        for (Work& work : std::exchange(waiting_, {})) {
            const Ticket ticket =
                tester.start(work.candidate, 0, Task::compile, work.stage != Stage::random);
            running_.emplace(ticket, std::move(work));
        }
        tester.flush();
        return std::exchange(found_, {});
    }

    std::optional<Ticket> oldest_job() const override {
        return running_.empty() ? std::nullopt : std::optional(running_.begin()->first);
    }

    std::vector<Tested> unfiled_failures() override {
        std::set<const FailedBatch*> batches;
        std::vector<Tested> failures;
        for (const auto& [ticket, work] : running_) {
            if (work.batch && batches.insert(work.batch.get()).second) {
                failures.push_back(work.batch->tested);
            }
        }
        return failures;
    }

private:
    enum class Stage { alone, random, shrunk };

    struct FailedBatch {
        Tested tested;
        Stage stage;
    };

    struct Work {
        Candidate candidate;
        Stage stage;
        compiler::Language language;
        // Of a shrunk program: the case that it came from.
        std::shared_ptr<const FailedBatch> batch;
        u64 losses = 0;
    };

    Coverage& coverage() const { return means_->recorder.report().hunt.value().coverage; }
    std::string& ended() const { return entry_named(coverage().routines, kProgramsProbe).ended; }

    static Candidate candidate_of(Job job) {
        job.guard = Guard::none;
        return {.job = job, .id = hunted_id(job)};
    }

    Candidate batch_of(compiler::Language language, Drawing drawing, u64 batch) {
        const bool is_random = drawing == Drawing::random;
        return candidate_of(
            {std::string(kProgramsProbe),
             {{"batch", static_cast<i64>(batch)},
              {"language", std::string(name_of(language))},
              {"draw", std::string(name_of(drawing))},
              {"without", list_of(is_random ? unusable_[language] : std::vector<std::string>{})},
              {"unshrunk", list_of(is_random ? miscompiles_->patterns_found(language)
                                             : std::vector<std::string>{})}}});
    }

    void conclude(Work work, Result result) {
        // These are long, and a batch is right or wrong without them.
        std::erase_if(result.params, [](const auto& one) { return one.first == "unshrunk"; });
        if (work.stage == Stage::alone) {
            note_unusable(work.language, result);
        } else if (work.stage == Stage::random) {
            add_detail(coverage().programs, result, kProgramsDetail);
            add_detail(coverage().operations, result, kOperationsDetail);
        }
        add_detail(coverage().compiler_cpu_ms, result, kCompilerTimeDetail);
        if (work.batch && work.batch->stage == Stage::alone && result.verdict == Verdict::fail &&
            result.like.empty()) {
            result.verdict = Verdict::error;
            result.seen.reason = "the operation is wrong even alone, so culimit may have its "
                                 "meaning wrong: " +
                                 result.seen.reason;
        }
        if (!needs_finding(result)) {
            enter_other(work, std::move(result));
        } else if (work.stage == Stage::shrunk) {
            keep(miscompiles_->file_program(std::move(result), work.language));
        } else if (result.seen.checked) {
            follow_up(work.language, {{std::move(work.candidate), std::move(result)}, work.stage});
        } else {
            keep(miscompiles_->file_batch(std::move(result)));
        }
    }

    // Its worker was lost before it had ended. A random batch is as good as the next.
    void recover(Work work) {
        constexpr u64 kMostLosses = 4;
        if (work.stage == Stage::random) {
            return;
        }
        if (++work.losses < kMostLosses) {
            waiting_.push_back(std::move(work));
        } else if (work.batch) {
            keep(miscompiles_->file_batch(work.batch->tested.result));
        } else {
            ended() = "the operations could not be checked alone, since the worker was lost";
        }
    }

    void note_unusable(compiler::Language language, const Result& result) {
        --unchecked_batches_;
        const std::vector<std::string> names = details_under(result, kUnusableDetail);
        add_missing(unusable_[language], names);
        if (!names.empty()) {
            coverage().left_out.push_back(
                {std::string(kProgramsProbe), SkipCause::unsupported, "", names.size(),
                 formatted("in {}, these operations were refused or wrong even alone: {}",
                           name_of(language), joined(names, ", "))});
        } else if (result.verdict != Verdict::pass) {
            ended() = "the operations could not be checked alone: " + result.seen.reason;
        }
    }

    void enter_other(const Work& work, Result result) {
        constexpr u64 kMostErrors = 3;
        if (work.stage == Stage::shrunk && result.verdict == Verdict::pass) {
            keep(miscompiles_->file_batch(work.batch->tested.result));
        } else if (work.stage == Stage::random && result.verdict == Verdict::error &&
                   ++errors_ == kMostErrors) {
            ended() = formatted("culimit went wrong in {}: {}", result.id, result.seen.reason);
        }
        if (work.stage == Stage::random && result.verdict == Verdict::skip) {
            std::erase(turns_, work.language);
            ended() = turns_.empty() ? result.seen.reason : ended();
        }
        means_->tester.enter(std::move(result), Trigger::small_shapes);
    }

    // The batch is no case of the report, since the programs that it has shrunk stand for it.
    void follow_up(compiler::Language language, FailedBatch failure) {
        const auto batch = std::make_shared<const FailedBatch>(std::move(failure));
        for (const std::string& text : details_under(batch->tested.result, kShrunkDetail)) {
            Candidate alone = candidate_of({std::string(kProgramProbe),
                                            {{"program", text},
                                             {"language", std::string(name_of(language))},
                                             {"explain", true}}});
            if (followed_.insert(alone.id).second) {
                waiting_.push_back({std::move(alone), Stage::shrunk, language, batch});
            }
        }
    }

    void keep(std::optional<Finding> finding) {
        if (finding) {
            found_.push_back(std::move(*finding));
        }
    }

    std::optional<Means> means_;
    std::optional<Miscompiles> miscompiles_;
    // PTX compiles twice as fast, so each language gets half of the time.
    std::vector<compiler::Language> turns_{kLanguages[0], kLanguages[1], kLanguages[1]};
    std::vector<Work> waiting_;
    std::map<Ticket, Work> running_;
    std::map<compiler::Language, std::vector<std::string>> unusable_;
    std::set<std::string> followed_;
    std::vector<Finding> found_;
    u64 unchecked_batches_ = 0;
    u64 next_batch_ = 0;
    u64 errors_ = 0;
};

} // namespace

std::unique_ptr<SideSearch> compiler_search() {
    return std::make_unique<CompilerSearch>();
}

} // namespace culimit

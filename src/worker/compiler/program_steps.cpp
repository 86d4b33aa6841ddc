#include "worker/compiler/program_steps.h"

#include "model/compiler/program_text.h"
#include "worker/compiler/explanation.h"
#include "worker/compiler/shrinking.h"

namespace culimit {
namespace {

constexpr u64 kProgramsOfBatch = 24;

u64 results_of(const compiler::Program& program) {
    return compiler::all_results(program).size() * compiler::kInputs;
}

// As if the GPU had given the right results, but for one bit.
compiler::Attempt spoilt(const compiler::Program& program, u64 index) {
    const compiler::Evaluation evaluation(program);
    std::vector<u64> after(evaluation.memory.size());
    std::ranges::transform(evaluation.memory, after.begin(), std::bit_not<>());
    after[evaluation.layout.word_of(compiler::all_results(program).front().first, index)] ^= 1;
    compiler::WrongResults wrong = compiler::wrong_results(program, evaluation, after);
    return {.outcome = wrong.empty() ? Outcome::ok : Outcome::wrong_result,
            .wrong = std::move(wrong),
            .after = std::move(after)};
}

} // namespace

void ProgramSteps::prepare() {
    if (!state_.device.ordinal()) {
        throw Unsupported("the host device cannot run what NVRTC compiles");
    }
    bench_.hold_gpu = [this](bool is_wanted) {
        is_wanted ? state_.begin("running the programs", Site::device)
                  : state_.begin("compiling the programs", Site::host_code);
        if (turn_ != nullptr) {
            is_wanted ? turn_->borrow(state_.breadcrumb) : turn_->give_back();
        }
    };
    state_.begin("compiling the programs", Site::host_code);
}

void ProgramSteps::perform(const TestProgram& test) {
    prepare();
    const compiler::Program& program = test.program;
    if (program.architecture() > architecture_of(state_.device.facts())) {
        throw Unsupported(formatted("the program needs sm_{} or later", program.architecture()));
    }
    compiler::Attempt attempt = bench_.test({&program, 1}).front();
    if (test.corrupt && attempt.outcome == Outcome::ok) {
        attempt = spoilt(program, *test.corrupt);
    }
    if (attempt.outcome == Outcome::ok) {
        state_.checks.count_output(results_of(program), std::nullopt);
        return;
    }
    if (attempt.outcome == Outcome::refused) {
        for (const compiler::Statement& statement : program.statements) {
            const compiler::Program alone = program_of_one(program.language, *statement.operation);
            if (bench_.test({&alone, 1}).front().outcome == Outcome::refused) {
                throw NeedsToolkit(formatted("this NVRTC does not compile the operation {}",
                                             statement.operation->name));
            }
        }
    }
    Observation seen = failure_of(program, attempt);
    if (test.explains && !test.corrupt && attempt.outcome != Outcome::timeout) {
        explain(seen, program, bench_);
    }
    state_.checks.count_output(results_of(program), std::move(seen));
}

void ProgramSteps::perform(const SearchPrograms& search) {
    prepare();
    compiler::Operations operations =
        usable_operations(search.language, architecture_of(state_.device.facts()));
    std::erase_if(operations, [&](const compiler::Operation* one) {
        return contains(search.without, one->name);
    });
    search.drawing == Drawing::alone ? check_alone(search, operations)
                                     : search_randomly(search, operations);
    state_.details.emplace_back(kCompilerTimeDetail,
                                static_cast<i64>(1000 * bench_.take_compiler_cpu_s()));
}

std::vector<compiler::Attempt>
ProgramSteps::test_all(const std::vector<compiler::Program>& programs) {
    if (programs.empty()) {
        throw Unsupported("this batch has no program");
    }
    std::vector<compiler::Attempt> attempts = bench_.test(programs);
    i64 checked = 0;
    i64 operations = 0;
    for (std::size_t at = 0; at < programs.size(); ++at) {
        if (attempts[at].outcome == Outcome::ok || attempts[at].outcome == Outcome::wrong_result) {
            state_.checks.count_output(results_of(programs[at]), std::nullopt);
            ++checked;
            operations += static_cast<i64>(programs[at].operations());
        }
    }
    state_.details.emplace_back(kProgramsDetail, checked);
    state_.details.emplace_back(kOperationsDetail, operations);
    return attempts;
}

void ProgramSteps::check_alone(const SearchPrograms& search,
                               const compiler::Operations& operations) {
    const u64 first = std::min<u64>(search.batch, operations.size()) * kOperationsOfBatch;
    std::vector<compiler::Program> programs;
    for (u64 at = first; at < std::min<u64>(first + kOperationsOfBatch, operations.size()); ++at) {
        programs.push_back(program_of_one(search.language, *operations[at]));
    }
    const std::vector<compiler::Attempt> attempts = test_all(programs);
    std::vector<std::string> wrong;
    Observation seen;
    u64 refused = 0;
    for (std::size_t at = 0; at < programs.size(); ++at) {
        const std::string& name = operations[first + at]->name;
        if (attempts[at].outcome != Outcome::ok) {
            state_.details.emplace_back(formatted("{}{}", kUnusableDetail, at + 1), name);
        }
        if (attempts[at].outcome == Outcome::refused) {
            ++refused;
        } else if (attempts[at].outcome != Outcome::ok) {
            wrong.push_back(name);
            seen.outcome = attempts[at].outcome;
            seen.details.emplace_back(formatted("{}{}", kShrunkDetail, at + 1),
                                      text_of(programs[at]));
        }
    }
    if (!wrong.empty()) {
        seen.reason = "these operations went wrong even alone: " + joined(wrong, ", ");
        state_.checks.count_output(wrong.size(), std::move(seen));
    }
    if (refused == programs.size()) {
        throw NeedsToolkit("this NVRTC compiles none of these operations: " + attempts[0].reason);
    }
}

void ProgramSteps::search_randomly(const SearchPrograms& search,
                                   const compiler::Operations& operations) {
    const std::vector<compiler::Program> programs =
        random_programs(search.language, operations, search.batch, kProgramsOfBatch);
    std::vector<compiler::Attempt> attempts = test_all(programs);
    std::vector<compiler::Pattern> patterns;
    std::ranges::transform(search.unshrunk, std::back_inserter(patterns), compiler::parse_pattern);
    std::optional<Observation> seen;
    u64 failures = 0;
    for (std::size_t at = 0; at < programs.size(); ++at) {
        compiler::Attempt& attempt = attempts[at];
        if (attempt.outcome == Outcome::ok) {
            continue;
        }
        ++failures;
        seen = seen.value_or(Observation{.outcome = attempt.outcome, .error = attempt.error});
        const compiler::Evaluation traced(programs[at], true);
        compiler::WrongResults rest = unaccounted(attempt.wrong, patterns, programs[at], traced);
        // One statement that meets a pattern is enough to keep the whole from being compiled.
        if (attempt.outcome == Outcome::wrong_result ? !rest.empty() : rest == attempt.wrong) {
            attempt.wrong = std::move(rest);
            const compiler::Program smallest = shrunk(programs[at], attempt, bench_);
            seen->details.emplace_back(formatted("{}{}", kShrunkDetail, at + 1), text_of(smallest));
        }
    }
    if (seen) {
        seen->reason =
            formatted("{} of {} went wrong", failures, counted(programs.size(), "program"));
        state_.checks.count_output(failures, std::move(seen));
    }
}

} // namespace culimit

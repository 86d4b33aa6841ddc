// The steps of a plan that test the compiler with programs.
#pragma once

#include "model/compiler/generator.h"
#include "worker/compiler/bench.h"
#include "worker/executor/run_state.h"
#include "worker/queue/turn.h"

namespace culimit {

class ProgramSteps {
public:
    // `turn` is for a plan that runs beside others.
    ProgramSteps(RunState& state, compiler::Bench& bench, Turn* turn)
        : state_(state), bench_(bench), turn_(turn) {}

    void perform(const TestProgram& test);
    void perform(const SearchPrograms& search);

private:
    void prepare();
    std::vector<compiler::Attempt> test_all(const std::vector<compiler::Program>& programs);
    void check_alone(const SearchPrograms& search, const compiler::Operations& operations);
    void search_randomly(const SearchPrograms& search, const compiler::Operations& operations);

    RunState& state_;
    compiler::Bench& bench_;
    Turn* turn_;
};

} // namespace culimit

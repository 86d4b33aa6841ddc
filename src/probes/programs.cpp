#include "model/compiler/pattern.h"
#include "model/compiler/program_text.h"
#include "probes/probe.h"

#include <sstream>

namespace culimit {
namespace {

constexpr std::string_view kNoItems = "none";

Parameter language_parameter() {
    return choice_parameter("language", "c++",
                            "c++ tests the whole compiler. ptx is inline PTX, which tests ptxas.",
                            all_names<compiler::Language>());
}

std::vector<std::string> items_of(const std::string& list) {
    std::vector<std::string> items;
    std::istringstream parts(list != kNoItems ? list : "");
    for (std::string part; std::getline(parts, part, ';');) {
        items.push_back(trimmed(part));
    }
    return items;
}

Plan plan_program(const ProbeInput& input) {
    Plan plan{.guard = Guard::none};
    plan.test(TestProgram{compiler::parse_program(input.word("program"),
                                                  input.choice<compiler::Language>("language")),
                          input.flag("explain")});
    return plan;
}

Plan plan_programs(const ProbeInput& input) {
    const SearchPrograms search{input.choice<compiler::Language>("language"),
                                input.choice<Drawing>("draw"), input.size("batch"),
                                items_of(input.word("without")), items_of(input.word("unshrunk"))};
    for (const std::string& name : search.without) {
        if (compiler::find_operation(name) == nullptr) {
            throw ValueError(formatted("'without' has the unknown operation '{}'", name));
        }
    }
    std::ranges::for_each(search.unshrunk, compiler::parse_pattern);
    Plan plan{.guard = Guard::none};
    plan.test(search);
    return plan;
}

} // namespace

Probe program_probe() {
    return {
        kProgramProbe,
        "Compiles a small program with the toolkit's NVRTC, runs it on 1,024 inputs, and compares "
        "every result with the host's.",
        {{"program", "", "Its statements, such as: a = input.s32; b = neg.s32(a); output.s32(b)",
          ParameterKind::text},
         language_parameter(),
         flag_parameter("explain", "true",
                        "Whether a program that goes wrong is compiled again, to name the stage "
                        "at fault and to look for a workaround.")},
        plan_program};
}

Probe programs_probe() {
    return {
        kProgramsProbe,
        "Tests a batch of programs as the probe program does, and shrinks those that go wrong. "
        "A hunt of the compiler is made of these cases.",
        {number_parameter("batch", "", "Which batch. The same number gives the same programs.", 0),
         language_parameter(),
         choice_parameter("draw", "random",
                          "random: 24 random programs. alone: 64 operations of the table, each "
                          "by itself.",
                          all_names<Drawing>()),
         {"without", std::string(kNoItems),
          "Operations that are not drawn, with semicolons between them.", ParameterKind::text},
         {"unshrunk", std::string(kNoItems),
          "Patterns, with semicolons between them. A program whose wrong results all meet them "
          "still fails, but is not shrunk.",
          ParameterKind::text}},
        plan_programs};
}

} // namespace culimit

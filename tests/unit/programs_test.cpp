// The programs that test the compiler: their text, their meaning, their patterns and their sources.
#include "model/compiler/generator.h"
#include "model/compiler/kernel_source.h"
#include "model/compiler/program_text.h"
#include "model/compiler/smaller_forms.h"
#include "model/compiler/wrong_results.h"
#include "scenario/known/known_fault.h"
#include "support/files.h"
#include "tests/cli/program.h"
#include "worker/toolkit/nvrtc.h"
#include "worker/toolkit/toolkit.h"

#include <cmath>
#include <set>

namespace culimit::compiler {
namespace {

constexpr std::array kBothLanguages{Language::cpp, Language::ptx};

std::vector<Program> some_programs(Language language, u64 count) {
    return random_programs(language, usable_operations(language, 90), 7, count);
}

Program of_ptx(std::string_view text) {
    return parse_program(text, Language::ptx);
}

// The last statement is its output, and each input names its value.
i128 answer_of(std::string_view text) {
    const Program program = of_ptx(text);
    return Evaluation(program).answer(program.statements.size() - 1, 0);
}

std::size_t count_of_text(const std::string& text, std::string_view part) {
    return (text.size() - replaced(text, part, "").size()) / part.size();
}

std::size_t inputs_that_meet(std::string_view pattern, std::string_view text) {
    const Program program = of_ptx(text);
    return inputs_meeting({parse_pattern(pattern)}, program, Evaluation(program, true),
                          program.statements.size() - 1)
        .count();
}

std::string refusal_of(const auto& parse) {
    try {
        parse();
    } catch (const ValueError& error) {
        return error.what();
    }
    return "it was accepted";
}

TEST(Programs, RandomOnesAreWellFormedAndComeBackFromTheirText) {
    for (const Language language : kBothLanguages) {
        std::set<std::string_view> drawn;
        for (const Program& program : some_programs(language, 1500)) {
            ASSERT_EQ(unit_source(std::array{parse_program(text_of(program), language)}),
                      unit_source({&program, 1}));
            for (const Statement& statement : program.statements) {
                drawn.insert(statement.operation->family);
            }
        }
        for (const Operation* const operation : usable_operations(language, 90)) {
            EXPECT_TRUE(drawn.contains(operation->family) || operation->family == "hide")
                << operation->family;
        }
    }
}

TEST(Programs, EveryLoopHasItsSecondExit) {
    for (const Language language : kBothLanguages) {
        std::size_t all_loops = 0;
        for (const Program& program : some_programs(language, 200)) {
            const auto loops = static_cast<std::size_t>(
                std::ranges::count(program.statements, Form::loop, &Statement::form));
            const std::string source = unit_source({&program, 1});
            const bool is_cpp = language == Language::cpp;
            EXPECT_EQ(count_of_text(source, is_cpp ? "for (" : "_top:"), loops);
            EXPECT_EQ(count_of_text(source, is_cpp ? "_fuel >>= one)) break;" : "_fuel, 0; @"),
                      loops);
            all_loops += loops;
        }
        EXPECT_GT(all_loops, 100U);
    }
}

TEST(Programs, NvrtcCompilesEveryOperationAndRandomPrograms) {
    const Nvrtc nvrtc(*toolkit_at(test_toolkits().front()).library("nvrtc"));
    for (const Language language : kBothLanguages) {
        std::vector<Program> programs = some_programs(language, 12);
        for (const Operation* const operation : usable_operations(language, 90)) {
            ASSERT_FALSE(first_flaw(programs.emplace_back(program_of_one(language, *operation))))
                << operation->name;
        }
        EXPECT_FALSE(
            nvrtc.compile({"p.cu", unit_source(programs), {}, {"--device-int128", "-w"}}, 90)
                .cubin.empty());
    }
}

TEST(Programs, LoopsBranchesMemoryAndShufflesMeanWhatTheyDoOnAGpu) {
    // 0 + 1 + 2 + 3, of the 5 turns that 13 asks for.
    EXPECT_EQ(
        answer_of("n = input.u32(13); x = variable.s32(0); i = loop.u32(n); p = gt.u32(i, 3);"
                  "if(p); break_if(1); end; s = add.s32(x, i); set.s32(x, s); end; output.s32(x)"),
        6);
    EXPECT_EQ(answer_of("i = input.u32(9); store_local.u32(i, 0x8001ff02); l = load_local.s16(3);"
                        "output.s32(l)"),
              -0x7fff);
    EXPECT_EQ(answer_of("t = thread.u32; store_shared.u8(0, t); l = load_other.u8(0, 133);"
                        "s = shuffle_down.u32(t, 2); r = mad.s32(l, 100, s); output.s32(r)"),
              502);
}

TEST(Programs, SmallFloatsRoundAsIeeeSays) {
    const auto half = [](std::string_view operation, std::string_view bits) {
        return answer_of(
            formatted("a = input.f32({}); h = {}.f32(a); output.f16(h)", bits, operation));
    };
    // Halfway between 1 and the next, between that and the next, and past the largest.
    EXPECT_EQ(half("to_f16_rn", "0x3f801000"), 0x3c00);
    EXPECT_EQ(half("to_f16_rn", "0x3f803000"), 0x3c02);
    EXPECT_EQ(half("to_f16_rp", "0x3f800001"), 0x3c01);
    EXPECT_EQ(half("to_f16_rn", "0x477ff000"), 0x7c00);
    EXPECT_EQ(half("to_f16_rz", "0x7f000000"), 0x7bff);
    EXPECT_EQ(half("to_f16_rm", "0x80000001"), 0x8001);
    for (const Type* const type : {&kF16, &kBf16, &kE4m3, &kE5m2}) {
        for (i128 bits = 0; bits < i128{1} << type->bits; ++bits) {
            ASSERT_EQ(with_plain_nans(narrowed(widened(bits, *type), *type), *type),
                      with_plain_nans(bits, *type));
        }
    }
    EXPECT_EQ(largest_finite(kE4m3), 448);
}

TEST(Programs, AMistakeIsNamedWithItsStatement) {
    for (const auto& [text, message] : Named<std::string>{
             {"a = input.s33; output.s32(a)", "statement 1 of the program: unknown operation"},
             {"a = input.s16; output.s32(a)",
              "statement 2 of the program: operand 1 of output.s32 is s16"},
             {"a = input.s32; output.s32(b)", "no earlier statement is named 'b'"},
             {"a = input.s32; a = neg.s32(a)", "'a' is taken"},
             {"a = input.s16(65536); output.s16(a)", "'65536' is no s16"},
             {"a = input.f32(1.5); output.f32(a)", "give its bits"},
             {"a = input.s32 b = neg.s32(a)", "expected ';' before 'b = neg"},
             {"a = input.s32; b = add.s32(a); output.s32(b)", "add.s32 takes 2 operands"},
             {"a = input.s32; set.s32(a, 1); output.s32(a)", "must be a variable"},
             {"i = loop.u32(3); end; output.u32(i)", "has no value here"},
             {"i = loop.u32(3); s = shuffle_up.u32(i, 1)", "every thread must reach it"},
             {"loop.u32(3); loop.u32(3); loop.u32(3)", "at most 2 loops"},
             {"break_if(1)", "outside any loop"},
             {"if(1)", "a block has no 'end'"},
             {"a = input.s32", "it has no output"},
             {"a = input.s8; output.s8(a)", "a program in ptx cannot have input.s8"}}) {
        EXPECT_TRUE(has(refusal_of([&text = text] { of_ptx(text); }), message));
    }
    EXPECT_EQ(text_of(of_ptx(" A = Input.S32 ( 0XFF ) ;\r\n\toutput.s32( A ) ; ")),
              "v0 = input.s32(255); output.s32(v0)");
}

TEST(Programs, EachSmallerFormIsWellFormedAndShrinkingEnds) {
    for (Program program : some_programs(Language::cpp, 4)) {
        for (int steps = 0;; ++steps) {
            ASSERT_LT(steps, 100);
            const std::vector<Program> forms = smaller_forms(program, Evaluation(program, true), 0);
            if (forms.empty()) {
                break;
            }
            for (const Program& form : forms) {
                ASSERT_FALSE(first_flaw(form)) << text_of(form);
            }
            program = forms[forms.size() / 8];
        }
        EXPECT_LE(program.operations(), 1U);
    }
}

TEST(Patterns, OnlyTheInputsThatMeetOneAreLeftOut) {
    constexpr std::string_view kText = "a = input.s16; n = neg.s16(a); w = widen32.s16(n);"
                                       "k = copy.s32(70000); r = shl.s32(w, k); output.s32(r)";
    const std::size_t least = inputs_that_meet("neg.16[least]", kText);
    EXPECT_GT(least, 0U);
    EXPECT_LT(least, kInputs / 4);
    EXPECT_EQ(inputs_that_meet("shl(~neg[least])", kText), least);
    EXPECT_EQ(inputs_that_meet("shr|shl.s32[literal>69999](widen*) & neg", kText), kInputs);
    for (const char* const other :
         {"shl(neg)", "neg.32", "shl[literal>70000]", "neg[literal]", "neg & max"}) {
        EXPECT_EQ(inputs_that_meet(other, kText), 0U) << other;
    }
    // The output does not depend on it.
    EXPECT_EQ(
        inputs_that_meet("neg", "a = input.s32; n = neg.s32(a); output.s32(n); output.s32(a)"), 0U);
}

TEST(Patterns, AMistakeIsNamed) {
    for (const auto& [text, message] :
         Named<std::string>{{"max(neg", "expected ')'"},
                            {"max[large]", "unknown mark 'large'"},
                            {"max(nag)", "'nag' fits no operation"},
                            {"shl[literal>0x10]", "no decimal number"},
                            {"max neg", "expected '&'"}}) {
        EXPECT_TRUE(has(refusal_of([&text = text] { check_names(parse_pattern(text)); }), message));
    }
}

TEST(Patterns, EachKnownMiscompileHasACaseThatMeetsIt) {
    std::vector<json> cases = json::parse(read_file("scenarios/miscompiles.json", kMiB))["cases"];
    // These are second examples, which the stored runs show to meet their bugs.
    std::erase_if(cases,
                  [](const json& one) { return one["name"].get<std::string>().ends_with("-cpp"); });
    std::size_t entries = 0;
    for (const KnownFault& fault : read_known_faults({})) {
        if (fault.patterns.empty()) {
            continue;
        }
        const json& example = cases.at(entries++);
        ASSERT_EQ(example["name"], fault.name);
        std::vector<Pattern> patterns;
        std::ranges::transform(fault.patterns, std::back_inserter(patterns), parse_pattern);
        const json& params = example["params"];
        EXPECT_TRUE(account_for(
            patterns,
            parse_program(params["program"].get<std::string>(),
                          parse_name<Language>("language", params["language"].get<std::string>())),
            {}))
            << fault.name;
    }
    EXPECT_EQ(entries, cases.size());
}

} // namespace
} // namespace culimit::compiler

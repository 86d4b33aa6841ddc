// The descriptions, held against the toolkit's real headers and libraries.
#include "forms.h"
#include "tests/cli/program.h"

#include "model/lt_algorithm.h"
#include "output/repro/calls.h"
#include "probes/description/call_builder.h"
#include "support/overloaded.h"
#include "support/shared_library.h"
#include "worker/toolkit/toolkit.h"

#include <set>

using namespace culimit;

namespace {

class Headers : public ProgramTest {
protected:
    void add_constant(const Constant& constant) {
        facts.insert(formatted("static_assert({} == {});", constant.name, constant.value));
    }

    // Gives the declaration of its slot.
    std::string add_slot(const SlotValue& value, const Plan& plan) {
        Slot slot = plan.slots[value.slot];
        facts.insert(formatted("static_assert(sizeof({}) == {});", slot.type, slot.bytes));
        if (!value.member.empty()) {
            facts.insert(
                formatted("static_assert(offsetof({0}, {1}) == {2} && sizeof({0}::{1}) == {3});",
                          slot.type, value.member, value.offset, value.bytes));
        }
        if (const Constant* const constant = std::get_if<Constant>(&slot.initial)) {
            add_constant(*constant);
        } else if (Whole* const whole = std::get_if<Whole>(&slot.initial)) {
            whole->value = 1;
        } else if (auto* const list = std::get_if<std::vector<i64>>(&slot.initial)) {
            list->assign(list->size(), 1);
        } else if (std::holds_alternative<Real>(slot.initial) ||
                   std::holds_alternative<OperandAddress>(slot.initial)) {
            slot.initial = {};
        }
        return declaration_of(slot, Listing(plan));
    }

    // A block that makes the call, whatever its numbers.
    void add_call(const LibraryCall& call, const Plan& plan) {
        const Listing listing(plan);
        std::set<std::string> declarations;
        std::vector<std::string> arguments;
        for (CallArgument argument : call.arguments) {
            std::visit(
                Overloaded{
                    [](SizedInteger& integer) { integer.value = 1; },
                    [&](Constant& constant) { add_constant(constant); },
                    [&](OperandAddress& operand) {
                        const Buffer& buffer = plan.buffers[operand.buffer];
                        declarations.insert(
                            formatted("{}* {}{{}};", type_in_source(buffer.type), buffer.name));
                    },
                    [&](SlotValue& value) { declarations.insert(add_slot(value, plan)); },
                    [&](SlotAddress& address) { declarations.insert(add_slot(address.of, plan)); },
                    [](auto& /*null*/) {}},
                argument);
            arguments.push_back(
                formatted("passed<{}>({})", bytes_of(argument), argument_text(argument, listing)));
        }
        symbols.emplace(call.library, call.symbol);
        calls.insert(formatted("{{ {} returns_status({}({})); }}", joined(declarations, " "),
                               call.symbol, joined(arguments, ", ")));
    }

    void add_plan(const Plan& plan) {
        for (const LibraryCall* const call : calls_of(plan)) {
            add_call(*call, plan);
        }
        for (const NoteDetail* const note : plan.all<NoteDetail>()) {
            add_slot(note->value, plan);
        }
    }

    Finished compile(const std::string& source, const std::string& options) {
        folder.write("check.cpp", source);
        return shell(shell_command({stand_in_nvcc(), "--real-headers",
                                    "-I" + fs::current_path().string(), "check.cpp"}) +
                     " " + options);
    }

    Finished compile_calls() {
        std::string source = "#include \"tests/routines/header_check.h\"\n#include <cuda_fp8.h>\n";
        std::string_view included;
        for (const auto& [library, symbol] : symbols) {
            source += std::exchange(included, library) != library
                          ? formatted("#include <{}>\n", std::string(library_facts(library).header))
                          : "";
            // A macro would hide that the library exports it under another name.
            source += formatted("#ifdef {0}\n#error {0} is a macro\n#endif\n", symbol);
        }
        return compile(formatted("{}{}\nvoid calls() {{\n{}\n}}\n", source, joined(facts, "\n"),
                                 joined(calls, "\n")),
                       "-fsyntax-only");
    }

    std::set<std::string> facts;
    std::set<std::string> calls;
    std::set<std::pair<std::string_view, std::string>> symbols;
};

} // namespace

TEST_F(Headers, EveryDescribedCallAndConstantIsAsDeclaredAndExported) {
    for (const Plan& plan : every_routine_form()) {
        add_plan(plan);
    }
    for (const std::string_view name : all_names<ElementType>()) {
        const auto type = parse_name<ElementType>("type", name);
        add_constant(routines::data_type_of(type));
        facts.insert(
            formatted("static_assert(sizeof({}) == {});", type_in_source(type), size_of(type)));
    }
    const Finished compiled = compile_calls();
    EXPECT_EQ(compiled.code, 0) << compiled.err;
    EXPECT_GT(symbols.size(), 550);

    const Toolkit toolkit = toolkit_at(test_toolkits()[0]);
    for (const auto& [library, symbol] : symbols) {
        ASSERT_NE(toolkit.library(library), nullptr) << library;
        EXPECT_NE(SharedLibrary(*toolkit.library(library)).optional<void*>(symbol.c_str()), nullptr)
            << symbol;
    }
}

TEST_F(Headers, EveryTileStageAndClusterShapeHasItsNumber) {
    for (const auto& [key, prefix] :
         {std::pair("tile", "MATMUL_TILE"), std::pair("stages", "MATMUL_STAGES"),
          std::pair("clusterShape", "CLUSTER_SHAPE")}) {
        const std::vector<std::string>& names = algorithm_values(key);
        for (std::size_t at = 0; at < names.size(); ++at) {
            // That stands for a number that has no name.
            if (names[at] != "-") {
                facts.insert(
                    formatted("static_assert(CUBLASLT_{}_{} == {});", prefix, names[at], at));
            }
        }
    }
    EXPECT_GT(facts.size(), 600);
    const Finished compiled =
        compile("#include <cublasLt.h>\n" + joined(facts, "\n"), "-fsyntax-only");
    EXPECT_EQ(compiled.code, 0) << compiled.err.substr(0, 3000);
}

TEST_F(Headers, EachKindOfSlipInADescriptionIsCaught) {
    const Plan plan{.buffers = {{"x", ElementType::f32}, {"wide", ElementType::f64}},
                    .slots = {{"handle", "cublasHandle_t", 8},
                              {"alpha", "float", 4},
                              {"long_alpha", "float", 8}}};
    const SlotValue handle{0, 8};
    const SlotAddress alpha{{1, 4}};
    const SizedInteger one{1, 4};
    const OperandAddress x{0, ElementType::f32};
    const std::vector<std::pair<LibraryCall, const char*>> slips{
        {{"cublas", "cublasSscal_v2", {handle, SizedInteger{1, 8}, alpha, x, one}},
         "cublasSscal_v2"},
        {{"cublas", "cublasSscal_v2_64", {handle, one, alpha, x, one}}, "cublasSscal_v2_64"},
        {{"cublas",
          "cublasSswap_v2",
          {handle, one, x, one, OperandAddress{1, ElementType::f64}, one}},
         "cublasSswap_v2"},
        {{"cublas", "cublasScopy_v2", {handle, one, x, one, x}}, "cublasScopy_v2"},
        {{"cublas", "cublasSasum", {handle, one, x, one, x}}, "cublasSasum is a macro"},
        {{"cublas", "cublasSnrm2_v2", {handle, one, x, one, SlotAddress{{2, 8}}}},
         "sizeof(float) == 8"},
        {{"cublas", "cublasSetPointerMode_v2", {handle, Constant{"CUBLAS_OP_T", 1}}},
         "cublasSetPointerMode_v2"},
        {{"cublas", "cublasSetMathMode", {handle, Constant{"CUBLAS_DEFAULT_MATH", 1}}},
         "CUBLAS_DEFAULT_MATH == 1"}};
    for (const auto& [call, complaint] : slips) {
        add_call(call, plan);
    }
    add_call({"cublas", "cublasSaxpy_v2", {handle, one, alpha, x, one, x, one}}, plan);
    const std::string errors = compile_calls().err;
    for (const auto& [call, complaint] : slips) {
        EXPECT_TRUE(has(errors, complaint));
    }
    EXPECT_FALSE(has(errors, "cublasSaxpy_v2"));
}

TEST_F(Headers, EveryNarrowFloatHasTheValueThatTheToolkitGivesIt) {
    const Finished built = compile(R"(#include <cuda_fp8.h>
        #include <cstdio>
        #include <cstring>
        template <class T> void print_all() {
            for (unsigned bits = 0; bits < 1U << 8 * sizeof(T); ++bits) {
                T value;
                memcpy((void*)&value, &bits, sizeof value);
                printf("%a\n", float(value));
            }
        }
        int main() { print_all<__nv_fp8_e4m3>(); print_all<__nv_fp8_e5m2>(); print_all<__half>(); print_all<__nv_bfloat16>(); })",
                                   "-o values");
    ASSERT_EQ(built.code, 0) << built.err;
    std::istringstream lines(shell("./values").out);
    for (const ElementType type :
         {ElementType::e4m3, ElementType::e5m2, ElementType::f16, ElementType::bf16}) {
        for (u64 bits = 0; bits < u64{1} << 8 * size_of(type); ++bits) {
            std::string line;
            ASSERT_TRUE(std::getline(lines, line));
            const double theirs = std::strtod(line.c_str(), nullptr);
            const double ours = value_of(type, bits);
            ASSERT_TRUE(ours == theirs || (std::isnan(ours) && std::isnan(theirs)))
                << name_of(type) << " " << bits;
        }
        const auto largest = static_cast<i64>(traits_of(type).largest_whole);
        for (i64 whole = -largest; whole <= largest; ++whole) {
            ASSERT_EQ(value_of(type, encode_whole(whole, traits_of(type).encoding)), whole)
                << name_of(type);
        }
    }
}

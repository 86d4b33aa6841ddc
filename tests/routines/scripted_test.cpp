// Each routine's run and its reproducer, against a library that is scripted from its plan. So a new
// routine needs no stand-in of its own.
#include "forms.h"
#include "tests/cli/reproducers.h"

#include "model/result/environment.h"
#include "support/overloaded.h"

#include <set>

using namespace culimit;

namespace {

std::string script_line(const LibraryCall& call, const Plan& plan, std::set<SlotId>& filled) {
    std::string line = (call.purpose == LibraryCall::Purpose::under_test ? "!" : "") + call.symbol;
    const Overloaded words_of{
        [](const SizedInteger& integer) {
            return formatted("number {} {}", integer.bytes, static_cast<u64>(integer.value));
        },
        [](const Constant& constant) {
            return formatted("number 4 {}", static_cast<u32>(constant.value));
        },
        [&](const OperandAddress& operand) {
            return "operand " + plan.buffers[operand.buffer].name;
        },
        [](const SlotValue& value) { return formatted("value {}", value.bytes); },
        [&](const SlotAddress& address) {
            const Slot& slot = plan.slots[address.of.slot];
            if (!std::holds_alternative<std::monostate>(slot.initial)) {
                return formatted("in {} {}", slot.bytes, initial_bits(slot));
            }
            return filled.insert(address.of.slot).second ? formatted("out {}", slot.bytes)
                                                         : "value 8";
        },
        [](const auto& /*null*/) { return std::string("number 8 0"); }};
    for (const CallArgument& argument : call.arguments) {
        line += ' ' + std::visit(words_of, argument);
    }
    return line + '\n';
}

std::string script_of(const Plan& plan) {
    std::string calls;
    std::string clean_ups;
    std::set<SlotId> filled;
    for (const LibraryCall* const call : plan.all<LibraryCall>()) {
        if (call->purpose == LibraryCall::Purpose::set_stream) {
            continue;
        }
        const std::string line = script_line(*call, plan, filled);
        call->purpose == LibraryCall::Purpose::clean_up ? clean_ups.insert(0, line)
                                                        : calls.append(line);
    }
    return calls + clean_ups;
}

std::string buffer_bytes(const Source& source, const Buffer& buffer) {
    std::string bytes;
    std::visit(Overloaded{[&]<class Values>(const Content<Values>& content) {
                              for (u64 index = 0; index < buffer.capacity(); ++index) {
                                  const u64 bits = bits_to_fill(content, static_cast<i64>(index));
                                  bytes.append(reinterpret_cast<const char*>(&bits),
                                               size_of(buffer.type));
                              }
                          },
                          [](const auto& /*other*/) {}},
               source);
    return bytes;
}

class Scripted : public ReproducerTest, public testing::WithParamInterface<std::string_view> {
protected:
    // The last form of the probe for each value of `key`, which has the most that is not a default.
    static std::map<std::string, RoutineForm> forms_by(std::string LibraryCall::*key) {
        std::map<std::string, RoutineForm> forms;
        for (RoutineForm& form : forms_of(find_probe(GetParam()))) {
            const std::string name = form.plan.call_under_test()->*key;
            forms[name] = std::move(form);
        }
        return forms;
    }

    // It exports the symbols of these forms, under the name of each library.
    void build_library(const std::map<std::string, RoutineForm>& forms) {
        std::set<std::string> functions;
        for (const auto& [key, form] : forms) {
            for (const LibraryCall* const call : calls_of(form.plan)) {
                functions.insert(
                    formatted("int {0}(char* first, ...) {{ va_list rest; va_start(rest, first); "
                              "return scripted_call(\"{0}\", first, rest); }}",
                              call->symbol));
            }
        }
        folder.write("library.c",
                     "#include <stdarg.h>\nint scripted_call(const char*, char*, va_list);\n" +
                         joined(functions, "\n"));
        const Finished built = shell(
            formatted("mkdir -p toolkit/lib && cc -shared -fPIC library.c -Wl,--whole-archive {} "
                      "-Wl,--no-whole-archive -lstdc++ -o toolkit/lib/scripted",
                      shell_quoted((build_folder() / "libscripted_library.a").string())));
        ASSERT_EQ(built.code, 0) << built.err;
        for (const std::string_view library : kLibraryNames) {
            for (const char* const ending : {".so", ".so.12"}) {
                if (library != "nvrtc") {
                    fs::create_symlink("scripted", folder.path() / formatted("toolkit/lib/lib{}{}",
                                                                             library, ending));
                }
            }
        }
        use_libraries_in(folder.path() / "toolkit");
        environment["FAKE_SCRIPT"] = "script";
    }

    // With `is_wrong`, the last element of the output stays as it was.
    void write_script(const Plan& plan, bool is_wrong) {
        fs::remove(folder.path() / "script.done");
        folder.write("script", script_of(plan));
        for (const Fill* const fill : plan.all<Fill>()) {
            const Buffer& buffer = plan.buffers[fill->buffer];
            folder.write(buffer.name + ".before", buffer_bytes(fill->source, buffer));
        }
        for (const Verify* const verify : plan.all<Verify>()) {
            const Buffer& buffer = plan.buffers[verify->buffer];
            folder.write(buffer.name + ".after",
                         buffer_bytes(verify->expected, buffer)
                             .substr(0, buffer.bytes - (is_wrong ? size_of(buffer.type) : 0)));
        }
    }

    std::string verdict_of(const RoutineForm& form, bool is_wrong) {
        write_script(form.plan, is_wrong);
        fs::remove_all(folder.path() / "run");
        run_cases(form.entry);
        return json::parse(folder.read("run/report.json"))["cases"][0]["outcome"];
    }
};

std::vector<std::string_view> routine_names() {
    std::vector<std::string_view> names;
    for (const Probe& probe : all_probes()) {
        if (probe.is_routine()) {
            names.push_back(probe.name);
        }
    }
    return names;
}

} // namespace

TEST_P(Scripted, ARunMakesThePlansCallsOnItsDataAndSeesOneElementMissed) {
    const auto forms = forms_by(&LibraryCall::symbol);
    build_library(forms);
    for (const auto& [symbol, form] : forms) {
        EXPECT_EQ(verdict_of(form, false), "ok") << form.entry << folder.read("run/run.log");
        EXPECT_TRUE(folder.holds("script.done")) << form.entry;
        EXPECT_EQ(verdict_of(form, true), "wrong_result") << form.entry;
    }
}

TEST_P(Scripted, SoDoesItsReproducer) {
    const auto forms = forms_by(&LibraryCall::manual_section);
    build_library(forms);
    for (const auto& [section, form] : forms) {
        verdict_of(form, true);
        ASSERT_NO_FATAL_FAILURE(build_for_cpu());
        for (const bool is_wrong : {false, true}) {
            write_script(form.plan, is_wrong);
            const Finished run = run_reproducer();
            EXPECT_EQ(run.code, is_wrong ? 1 : 0) << form.entry << run.out << run.err;
            EXPECT_TRUE(folder.holds("script.done")) << form.entry;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Routine, Scripted, testing::ValuesIn(routine_names()),
                         [](const auto& one) { return std::string(one.param); });

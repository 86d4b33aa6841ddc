#include "runner/code_builder.h"

#include "model/user_code/formulas.h"
#include "runner/post_mortem.h"
#include "support/log.h"
#include "worker/protocol.h"
#include "worker/toolkit/compilers.h"

namespace culimit {
namespace {

using Blame = Compilation::Blame;

constexpr double kCompileSeconds = 300;

Place entry_place(const CaseSpec& spec) {
    const Setting* const fixed = find_named(spec.settings, spec.call.value().entry_key());
    return fixed != nullptr ? fixed->place : spec.place;
}

void require_callable(const UserCall& call, const CallSpec& spec, const std::string& entry,
                      const Place& place, const Compilation& code) {
    require_code(code, (code.blame == Blame::entry ? place : spec.file_place).describe());
    if (!code.parameters) {
        return;
    }
    const std::vector<DeclaredParameter>& parameters = *code.parameters;
    const std::size_t given = call.parameters.size();
    if (given > parameters.size() || given + code.defaults < parameters.size()) {
        spec.arguments_place.fail(formatted("{} takes {}, and 'args' has {}",
                                            describe(entry, parameters),
                                            counted(parameters.size(), "argument"), given));
    }
    for (std::size_t at = 0; at < given; ++at) {
        if (const std::string cause = misfit(call, at, parameters[at]); !cause.empty()) {
            spec.parameter_places[at].fail(
                formatted("{}, in {}", cause, describe(entry, parameters)));
        }
    }
}

} // namespace

Compilation compile_in_worker(const CompileRequest& request, const Toolkit& toolkit,
                              const std::function<void()>& while_waiting) {
    const std::string& name =
        request.program.files.empty() ? request.path : request.program.files.front().path;
    log_line(formatted("compiling {} {}", name, request.entry));
    WorkerProcess worker;
    std::optional<Message> answer =
        worker.ask({to_json_text(WorkerSetup{
                       .purpose = Purpose::compile, .toolkit = toolkit, .request = request})},
                   kCompileSeconds, while_waiting);
    if (!answer) {
        const WorkerEnd& end = worker.end();
        const bool has_crashed = !end.timed_out && !end.backtrace.empty();
        throw CannotTest(formatted(
            "{}: {}{}", name, describe_end(end, kCompileSeconds),
            has_crashed
                ? ". The compiler crashed, which is a fault of NVRTC's, so try another version"
                : ""));
    }
    auto compilation = from_json_text<Compilation>(answer->text);
    compilation.binary = std::move(answer->attachment);
    return compilation;
}

void require_code(const Compilation& compilation, std::string_view place) {
    if (compilation.blame == Blame::toolkit) {
        throw CannotTest(compilation.message);
    }
    if (compilation.blame != Blame::nobody) {
        throw InputError(formatted("{}: {}", place, compilation.message), compilation.log);
    }
}

BuiltCall CodeBuilder::build(const Case& calling) {
    static const Compilation none;
    const UserCall& call = calling.job.call.value();
    const CallSpec& spec = calling.spec->call.value();
    const Compilation& subject = compiled(call, call.entry);
    require_callable(call, spec, call.entry, entry_place(*calling.spec), subject);
    const Compilation& reference = call.reference.empty() ? none : compiled(call, call.reference);
    require_callable(call, spec, call.reference, spec.reference_place, reference);
    const Compilation& formulas = formulas_of(call);
    require_code(formulas, spec.arguments_place.describe());
    return {subject, reference, formulas};
}

void CodeBuilder::vet(const std::vector<Case>& cases) {
    const CaseSpec* last = nullptr;
    bool can_build = false;
    for (const Case& one : cases) {
        if (const std::optional<UserCall>& call = one.job.call;
            std::exchange(last, one.spec.get()) != one.spec.get()) {
            can_build = call && !(call->is_kernel() && architecture_ == 0) &&
                        missing_compiler(*call, toolkit_, architecture_).empty();
        }
        if (can_build) {
            build(one);
        }
    }
}

const Compilation& CodeBuilder::compiled(const UserCall& call, const std::string& entry) {
    const bool is_unoptimized = entry == kUnoptimizedReference && call.is_own_reference();
    const auto request_for = [&](const std::string& name) {
        return CompileRequest{*call.program, name,        architecture_,
                              call.kind,     call.folder, call.is_binary() ? call.path() : python_};
    };
    const std::pair program(call.program, call.kind);
    if (!numbers_.contains(program)) {
        numbers_[program] =
            numbers_by_text_.emplace(to_json_text(request_for("")), numbers_by_text_.size())
                .first->second;
    }
    const std::pair key(numbers_[program], is_unoptimized ? entry + call.entry : entry);
    if (!entries_.contains(key)) {
        CompileRequest request = request_for(is_unoptimized ? call.entry : entry);
        std::vector<std::string>& options = request.program.options;
        if (is_unoptimized) {
            // These would turn an optimizer on again.
            std::erase_if(options, [](const std::string& one) {
                return one.find("dopt") <= 2 || one.find("Xptxas=-O") == 1 ||
                       one.starts_with("--ptxas-options=-O");
            });
            add_missing(options, {"-G"});
        }
        if (keeps_source_lines_ && call.is_compiled() && !contains(options, "-lineinfo") &&
            !contains(options, "-G")) {
            options.emplace_back("-lineinfo");
        }
        entries_.emplace(key, compile_in_worker(request, toolkit_, while_waiting_));
    }
    return entries_[key];
}

const Compilation& CodeBuilder::formulas_of(const UserCall& call) {
    const std::string source = formula_source(call, architecture_ == 0);
    if (!source.empty() && !formulas_.contains(source)) {
        formulas_.emplace(source,
                          compile_in_worker({{{{"formulas.cu", source}}}, {}, architecture_},
                                            toolkit_, while_waiting_));
    }
    return formulas_[source];
}

} // namespace culimit

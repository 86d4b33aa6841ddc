#include "runner/kernel_builder.h"

#include "model/user_kernel/formulas.h"
#include "runner/post_mortem.h"
#include "support/log.h"
#include "worker/protocol.h"

namespace culimit {
namespace {

using Blame = Compilation::Blame;

constexpr double kCompileSeconds = 300;

Place entry_place(const CaseSpec& spec) {
    const Setting* const fixed = find_named(spec.settings, "entry");
    return fixed != nullptr ? fixed->place : spec.place;
}

void require_fit(const KernelCall& call, const KernelSpec& spec,
                 const std::vector<KernelParameter>& parameters) {
    if (call.arguments.size() != parameters.size()) {
        spec.arguments_place.fail(
            formatted("{} takes {}, and 'args' has {}", describe(call.entry, parameters),
                      counted(parameters.size(), "argument"), call.arguments.size()));
    }
    for (std::size_t at = 0; at < parameters.size(); ++at) {
        if (const std::string cause = misfit(call.arguments[at], parameters[at]); !cause.empty()) {
            spec.arguments[at].place.fail(
                formatted("{}, in {}", cause, describe(call.entry, parameters)));
        }
    }
}

} // namespace

Compilation compile_in_worker(const CompileRequest& request, const Toolkit& toolkit,
                              const std::function<void()>& while_waiting) {
    const std::string& name = request.program.files.front().path;
    log_line(formatted("compiling {} {}", name, request.entry));
    WorkerProcess worker;
    std::optional<Message> answer =
        worker.ask({to_json_text(WorkerSetup{
                       .purpose = Purpose::compile, .toolkit = toolkit, .request = request})},
                   kCompileSeconds, while_waiting);
    if (!answer) {
        throw CannotTest(formatted("{}: {}", name, describe_end(worker.end(), kCompileSeconds)));
    }
    auto compilation = from_json_text<Compilation>(answer->text);
    compilation.cubin = std::move(answer->attachment);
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

BuiltCall KernelBuilder::build(const Case& calling) {
    const KernelCall& call = calling.job.call.value();
    const KernelSpec& spec = calling.spec->kernel.value();
    const Compilation& kernel = compiled(call.program, call.entry);
    require_code(
        kernel,
        (kernel.blame == Blame::entry ? entry_place(*calling.spec) : spec.source_place).describe());
    require_fit(call, spec, kernel.parameters);
    const Compilation& formulas = formulas_of(call);
    require_code(formulas, spec.arguments_place.describe());
    return {kernel, formulas};
}

void KernelBuilder::vet(const std::vector<Case>& cases) {
    for (const Case& one : cases) {
        if (one.job.call && toolkit_.library("nvrtc") != nullptr) {
            build(one);
        }
    }
}

const Compilation& KernelBuilder::compiled(const std::shared_ptr<const Program>& program,
                                           const std::string& entry) {
    if (!numbers_.contains(program)) {
        numbers_[program] =
            numbers_by_text_.emplace(to_json_text(*program), numbers_by_text_.size()).first->second;
    }
    const std::pair key(numbers_[program], entry);
    if (!kernels_.contains(key)) {
        CompileRequest request{*program, entry, architecture_};
        std::vector<std::string>& options = request.program.options;
        if (keeps_source_lines_ && !contains(options, "-lineinfo") && !contains(options, "-G")) {
            options.emplace_back("-lineinfo");
        }
        kernels_.emplace(key, compile_in_worker(request, toolkit_, while_waiting_));
    }
    return kernels_[key];
}

const Compilation& KernelBuilder::formulas_of(const KernelCall& call) {
    const std::string source = formula_source(call);
    if (!source.empty() && !formulas_.contains(source)) {
        formulas_.emplace(source,
                          compile_in_worker({{{{"formulas.cu", source}}}, {}, architecture_},
                                            toolkit_, while_waiting_));
    }
    return formulas_[source];
}

} // namespace culimit

#include "output/repro/steps.h"

#include "model/compiler/pairs/trial_program.h"
#include "model/data/index_sums.h"
#include "output/repro/calls.h"
#include "output/repro/data.h"
#include "output/repro/initializer.h"
#include "output/repro/launches.h"
#include "output/repro/loads.h"
#include "support/overloaded.h"

namespace culimit {
namespace {

std::string copy_call(const Copy& copy, Listing& listing) {
    const Transfer& transfer = copy.transfer;
    const auto address = [&](const BufferPlace& place) {
        return formatted("CUdeviceptr({} + {})", listing.buffer_name(place.buffer), place.offset);
    };
    const std::string to = address(copy.to);
    if (!copy.from) {
        const u64 value = transfer.value & element_mask(transfer.value_bytes);
        const u64 count = transfer.width / transfer.value_bytes;
        return transfer.rows == 1
                   ? formatted("cuMemsetD{}({}, {:#x}, {})", 8 * transfer.value_bytes, to, value,
                               count)
                   : formatted("cuMemsetD2D{}({}, {}, {:#x}, {}, {})", 8 * transfer.value_bytes, to,
                               transfer.to_pitch, value, count, transfer.rows);
    }
    if (transfer.rows == 1) {
        return formatted("cuMemcpy({}, {}, {})", to, address(*copy.from), transfer.width);
    }
    listing.use("copy_rows.h");
    return formatted("copy_rows({}, {}, {}, {}, {}, {})", to, transfer.to_pitch,
                     address(*copy.from), transfer.from_pitch, transfer.width, transfer.rows);
}

class StepPrinter {
public:
    StepPrinter(const ReproRequest& request, Listing& listing)
        : request_(request), plan_(request.plan), listing_(listing) {}

    void print_all() {
        // A trial's reproducer is one expression of it, which needs no buffer.
        const bool has_buffers = !plan_.buffers.empty() && plan_.all<RunTrial>().empty();
        if (has_buffers) {
            allocate_buffers();
        }
        for (const Step& step : plan_.steps) {
            if (step.subject != listing_.is_under_test) {
                listing_.require("cudaDeviceSynchronize()");
                listing_.line("");
                listing_.is_under_test = step.subject;
            }
            std::visit([this](const auto& action) { this->print(action); }, step.action);
        }
        if (has_buffers) {
            listing_.line("wrong |= check_guard_zones();");
        }
    }

private:
    bool has_net() const { return plan_.guard == Guard::net && !listing_.is_for_host; }

    std::string memory_of(const MemoryRequest& wanted) const {
        return formatted("Memory::{}", request_.maps_memory && wanted.wants_mapping()
                                           ? "mapped"
                                           : name_of(wanted.space));
    }

    void allocate_buffers() {
        listing_.use(listing_.is_for_host ? "host_buffers.h" : "buffers.h");
        if (plan_.tests_allocation && !listing_.is_for_host) {
            listing_.line("allocation_is_under_test = true;");
        }
        if (has_net()) {
            listing_.use("net.h");
            listing_.line(formatted("const Ring net = make_ring({});", plan_.net_bytes));
        }
        for (BufferId id = 0; id < plan_.buffers.size(); ++id) {
            const Buffer& buffer = plan_.buffers[id];
            const std::string_view header = traits_of(buffer.type).header;
            // Such a type is shown by its bits.
            const bool is_foreign =
                buffer.type == ElementType::float2 || (listing_.is_for_host && !header.empty());
            const std::string type = is_foreign ? formatted("u{}", 8 * size_of(buffer.type))
                                                : std::string(type_in_source(buffer.type));
            if (!header.empty() && !is_foreign) {
                listing_.include(std::string(header));
            }
            listing_.line(formatted("{}* {} = {};", type, listing_.buffer_name(id),
                                    allocation_of(buffer, type)));
        }
    }

    std::string allocation_of(const Buffer& buffer, std::string_view type) const {
        const std::string place =
            has_net() ? "net"
                      : formatted("{}, Guard::{}",
                                  memory_of({buffer.bytes, 1, buffer.space, plan_.guard}),
                                  name_of(plan_.guard));
        return formatted(
            "allocate<{}>(\"{}\", {}, {}, Pattern{}{})", type, buffer.name, buffer.bytes, place,
            initializer_of(buffer.canary),
            buffer.offset_bytes != 0 ? formatted(", /* offset */ {}", buffer.offset_bytes) : "");
    }

    std::string data_for(BufferId buffer, const Source& source, std::optional<BufferId> other) {
        const std::string name = data_name(buffer, source, listing_);
        return other ? formatted("with_other({}, {})", name, listing_.buffer_name(*other)) : name;
    }

    void print(const Fill& fill) {
        const std::string data = data_for(fill.buffer, fill.source, fill.refers_to);
        listing_.line(formatted("fill{}({}, 0, {}, {});", fill.side == Side::host ? "_on_host" : "",
                                listing_.buffer_name(fill.buffer), fill.count, data));
    }

    void print(const Verify& verify) {
        std::string data = data_for(verify.buffer, verify.expected, verify.refers_to);
        if (verify.allows_rounding) {
            listing_.use("rounded_data.h");
            data = formatted("within_rounding({})", data);
        }
        listing_.line(formatted("wrong |= check{}(\"{}\", {}, 0, {}, {});",
                                verify.side == Side::host ? "_on_host" : "",
                                plan_.buffers[verify.buffer].name,
                                listing_.buffer_name(verify.buffer), verify.count, data));
    }

    // nvcc stands in for NVRTC.
    void print(const Compile& compile) {
        listing_.use("through_shared.cuh");
        listing_.declarations += compile.source;
    }

    void print(const Launch& launch) { print_launch(launch, listing_); }

    void print(const HostCall& call) { print_host_call(call, listing_); }

    // It only qualifies a pass.
    static void print(const SuspectIfAlike& /*suspicion*/) {}

    void print(const ConcludeControl& /*conclusion*/) {
        listing_.require("wrong | check_guard_zones()");
    }

    void print(const StartSmallRun& /*start*/) {
        listing_.is_in_small_run = true;
        listing_.line(R"(if (wrong | check_guard_zones()) return puts("WRONG"), 1;)");
        listing_.line(formatted("// The first rows must be as in the same call with {}.",
                                plan_.code().small_run.value().setting));
    }

    void print(const Copy& copy) {
        listing_.require(copy_call(copy, listing_));
        listing_.require("cudaDeviceSynchronize()");
    }

    void print(const Prefetch& prefetch) {
        const bool to_host = prefetch.to == Side::host;
        const std::string call =
            formatted("cudaMemPrefetchAsync({}, {}", listing_.buffer_name(prefetch.buffer),
                      plan_.buffers[prefetch.buffer].bytes);
        listing_.line("#if CUDART_VERSION >= 13000");
        listing_.require(
            formatted("{}, {{cudaMemLocationType{}, 0}}, 0)", call, to_host ? "Host" : "Device"));
        listing_.line("#else");
        listing_.require(formatted("{}, {})", call, to_host ? "cudaCpuDeviceId" : "0"));
        listing_.line("#endif");
        listing_.require("cudaDeviceSynchronize()");
    }

    void print(const LibraryCall& call) {
        print_call(call, listing_);
        listing_.require("cudaDeviceSynchronize()");
    }

    void print(const RunTrial& run) {
        const TrialProgram program(run.trial);
        const auto first_defined =
            static_cast<u64>(std::find(program.defined().begin(), program.defined().end(), 1) -
                             program.defined().begin());
        const TrialProgram::Excerpt excerpt = program.excerpt(
            std::min(request_.trial_result.value_or(first_defined), run.trial.slots() - 1));
        listing_.declarations +=
            formatted("{}\n__device__ long operands[] = {{{}}};\n__device__ {} result;\n__global__ "
                      "void evaluate() {{ result = {}; }}\n",
                      excerpt.functions, excerpt.operands, excerpt.type, excerpt.expression);
        listing_.line("SETUP(launch(evaluate, 1, 1, 0));");
        listing_.line(formatted("{} actual;", excerpt.type));
        listing_.line(formatted("const {0} expected = ({0}){1};", excerpt.type, excerpt.answer));
        listing_.require("cudaMemcpyFromSymbol(&actual, result, sizeof actual)");
        listing_.line(formatted("const char* const expression = \"{}\";", excerpt.description));
    }

    void print(const VerifyTrial& /*verify*/) {
        listing_.line(
            R"(printf("%s: expected %ld, actual %ld\n", expression, long(expected), long(actual));)");
        listing_.line("wrong |= actual != expected;");
    }

    void print(const Load& load) { print_load(load, listing_); }

    void print(const VerifyThreadSums& sums) {
        listing_.line(formatted("wrong |= check_thread_sums({});",
                                initializer_of(index_sums(0, static_cast<i64>(sums.threads)))));
    }

    // A case with an injected fault or several ranks has no reproducer, and a routine or a program
    // has one of another kind.
    static void print(const OneOf<Corrupt, Crash, Hang, TestProgram, SearchPrograms, TestOperator,
                                  Collective, AllocateWorkspace, LeaveInSharedMemory, RequireCount,
                                  NoteDetail, NoteAlgorithm, RequireMismatch> auto& /*other*/) {
        throw std::logic_error("this step cannot be printed");
    }

    const ReproRequest& request_;
    const Plan& plan_;
    Listing& listing_;
};

} // namespace

void print_steps(const ReproRequest& request, Listing& listing) {
    StepPrinter(request, listing).print_all();
}

} // namespace culimit

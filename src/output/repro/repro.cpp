#include "output/repro/repro.h"

#include "model/plan/burn.h"
#include "output/repro/inlined_files.h"
#include "output/repro/steps.h"
#include "output/repro/users_code.h"

namespace culimit {
namespace {

bool uses_own_tensor_kernels(const Load* load) {
    return load->consensus || (load->burn && load->burn->engine != Engine::cublas &&
                               uses_tensor_cores(load->burn->type));
}

std::string includes_of(const Listing& listing) {
    std::vector<std::string> headers{"algorithm", "cmath",      "cstdint", "cstdio", "cstdlib",
                                     "cstring",   "functional", "string",  "vector"};
    add_missing(headers, listing.is_for_host
                             ? std::vector<std::string>{"bit", "numbers", "sys/mman.h", "unistd.h"}
                             : std::vector<std::string>{"cuda.h"});
    add_missing(headers, listing.headers);
    std::string text;
    for (const std::string& header : headers) {
        text += formatted("#include <{}>\n", header);
    }
    return text;
}

std::string program_of(const Listing& listing, const std::string& users_part) {
    const UserCall* const call = listing.plan.call();
    const std::string files = inlined_files(listing.files);
    const std::string ours = formatted(
        R"({}{}
// What the case did.
{} {{
    print_versions();
    int wrong = 0;
{}    puts(wrong ? "WRONG" : "all right");
    return wrong;
}}
)",
        // The CPU takes its own side of the shared code, even under nvcc.
        listing.is_for_host ? replaced(files, "__CUDACC__", "REPRO_ON_GPU") : files,
        listing.declarations,
        call == nullptr ? "int main()"
        : call->reference.empty()
            ? "template <class Code> int run(Code* subject)"
            : "template <class Code, class Other> int run(Code* subject, Other* reference)",
        listing.statements);
    return call != nullptr ? formatted("namespace repro {{\n\n{}\n}} // namespace repro\n\n{}",
                                       ours, users_part)
                           : ours;
}

} // namespace

std::string as_comment(std::string_view text) {
    // A backslash at its end would make the next line a comment too.
    std::string comment = printable(text);
    std::replace(comment.begin(), comment.end(), '\\', '/');
    return comment;
}

std::string architecture_option(int architecture) {
    return architecture != 0 ? formatted("-arch=sm_{}", architecture) : "-arch=native";
}

std::string header_comment(std::string_view title, const Reproducer& reproducer) {
    if (reproducer.crashes_compiler) {
        return formatted("// {}\n// This crashes the compiler: {} {}\n", as_comment(title),
                         reproducer.compiler, as_comment(shell_command(reproducer.nvcc_arguments)));
    }
    return formatted("// {}\n// Build: {} {}\n// It exits 0 if all is right, 1 if not, and 2 if "
                     "it could not be set up{}.\n",
                     as_comment(title), reproducer.compiler,
                     as_comment(shell_command(reproducer.nvcc_arguments)),
                     reproducer.has_neighbour ? " or if the first, right call is wrong too" : "");
}

Reproducer print_reproducer(const ReproRequest& request) {
    const Plan& plan = request.plan;
    Reproducer made{.nvcc_arguments = {"-std=c++17", architecture_option(request.architecture)}};
    if (request.architecture == kHopper &&
        std::ranges::any_of(plan.all<Load>(), uses_own_tensor_kernels)) {
        // With -arch, nvcc would also make PTX for plain sm_90.
        made.nvcc_arguments.back() = "-gencode=arch=compute_90a,code=sm_90a";
    }
    if (request.keeps_source_lines) {
        made.nvcc_arguments.emplace_back("-lineinfo");
    }
    made.nvcc_arguments.insert(made.nvcc_arguments.end(), {"repro.cu", "-o", "repro"});
    Listing listing(plan);
    listing.architecture = request.architecture;
    listing.is_for_host = request.is_on_host;
    listing.use(listing.is_for_host ? "host_buffers.h" : "status.h");
    print_steps(request, listing);
    const std::string users_part =
        plan.call() != nullptr ? add_users_code(request, listing, made) : "";
    for (const std::string_view library : listing.libraries) {
        made.nvcc_arguments.push_back(formatted("-l{}", library));
    }
    if (contains(listing.files, "buffers.h") || contains(listing.files, "compiled_kernel.h")) {
        made.nvcc_arguments.emplace_back("-lcuda");
    }
    made.source = formatted(
        "{}// The test itself is at the end, under \"What the case did\".\n{}{}",
        header_comment(request.title, made), includes_of(listing), program_of(listing, users_part));
    return made;
}

} // namespace culimit

// cuSOLVER's eigenvalues and singular values. Those of the matrices here lie near 1, 2, ... n, so
// errors grow with n, and each vector is defined up to a factor of modulus 1.
#include "probes/description/cusolver.h"

namespace culimit::routines {
namespace {

using Form = std::function<Routine(bool has_vectors)>;

Probe with_and_without_vectors(std::string_view name, std::string_view summary,
                               const Quantity& order, double seconds_each, const Form& form) {
    std::vector<Routine> members{
        form(true).when([](const ProbeInput& in) { return in.flag("vectors"); }), form(false)};
    for (Routine& member : members) {
        member.compared(within_bound(1, order)).takes(seconds_each, {order});
    }
    return family(name, summary, {}, members);
}

Operand hermitian_matrix(bool has_vectors, const Quantity& vectors) {
    Operand a = in_out("A").matrix("n", "n").leading("lda").seeded(graded("n", "n"));
    return has_vectors ? a.defined_in(up_to("n", vectors, true)) : a.as_scratch();
}

Operand real_values(std::string_view name, const Quantity& count) {
    return output(name).vector(count).of_type(real_type);
}

Routine syevd(bool has_vectors) {
    return cusolver("syevd").arguments(solver_options(), eigen_mode(), fill_mode(), order_of_a(),
                                       typed(hermitian_matrix(has_vectors, "n")),
                                       typed(real_values("W", "n")), compute_type_and_workspaces(),
                                       status("info"));
}

Routine syevdx(bool has_vectors) {
    const Argument::Pass lowest = [](CallBuilder& call) { call.pass(int64_value(1)); };
    const Argument::Pass found = [](CallBuilder& call) {
        call.pass(SlotAddress{call.slot("found", "int64_t", 8)});
    };
    return cusolver("syevdx")
        .arguments(solver_options(), eigen_mode(), Constant{"CUSOLVER_EIG_RANGE_I", 1002},
                   fill_mode(), order_of_a(), typed(hermitian_matrix(has_vectors, "iu")),
                   scalar("vl", 0, real_type), scalar("vu", 0, real_type), lowest,
                   size("iu", "How many of the lowest eigenvalues are sought.", "(n + 1) / 2"),
                   found, typed(real_values("W", "n").defined_in(up_to("iu", 1))),
                   compute_type_and_workspaces(), status("info"))
        .require(no_more_than("iu", "n"), "'iu' cannot be more than 'n'");
}

Routine syev_batched(bool has_vectors) {
    return cusolver("syevBatched")
        .arguments(solver_options(), eigen_mode(), fill_mode(), size("n", "Order of each matrix."),
                   typed(hermitian_matrix(has_vectors, "n").batched_by("batchSize")),
                   typed(real_values("W", "n").batched_by("batchSize")), data_type(type_in("type")),
                   workspaces(Quantity("batchSize")), status("info", "batchSize"),
                   batch_count("batchSize"))
        .documented_if([](const ProbeInput& input) {
            return input.size("n") <=
                   std::numeric_limits<i32>::max() / input.size("lda") / input.size("batchSize");
        })
        .repeats_along("batchSize");
}

// gesvdp uses these even where it is not asked for vectors. It writes to the gaps between their
// columns too, so it is given no `leading` parameter, and they have none.
Argument singular_vectors(bool has_vectors, std::string_view name, const Quantity& rows,
                          const Quantity& columns, std::string_view leading) {
    Operand vectors = output(name).matrix(rows, columns);
    has_vectors ? vectors.defined_in(up_to(rows, columns, true)) : vectors.as_scratch();
    const Argument::Pass packed = [=](CallBuilder& call) {
        call.pass(integer_of(rows, call.input));
    };
    return leading.empty() ? in_turn({typed(vectors), packed}) : typed(vectors.leading(leading));
}

Argument values_of_matrix(bool has_vectors, std::string_view leading_of_u) {
    const Quantity least = Quantity("m").at_most("n");
    return in_turn(
        {size("m", "Rows of A."), size("n", "Columns of A."),
         typed(in_out("A").matrix("m", "n").leading("lda").seeded(graded("m", "n")).as_scratch()),
         typed(real_values("S", least)),
         singular_vectors(has_vectors, "U", "m", least, leading_of_u)});
}

Routine gesvd(bool has_vectors) {
    const Argument job =
        flag("vectors", "Whether the vectors are computed too.", {"'S'", 'S', 1}, {"'N'", 'N', 1});
    return cusolver("gesvd")
        .arguments(solver_options(), job, job, values_of_matrix(has_vectors, "ldu"),
                   singular_vectors(has_vectors, "VT", "n", "n", "ldvt"),
                   compute_type_and_workspaces(), status("info"))
        .require(no_more_than("n", "m"), "'n' cannot be more than 'm'");
}

Routine gesvdp(bool has_vectors) {
    const Argument::Pass economy = [](CallBuilder& call) { call.pass(int32_value(1)); };
    const Argument::Pass error = [](CallBuilder& call) {
        call.pass(SlotAddress{call.slot("err_sigma", "double", 8)});
    };
    return cusolver("gesvdp")
        .arguments(solver_options(), eigen_mode(), economy, values_of_matrix(has_vectors, {}),
                   singular_vectors(has_vectors, "V", "n", Quantity("m").at_most("n"), {}),
                   compute_type_and_workspaces(), status("info"), error)
        // It refuses even a thin matrix whose longer side, squared, does not fit 32 bits.
        .documented_if(no_more_than(Quantity("m").at_least("n"), 46340));
}

} // namespace

std::vector<Probe> spectra() {
    const Quantity least = Quantity("m").at_most("n");
    return {
        with_and_without_vectors("syevd", "Eigenvalues of a symmetric or Hermitian matrix.", "n",
                                 3e-5, syevd),
        with_and_without_vectors("syevdx", "The lowest eigenvalues of such a matrix.", "n", 3e-5,
                                 syevdx),
        with_and_without_vectors("syevBatched", "syevd on matrices that lie back to back.", "n",
                                 1e-4, syev_batched),
        with_and_without_vectors("gesvd", "Singular values, by QR iteration.", least, 2e-4, gesvd),
        with_and_without_vectors("gesvdp", "Singular values, by polar decomposition.", least, 1e-4,
                                 gesvdp)};
}

} // namespace culimit::routines

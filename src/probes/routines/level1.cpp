// cuBLAS's routines on vectors.
#include "probes/description/cublas.h"

namespace culimit::routines {
namespace {

Routine on_vectors(std::string_view name, std::vector<std::string_view> types = blas_types()) {
    return cublas(name, std::move(types)).arguments(size("n", "Length of the vectors."));
}

Operand vector_x(Access access) {
    return Operand{"x", access}.vector("n").increment("incx");
}

Operand vector_y(Access access) {
    return Operand{"y", access}.vector("n").increment("incy");
}

Routine of_positive_increment(Routine routine) {
    return routine.require(positive("incx"),
                           "with a negative 'incx', the routine is defined to do nothing");
}

Routine axpy() {
    return on_vectors("axpy")
        .arguments(alpha(type_in("type"), "3"), vector_x(Access::in), vector_y(Access::in_out))
        .multiplies(product("alpha", "x", {}, 1, "y"));
}

Routine scal(std::string_view name, const TypeRule& scale_type) {
    return of_positive_increment(on_vectors(name))
        .arguments(alpha(scale_type, "3"), vector_x(Access::in_out))
        .exact(scaled("alpha", "x"));
}

Routine dot(std::string_view name, std::vector<std::string_view> types) {
    return on_vectors(name, std::move(types))
        .arguments(vector_x(Access::in), vector_y(Access::in), result_on_device(output("result")))
        .multiplies(product(1, name == "dotc" ? conjugate_transposed("x") : transposed("x"), "y", 0,
                            "result"));
}

Routine extreme(std::string_view name, bool is_least) {
    const auto index_type = [](const ProbeInput& in) {
        return is_64_bit(in) ? ElementType::int64 : ElementType::int32;
    };
    return of_positive_increment(on_vectors(name))
        .arguments(vector_x(Access::in), result_on_device(output("result").of_type(index_type)))
        .parameters({number_parameter(
            "peak", "n - 1",
            "For iamax and iamin: where the element that is sought stands, from 0.", 0)})
        .exact(extreme_magnitude("x", "peak", "result", is_least));
}

Routine norm(std::string_view name, Comparison how) {
    return of_positive_increment(on_vectors(name))
        .arguments(vector_x(Access::in), result_on_device(output("result").of_type(real_type)))
        .compared(std::move(how))
        .passes_nan("x");
}

Routine on_pairs(std::string_view name, std::vector<std::string_view> types = blas_types()) {
    return on_vectors(name, std::move(types))
        .arguments(vector_x(Access::in_out), vector_y(Access::in_out))
        .compared(within_bound(2))
        .repeats_along("n");
}

Routine rot(std::string_view name, const TypeRule& sine_type) {
    return on_pairs(name).arguments(scalar("cosine", 3, real_type), scalar("sine", 2, sine_type));
}

Routine rotm() {
    return on_pairs("rotm", real_types())
        .arguments(result_on_device(input("param").vector(5)))
        .parameters(
            {as_role(ParameterRole::scale,
                     number_parameter("flag", "-1", "Which elements of H are given.", -1, 1))})
        .exact([](CallBuilder& call) {
            call.operand("param").hold(Ramp{call.input.number("flag"), 2});
        });
}

// The first is for a complex vector with a real scalar.
Probe with_real_scalar(std::string_view name, std::string_view summary, Routine mixed,
                       const Routine& usual) {
    mixed.when([](const ProbeInput& in) { return is_complex(in) && in.flag("real_scalar"); });
    return family(name, summary,
                  {layout_flag("real_scalar", "Whether a complex vector takes a real scalar.")},
                  {std::move(mixed), usual});
}

Probe five_in_one() {
    const auto is = [](std::string_view routine) { return equals("routine", routine); };
    return family("level1",
                  "One of axpy, scal, copy, dot and iamax. The routine copy has no other probe.",
                  {as_role(ParameterRole::interface,
                           choice_parameter("routine", "axpy", "The routine.",
                                            {"axpy", "scal", "copy", "dot", "iamax"}))},
                  {axpy().when(is("axpy")), scal("scal", type_in("type")).when(is("scal")),
                   on_vectors("copy")
                       .arguments(vector_x(Access::in), vector_y(Access::out))
                       .exact(product(1, "x", {}, 0, "y"))
                       .when(is("copy")),
                   dot("dotu", blas_types()).when(both(is("dot"), is_complex)),
                   dot("dot", blas_types()).when(is("dot")), extreme("I<t>amax", false)});
}

} // namespace

std::vector<Probe> level1() {
    return {five_in_one(),
            axpy().probe("axpy", "y = alpha x + y."),
            with_real_scalar("scal", "x = alpha x.", scal("<m>scal", real_type),
                             scal("scal", type_in("type"))),
            dot("dot", real_types()).probe("dot", "The dot product of real vectors."),
            dot("dotu", complex_types()).probe("dotu", "The dot product of complex vectors."),
            dot("dotc", complex_types()).probe("dotc", "The dot product with x conjugated."),
            extreme("I<t>amax", false).probe("iamax", "The position of the largest magnitude."),
            extreme("I<t>amin", true).probe("iamin", "The position of the least magnitude."),
            norm("<r>asum", sums_of("n")).probe("asum", "The sum of magnitudes."),
            norm("<r>nrm2", within_bound(1)).probe("nrm2", "The Euclidean norm."),
            on_pairs("swap").probe("swap", "Exchanges x and y."),
            with_real_scalar("rot", "A Givens rotation of x and y.", rot("<m>rot", real_type),
                             rot("rot", type_in("type"))),
            rotm().probe("rotm", "A modified Givens rotation of x and y.")};
}

} // namespace culimit::routines

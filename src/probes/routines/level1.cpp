#include "probes/description/cublas.h"

namespace culimit::routines {

Probe level1() {
    const auto vector_routine = [](std::string_view routine, std::string_view name) {
        return cublas(name, blas_types())
            .when(equals("routine", routine))
            .arguments(size("n", "Length of the vectors."));
    };
    const auto x = [](Operand operand) { return operand.vector("n").increment("incx"); };
    const auto y = [](Operand operand) {
        return operand.vector("n").increment("incy", "Increment of y, for axpy, copy and dot.");
    };
    const Argument scale = alpha(type_in("type"), "3");
    const auto index_type = [](const ProbeInput& in) {
        return is_64_bit(in) ? ElementType::int64 : ElementType::int32;
    };
    const auto dot = [&](std::string_view name) {
        return vector_routine("dot", name)
            .arguments(x(input("x")), y(input("y")), result_on_device(output("result")))
            .exact(product(1, transposed("x"), "y", 0, "result"));
    };
    const Condition is_complex = [](const ProbeInput& in) {
        return traits_of(in.choice<ElementType>("type")).is_complex;
    };
    return family(
        "level1", "A vector routine of cuBLAS, with every element checked exactly.",
        {as_role(ParameterRole::interface,
                 choice_parameter("routine", "axpy", "The routine.",
                                  {"axpy", "scal", "copy", "dot", "iamax"}))},
        {vector_routine("axpy", "axpy")
             .arguments(scale, x(input("x")), y(in_out("y")))
             .exact(product("alpha", "x", {}, 1, "y")),
         vector_routine("scal", "scal")
             .arguments(scale, x(in_out("x")))
             .require(positive("incx"), "with a negative 'incx', scal is defined to do nothing")
             .exact(scaled("alpha", "x")),
         vector_routine("copy", "copy")
             .arguments(x(input("x")), y(output("y")))
             .exact(product(1, "x", {}, 0, "y")),
         dot("dotu").when(both(equals("routine", "dot"), is_complex)), dot("dot"),
         vector_routine("iamax", "I<t>amax")
             .arguments(x(input("x")), result_on_device(output("result").of_type(index_type)))
             .parameters({number_parameter(
                 "peak", "n - 1", "For iamax: where the largest magnitude stands, from 0.", 0)})
             .require(positive("incx"), "with a negative 'incx', iamax is defined to do nothing")
             .exact(largest_magnitude("x", "peak", "result"))});
}

} // namespace culimit::routines

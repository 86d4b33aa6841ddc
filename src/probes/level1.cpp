#include "model/data/product.h"
#include "probes/blas_parameters.h"

namespace culimit {
namespace {

// Each routine is a product in disguise. With one term and one column, the right operand is 1.
Product column_product(const Level1& call, i64 alpha, i64 beta, u64 salt) {
    return exact_product({static_cast<u64>(call.n), 1, 1, call.type, call.type, alpha, beta, salt});
}

Shape column_of(const Level1& call, const Strided& vector) {
    return column_vector(static_cast<u64>(call.n), vector.stride);
}

void add_update(Plan& plan, Level1& call, u64 salt) {
    const bool copies = call.routine == VectorRoutine::copy;
    const Product product = column_product(call, copies ? 1 : call.alpha, copies ? 0 : 1, salt);
    call.x.buffer = plan.add_operand("x", call.type, column_of(call, call.x), product.left);
    call.y.buffer = plan.add_result("y", call.type, column_of(call, call.y), product.out);
}

void add_scal(Plan& plan, Level1& call, u64 salt) {
    if (call.alpha == 0 || call.alpha == 1) {
        throw ValueError("scal needs an alpha other than 0 or 1");
    }
    Content scaled = column_product(call, 1, call.alpha, salt).out;
    scaled.alpha = 0;
    call.x.buffer = plan.add_result("x", call.type, column_of(call, call.x), scaled);
}

void add_dot(Plan& plan, Level1& call, u64 salt) {
    const auto n = static_cast<u64>(call.n);
    const Product product = exact_product({1, 1, n, call.type, call.type, 1, 0, salt});
    call.x.buffer = plan.add_operand("x", call.type, row_vector(n, call.x.stride), product.left);
    call.y.buffer = plan.add_operand("y", call.type, row_vector(n, call.y.stride), product.right);
    call.result = plan.add_result("result", call.type, column_vector(1, 1), product.out);
    plan.terms_covered = product.out.ranks.count;
}

void add_iamax(Plan& plan, Level1& call, i64 peak, u64 salt) {
    if (peak >= call.n) {
        throw ValueError("'peak' must be less than 'n'");
    }
    Content values = column_product(call, 1, 0, salt).left;
    values.peak_row = static_cast<u64>(peak);
    // Negative, since it is the magnitude that counts.
    values.alpha = -static_cast<i64>(values.rows.length.divisor + 1);
    const ElementType index_type = call.wide ? ElementType::int64 : ElementType::int32;
    Content index = content_of(Formula::ramp, index_type, derive_salt(salt, "result"));
    index.beta = peak + 1;
    call.x.buffer = plan.add_operand("x", call.type, column_of(call, call.x), values);
    call.result = plan.add_result("result", index_type, column_vector(1, 1), index);
}

Plan plan_level1(const ProbeInput& input) {
    Level1 call{input.choice<VectorRoutine>("routine"),
                input.word("api") == "cublas64",
                input.choice<ElementType>("type"),
                input.number("n"),
                input.number("alpha"),
                {0, increment(input, "incx")},
                {0, increment(input, "incy")}};
    if (!call.wide) {
        require_32_bits(input, {"n", "incx", "incy"}, "cublas; use cublas64");
    }
    if (call.x.stride < 0 &&
        (call.routine == VectorRoutine::scal || call.routine == VectorRoutine::iamax)) {
        throw ValueError(formatted("with a negative 'incx', {} is defined to do nothing",
                                   name_of(call.routine)));
    }
    Plan plan;
    if (call.routine == VectorRoutine::scal) {
        add_scal(plan, call, input.salt);
    } else if (call.routine == VectorRoutine::dot) {
        add_dot(plan, call, input.salt);
    } else if (call.routine == VectorRoutine::iamax) {
        add_iamax(plan, call, input.number("peak"), input.salt);
    } else {
        add_update(plan, call, input.salt);
    }
    plan.test_call(call);
    return plan;
}

} // namespace

Probe level1_probe() {
    return {"level1",
            "A vector routine of cuBLAS, with every element checked exactly.",
            {choice_parameter("routine", "axpy", "The routine.", all_names<VectorRoutine>()),
             blas_api_parameter(), number_parameter("n", "", "Length of the vectors."),
             real_type_parameter(),
             increment_parameter("incx", "Increment of x; negative runs backwards."),
             increment_parameter("incy", "Increment of y, for axpy, copy and dot."),
             alpha_parameter("3"),
             number_parameter("peak", "n - 1",
                              "For iamax: where the largest magnitude stands, from 0.", 0)},
            plan_level1,
            {"cublas", "cublasLt"},
            "content"};
}

} // namespace culimit

// cuSPARSE's solvers of tridiagonal and pentadiagonal systems.
#include "probes/description/compared.h"
#include "probes/description/cusparse.h"

namespace culimit::routines {
namespace {

// The diagonals, from the lowest, each laid out as `place` says.
Argument diagonals(int reach, const std::function<Operand(Operand)>& place) {
    static constexpr auto kNames = std::to_array<std::string_view>({"ds", "dl", "d", "du", "dw"});
    std::vector<Argument> each;
    for (int distance = -reach; distance <= reach; ++distance) {
        each.emplace_back(
            place(input(kNames.at(static_cast<std::size_t>(i64{distance} + 2))).vector("m"))
                .seeded(distance == 0 ? above_one : outer_diagonal(distance)));
    }
    return in_turn(std::move(each));
}

Probe banded_solver(std::string_view name, const Argument& arguments, const char* repeating,
                    std::string_view summary) {
    constexpr std::string_view kLetter = "<t>";
    const bool is_interleaved = name.ends_with("InterleavedBatch");
    return cusparse_32_bit(name)
        .arguments(arguments, queried_workspace("_bufferSizeExt"))
        .require(no_more_than(3, "m"), "'m' must be at least 3")
        .require(is_interleaved ? no_more_than(4, "m") : always,
                 "'m' must be at least 4, since at 3 the control itself writes past x")
        .compared(within_bound(3))
        .repeats_along(repeating)
        .takes(is_interleaved ? 2e-6 : 1e-8, {"m"})
        .takes(name.ends_with("gtsv2")     ? 8e-6
               : name.ends_with("nopivot") ? 1e-6
                                           : 0,
               {repeating})
        .probe(name.substr(kLetter.size()), summary);
}

Argument order_of_system() {
    return size("m", "Order of each system.");
}

Probe with_right_sides(std::string_view name, std::string_view summary) {
    return banded_solver(
        name,
        in_turn({order_of_system(), size("n", "Right-hand sides."), diagonals(1, std::identity()),
                 in_out("B").matrix("m", "n").leading("ldb")}),
        "n", summary);
}

// With no stride to tighten, only the repeats of a batch of 4 or more show anything.
Probe interleaved(std::string_view name, int reach, std::string_view summary) {
    const auto place = [](Operand operand) {
        return operand.matrix("m", "batchCount").in_row_order();
    };
    const auto overwritten = [&](Operand operand) {
        operand.access = Access::in_out;
        return place(operand).as_scratch();
    };
    // gpsv has only QR, as 0.
    Argument algorithm([=](CallBuilder& call) {
        call.pass(int32_value(reach == 1 ? call.input.number("algo") : 0));
    });
    if (reach == 1) {
        algorithm.parameters = {
            as_role(ParameterRole::rank,
                    number_parameter("algo", "0",
                                     "0 is cuThomas, 1 is LU with pivoting, and 2 is QR.", 0, 2))};
    }
    Argument count = size("batchCount", "Systems.", "8");
    count.parameters.front().least = 4;
    return banded_solver(name,
                         in_turn({algorithm, order_of_system(), diagonals(reach, overwritten),
                                  place(in_out("x")), count}),
                         "batchCount", summary);
}

} // namespace

std::vector<Probe> tridiagonal() {
    const auto strided = [](Operand operand) {
        return operand.batched_by("batchCount", "batchStride");
    };
    const Argument::Pass stride = [](CallBuilder& call) {
        require_32_bits(call.input, "batchStride", "this routine");
        require_at_least("batchStride", call.input.size("batchStride"), call.input.size("m"));
        call.pass(integer_of("batchStride", call.input, 4));
    };
    return {with_right_sides("<t>gtsv2", "Solves a tridiagonal system, with pivoting."),
            with_right_sides("<t>gtsv2_nopivot", "Solves a tridiagonal system, without pivoting."),
            banded_solver(
                "<t>gtsv2StridedBatch",
                in_turn({order_of_system(), diagonals(1, strided), strided(in_out("x").vector("m")),
                         size("batchCount", "Systems.", "2"), stride}),
                "batchCount", "Solves a strided batch of tridiagonal systems."),
            interleaved("<t>gtsvInterleavedBatch", 1,
                        "Solves tridiagonal systems that are stored interleaved."),
            interleaved("<t>gpsvInterleavedBatch", 2,
                        "Solves pentadiagonal systems that are stored interleaved.")};
}

} // namespace culimit::routines

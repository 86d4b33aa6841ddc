#include "probes/description/fft_operand.h"

namespace culimit::routines {
namespace {

Shape fft_shape(const FftSide& side, u64 length, const ProbeInput& input) {
    if (input.number(side.stride) < 0) {
        throw ValueError("cuFFT takes no negative stride");
    }
    const u64 step = input.size(side.stride);
    const u64 distance = input.size(side.distance);
    const u64 batches = input.size("batch");
    const u64 runs = checked_multiply(input.size("n2"), input.size("n3"));
    require_at_least(side.embedding, input.size(side.embedding), length);
    require_at_least(side.second_embedding, input.size(side.second_embedding), input.size("n2"));
    const bool is_interleaved = batches > 1 && checked_multiply(batches - 1, distance) < step;
    Shape shape = column_vector(length, static_cast<i64>(step));
    if (runs > 1 || is_interleaved) {
        const u64 stride = checked_multiply(input.size(side.embedding), step);
        shape = matrix_shape(length, runs, stride, false);
        shape.view.embedding = {
            true, divider(step), divider(input.size("n2")),
            divider(checked_multiply(stride, input.size(side.second_embedding))),
            divider(is_interleaved ? batches : 1)};
    }
    shape.batches = batches;
    if (batches > 1) {
        require_at_least(side.distance, distance, is_interleaved ? 1 : shape.span());
    }
    shape.view.batch_stride = divider(batches > 1 ? distance : shape.span());
    return shape;
}

} // namespace

Operand fft_operand(Operand operand, const FftSide& side, const Quantity& length, TypeRule type) {
    operand.matrix(length, Quantity("n2").times("n3"))
        .increment(side.stride)
        .batched_by("batch", side.distance)
        .of_type(std::move(type));
    operand.embedding = {side.embedding, side.second_embedding};
    operand.own_shape = [=, offset = operand.offset](const ProbeInput& input) {
        Shape shape = fft_shape(side, static_cast<u64>(length.in(input)), input);
        shape.view.offset = input.size(offset);
        return shape;
    };
    operand.own_spacings = [=](const Shape& shape, const ProbeInput& input) {
        const u64 step = input.size(side.stride);
        const u64 planes = input.size("n3") - 1;
        // No product here is more than the span.
        return std::vector<Spacing>{
            {side.stride, (shape.span() - 1) / step},
            {side.distance, shape.batches - 1},
            {side.embedding,
             (planes * input.size(side.second_embedding) + input.size("n2") - 1) * step},
            {side.second_embedding, planes * input.size(side.embedding) * step}};
    };
    return operand;
}

std::vector<Parameter> fft_parameters(const FftSide& side, const Quantity& length) {
    const Quantity packed =
        Quantity(side.stride).times(side.embedding).times(side.second_embedding).times("n3");
    return {derived_parameter(ParameterRole::stride, side.stride, if_so("interleaved", "batch", 1),
                              "Elements from one number of a transform to the next.",
                              -kLargestSize),
            derived_parameter(ParameterRole::stride, side.embedding, length,
                              "The stored length of the dimension n, in strides."),
            derived_parameter(ParameterRole::stride, side.second_embedding, "n2",
                              "The stored length of the dimension n2."),
            derived_parameter(ParameterRole::batch_stride, side.distance,
                              if_so("interleaved", 1, packed),
                              "Elements from one transform of a batch to the next.")};
}

} // namespace culimit::routines

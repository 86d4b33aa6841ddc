#include "worker/operators/operator_run.h"

#include "model/data/patterns.h"
#include "support/clock.h"

namespace culimit {

OperatorRun::OperatorRun(const OperatorBench& bench, TestOperator its_test, OperatorData data)
    : test(std::move(its_test)), bench_(bench), data_(data), number_(bench.calls.next_call()) {}

void OperatorRun::place(Tensor& tensor, const std::vector<u64>& periods, TensorValues values) {
    FrameworkHeap& heap = bench_.calls.heap();
    const u64 bytes = tensor.elements() != 0 ? tensor.span_bytes() : 0;
    u8* const data =
        heap.allocate(bytes, bytes != tensor.elements() * size_of(tensor.type) ? BlockUse::unknown
                             : is_floating(tensor.type)                        ? BlockUse::filled
                                                                               : BlockUse::indices);
    if (data == nullptr) {
        throw DeviceError::described(
            DeviceError::Kind::out_of_memory, std::string(kOutOfMemory),
            formatted("there is no room for the {} of '{}'", human_bytes(bytes), tensor.name));
    }
    memory_.emplace_back(data, [&heap](void* held) {
        try {
            heap.release(held);
        } catch (const std::runtime_error&) { // NOLINT(bugprone-empty-catch)
            // The device has faulted, and that is being reported.
        }
    });
    tensor.address = reinterpret_cast<u64>(data);
    values.salt = derive_salt(test.salt, tensor.name);
    fill_with(bench_.checker, tensor, folds_of_data(tensor, periods, values.has_empty_middle),
              values);
}

void OperatorRun::add_results(const std::function<std::vector<Tensor>()>& call) {
    bench_.checker.device().synchronize();
    const double start = running_seconds();
    std::ranges::move(call(), std::back_inserter(results));
    seconds += running_seconds() - start;
}

void OperatorRun::forward() {
    for (const DeclaredInput& input : bench_.declared.inputs) {
        Tensor& tensor = inputs.emplace_back(input_of(input, bench_.declared, test));
        std::vector<u64> periods;
        periods.reserve(input.dims.size());
        for (const DeclaredDim& dim : input.dims) {
            periods.push_back(dim.axis == test.axis ? dim.factor * data_.period : 0);
        }
        TensorValues values{0, input.least, input.most - input.least,
                            data_.empty_middle == EmptyMiddle::gradients_and_inputs &&
                                input.kind == InputKind::tensor};
        if (input.below == test.axis && data_.period != 0) {
            // They point to the first period and to the last.
            values.width = static_cast<double>(2 * data_.period - 1);
            values.far_from = data_.period;
            values.far_shift = test.length - 2 * data_.period;
        } else if (input.kind == InputKind::indices) {
            const DeclaredInput positions{.dims = {{1, input.below}}};
            values.width =
                static_cast<double>(input_of(positions, bench_.declared, test).elements() - 1);
        }
        if (input.kind != InputKind::size) {
            place(tensor, periods, values);
        }
    }
    add_results([&] { return bench_.calls.forward(number_, bench_.declared.name, inputs); });
}

void OperatorRun::backward(const std::vector<LearntResult>& outputs) {
    std::vector<Tensor> gradients;
    for (std::size_t at = 0; at < results.size(); ++at) {
        if (const Tensor& output = results[at]; output.has_gradient) {
            Tensor& gradient = gradients.emplace_back(output);
            gradient.strides = packed_strides(output.shape, output.order());
            place(gradient, outputs.at(at).growth.value(),
                  {0, -1, 2, data_.empty_middle != EmptyMiddle::nothing});
        }
    }
    add_results([&] { return bench_.calls.backward(number_, gradients); });
}

} // namespace culimit

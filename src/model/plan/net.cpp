#include "model/plan/net.h"

namespace culimit {
namespace {

constexpr u64 kRingGranule = 2 * kMiB;
constexpr std::array<u64, 7> kRingGranules{13, 31, 61, 127, 251, 509, 1021};
// Checking the net takes 90 microseconds of each case on an H100.
constexpr u64 kLargestNet = 256 * kMiB;
constexpr u64 kMostMappingsOfRing = 8192;
// The test of a fit takes time in proportion to them.
constexpr u64 kMostRunsInRing = u64{1} << 22;

u64 ring_for(const Buffer& buffer, u64 net_bytes) {
    if (!buffer.operand || buffer.bytes <= kLargestWithoutRing) {
        return 0;
    }
    for (const u64 granules : kRingGranules) {
        const u64 ring = granules * kRingGranule;
        const bool saves_memory =
            ring == net_bytes || (ring > net_bytes && 2 * ring < buffer.bytes);
        if (saves_memory && buffer.bytes <= kMostMappingsOfRing * ring &&
            fits_ring(*buffer.operand, ring)) {
            return ring;
        }
    }
    return 0;
}

u64 parts_in_use(const OperandLayout& operand) {
    return operand.shape.elements_in_use() * (operand.shape.view.is_complex ? 2 : 1);
}

void skip_gaps(const Buffer& buffer, Source& source, u64& count) {
    if (buffer.ring_bytes != 0) {
        view_of(source)->skips_gaps = true;
        count = parts_in_use(buffer.operand.value());
    }
}

// It lists where each run starts, or each element of a run that has gaps.
bool embedding_fits(const Shape& shape, u64 ring) {
    constexpr u64 kMostPieces = u64{1} << 14;
    View view = shape.view;
    view.skips_gaps = true;
    view.is_complex = false;
    const bool has_gaps = view.embedding.step.divisor != 1;
    const u64 length = has_gaps ? 1 : view.run_length.divisor;
    if (shape.elements_in_use() / length > kMostPieces) {
        return false;
    }
    std::vector<u64> starts;
    for (u64 position = 0; position < shape.elements_in_use(); position += length) {
        starts.push_back(static_cast<u64>(index_at(view, static_cast<i64>(position))) % ring);
    }
    std::sort(starts.begin(), starts.end());
    starts.push_back(starts.front() + ring);
    return std::adjacent_find(starts.begin(), starts.end(), [&](u64 one, u64 next) {
               return next - one < length;
           }) == starts.end();
}

} // namespace

bool fits_kept_memory(const Buffer& buffer, const Plan& plan) {
    return buffer.bytes <=
           (buffer.ring_bytes == plan.net_bytes ? kWidestKeptSpan : kLargestWithoutRing);
}

bool fits_kept_memory(const Plan& plan) {
    return std::ranges::all_of(plan.buffers,
                               [&](const Buffer& one) { return fits_kept_memory(one, plan); });
}

u64 net_bytes_on(const DeviceFacts& facts) {
    constexpr u64 kShareOfMemory = 32;
    u64 bytes = kRingGranules.front() * kRingGranule;
    for (const u64 granules : kRingGranules) {
        if (granules * kRingGranule <= std::min(kLargestNet, facts.total_memory / kShareOfMemory)) {
            bytes = granules * kRingGranule;
        }
    }
    return bytes;
}

bool fits_ring(const OperandLayout& operand, u64 ring_bytes) {
    const View& view = operand.shape.view;
    const u64 ring = ring_bytes / operand.element_bytes;
    if (operand.shape.extent() <= ring) {
        return true;
    }
    if (view.embedding.is_used) {
        return embedding_fits(operand.shape, ring);
    }
    const bool is_packed = view.stride.divisor == view.run_length.divisor;
    const u64 runs = is_packed ? 1 : view.runs.divisor;
    const u64 length = is_packed ? operand.shape.span() : view.run_length.divisor;
    if (operand.shape.elements_in_use() > ring || runs * operand.shape.batches > kMostRunsInRing) {
        return false;
    }
    // Whether two runs overlap depends only on how many batches and runs lie between them.
    const u64 step = view.stride.divisor % ring;
    const u64 batch_step = view.batch_stride.divisor % ring;
    for (u64 batches = 0; batches < operand.shape.batches; ++batches) {
        const u64 runs_back = batches == 0 ? 0 : runs - 1;
        u64 apart = (batches * batch_step + runs_back * (ring - step)) % ring;
        for (u64 turn = 0; turn < runs_back + runs; ++turn) {
            if ((batches != 0 || turn != 0) && (apart < length || ring - apart < length)) {
                return false;
            }
            apart += apart + step < ring ? step : step - ring;
        }
    }
    return true;
}

Pattern net_poison() {
    return {.flip = kNetPoison};
}

void add_net(Plan& plan, const DeviceFacts& facts) {
    plan.net_bytes = net_bytes_on(facts);
    for (Buffer& buffer : plan.buffers) {
        buffer.ring_bytes = ring_for(buffer, plan.net_bytes);
    }
    for (Step& step : plan.steps) {
        if (Fill* const fill = std::get_if<Fill>(&step.action)) {
            skip_gaps(plan.buffers[fill->buffer], fill->source, fill->count);
        } else if (Verify* const verify = std::get_if<Verify>(&step.action)) {
            skip_gaps(plan.buffers[verify->buffer], verify->expected, verify->count);
        }
    }
    for (BufferId id = 0; id < plan.buffers.size(); ++id) {
        if (const Buffer& buffer = plan.buffers[id]; buffer.ring_bytes != 0) {
            const Encoding raw_bits{static_cast<u32>(size_of(buffer.type)), 0};
            Fill poison{id, 0,
                        Content<Ramp>{buffer.operand.value().shape.view,
                                      raw_bits,
                                      {},
                                      false,
                                      Ramp{static_cast<i64>(kNetPoison), 0},
                                      {1, 1}}};
            skip_gaps(buffer, poison.source, poison.count);
            plan.test(std::move(poison));
        }
    }
}

} // namespace culimit

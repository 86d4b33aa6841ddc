#include "model/plan/collective.h"

#include <bit>

namespace culimit {

u64 Collective::sent_elements() const {
    return checked_multiply(count, has_parts(op) && op != CollectiveOp::all_gather ? ranks : 1);
}

u64 Collective::received_elements() const {
    return checked_multiply(count, has_parts(op) && op != CollectiveOp::reduce_scatter ? ranks : 1);
}

CollectiveData Collective::sent_data(u64 round) const {
    return {.salt = scramble(salt + round),
            .encoding = traits_of(type).encoding,
            .is_summed = sums(),
            // A mask, so it is one under a power of two.
            .largest = std::bit_floor(traits_of(type).largest_whole / ranks + 1) - 1,
            .first_rank = seat.rank,
            .end_rank = seat.rank + 1,
            .part = sent_elements(),
            .offset = 0};
}

CollectiveData Collective::received_data(u64 round) const {
    const bool is_scattered = op == CollectiveOp::reduce_scatter || op == CollectiveOp::all_to_all;
    CollectiveData data = sent_data(round);
    data.first_rank = op == CollectiveOp::broadcast ? root_of(round) : 0;
    data.end_rank = op == CollectiveOp::broadcast ? data.first_rank + 1 : ranks;
    data.part = count;
    data.offset = is_scattered ? seat.rank * count : 0;
    return data;
}

u64 Collective::bytes() const {
    return checked_multiply(std::max(sent_elements(), received_elements()), size_of(type));
}

double Collective::bus_factor() const {
    const double others = static_cast<double>(ranks - 1) / ranks;
    return op == CollectiveOp::all_reduce ? 2 * others : op == CollectiveOp::broadcast ? 1 : others;
}

std::string Collective::inexactness() const {
    return sums() && is_floating(type) && ranks > traits_of(type).largest_whole
               ? formatted("sums in {} are exact for at most {}", name_of(type),
                           counted(traits_of(type).largest_whole, "rank"))
               : "";
}

} // namespace culimit

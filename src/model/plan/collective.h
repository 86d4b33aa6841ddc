// One rank's part in a collective of NCCL's, as data.
#pragma once

#include "kernels/collective.cuh"
#include "model/data/element_type.h"
#include "model/plan/library_call.h"

namespace culimit {

inline constexpr std::string_view kCollectiveProbe = "collective";
inline constexpr std::string_view kRanksParameter = "ranks";

enum class CollectiveOp { all_reduce, all_gather, reduce_scatter, broadcast, all_to_all };
constexpr auto names_of(CollectiveOp /*tag*/) {
    return std::to_array<std::string_view>(
        {"all_reduce", "all_gather", "reduce_scatter", "broadcast", "all_to_all"});
}

// A rank's place among the others.
struct Seat {
    u32 rank = 0;
    // Where rank 0 leaves NCCL's id. A rank keeps its communicator while this stays the same.
    std::string id_file;

    static void fields(auto& self, auto&& visit) {
        visit("rank", self.rank);
        visit("id_file", self.id_file);
    }
};

struct Collective {
    CollectiveOp op;
    ElementType type;
    u32 ranks;
    // The count that NCCL is given.
    u64 count;
    u64 salt;
    // It goes on until it has done both.
    u64 passes;
    double seconds;
    BufferId sent = 0;
    BufferId received = 0;
    Seat seat = {};
    // The element that is corrupted once on purpose, after it was received.
    std::optional<u64> corrupt = std::nullopt;

    bool sums() const {
        return op == CollectiveOp::all_reduce || op == CollectiveOp::reduce_scatter;
    }
    u64 sent_elements() const;
    u64 received_elements() const;
    // Of a broadcast, which each rank starts in turn.
    u32 root_of(u64 round) const { return static_cast<u32>(round % ranks); }
    CollectiveData sent_data(u64 round) const;
    CollectiveData received_data(u64 round) const;
    // The larger buffer's bytes, and the share of them that crosses each rank's link.
    u64 bytes() const;
    double bus_factor() const;
    // Why its sums could round; empty where they cannot.
    std::string inexactness() const;
};

// Whether its buffers have a part for each rank.
inline bool has_parts(CollectiveOp op) {
    return op != CollectiveOp::all_reduce && op != CollectiveOp::broadcast;
}

} // namespace culimit

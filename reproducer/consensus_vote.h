// Holds the results of each SM against those that most have.
#pragma once

#include "consensus.cuh"
#include "load_checks.h"

inline int sms_disagree(const void* signatures, const void* stamps, u32 blocks, const char* unit) {
    std::vector<Signature> all(u64{blocks} * kConsensusBlock);
    std::vector<BlockStamp> sms(blocks);
    TEST(cudaMemcpy(all.data(), signatures, all.size() * sizeof(Signature), cudaMemcpyDefault));
    TEST(cudaMemcpy(sms.data(), stamps, blocks * sizeof(BlockStamp), cudaMemcpyDefault));
    const auto same = [&](u64 left, u64 right) {
        return memcmp(&all[left], &all[right], sizeof(Signature)) == 0;
    };
    for (u64 at = 0; at < all.size(); ++at) {
        // Of the first three blocks, one that another agrees with.
        const u64 thread = at % kConsensusBlock;
        const u64 usual =
            thread + (same(thread, thread + kConsensusBlock) ? 0 : 2 * kConsensusBlock);
        SETUP(sms[at / kConsensusBlock].has_run == 0);
        if (!same(at, usual)) {
            printf("%s: thread %lu of SM %u differs from the rest in the bits 0x%lx\n", unit,
                   thread, sms[at / kConsensusBlock].sm, all[at].parity ^ all[usual].parity);
            return 1;
        }
    }
    return 0;
}

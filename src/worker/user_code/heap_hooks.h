// The functions through which frameworks allocate from the heap. python/culimit_heap.py hands them
// to NumPy and CuPy, and PyTorch's calls of cudaMalloc are led to them.
#pragma once

#include "worker/user_code/framework_heap.h"

namespace culimit {

struct HeapHookAddresses {
    u64 allocate;
    u64 zeroed;
    u64 resize;
    u64 release;
    bool has_torch;

    static void fields(auto& self, auto&& visit) {
        visit("allocate", self.allocate);
        visit("zeroed", self.zeroed);
        visit("resize", self.resize);
        visit("release", self.release);
        visit("has_torch", self.has_torch);
    }
};

// While it lasts, new blocks come from that heap. They may be freed later, until the worker ends.
class HeapHooks {
public:
    explicit HeapHooks(FrameworkHeap& heap);
    HeapHooks(const HeapHooks&) = delete;
    HeapHooks& operator=(const HeapHooks&) = delete;
    ~HeapHooks();

    HeapHookAddresses addresses;
};

// Before the heap goes, since Python frees its arrays later.
void abandon_hooked_heap();

} // namespace culimit

// Allocates, fills and checks buffers.
#pragma once

#include "status.h"

#include "data_checks.h"

// Then a refused allocation is the fault.
inline bool allocation_is_under_test = false;
#define ALLOCATE(call) REQUIRE(call, allocation_is_under_test ? 1 : 2)

struct Piece {
    CUmemGenericAllocationHandle memory;
    u64 bytes;
};

inline CUmemAllocationProp on_the_gpu() {
    CUmemAllocationProp properties{};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    return properties;
}

inline u64 granule() {
    const CUmemAllocationProp properties = on_the_gpu();
    size_t bytes;
    SETUP(cuMemGetAllocationGranularity(&bytes, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    return bytes;
}

inline Piece create_piece(u64 bytes) {
    const CUmemAllocationProp properties = on_the_gpu();
    Piece piece{0, bytes};
    ALLOCATE(cuMemCreate(&piece.memory, bytes, &properties, 0));
    return piece;
}

// Maps the pieces in a row, with that many unmapped bytes on each side.
inline u8* map_pieces(const std::vector<Piece>& pieces, u64 margin) {
    u64 bytes = 0;
    for (const Piece& piece : pieces) {
        bytes += piece.bytes;
    }
    CUdeviceptr range;
    ALLOCATE(cuMemAddressReserve(&range, bytes + 2 * margin, granule(), 0, 0));
    CUdeviceptr next = range + margin;
    for (const Piece& piece : pieces) {
        ALLOCATE(cuMemMap(next, piece.bytes, 0, piece.memory, 0));
        next += piece.bytes;
    }
    const CUmemAccessDesc access{on_the_gpu().location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    ALLOCATE(cuMemSetAccess(range + margin, bytes, &access, 1));
    return (u8*)(range + margin);
}

inline void* allocate_bytes(u64 bytes, u64 element_size, Memory memory, Guard guard,
                            Layout& layout) {
    layout = lay_out(bytes, guard, kPlainGranule);
    void* start = nullptr;
    if (memory == Memory::mapped) {
        layout = lay_out(bytes, guard, granule());
        start = map_pieces({create_piece(layout.mapped)}, reach_of(element_size));
    } else if (memory == Memory::device) {
        ALLOCATE(cudaMalloc(&start, layout.mapped));
    } else if (memory == Memory::managed) {
        ALLOCATE(cudaMallocManaged(&start, layout.mapped, cudaMemAttachGlobal));
    } else if (memory == Memory::pinned) {
        ALLOCATE(cudaHostAlloc(&start, layout.mapped, cudaHostAllocMapped));
    } else {
        ALLOCATE(posix_memalign(&start, 4096, layout.mapped));
    }
    return (u8*)start + layout.zone_before;
}

template <class Bits, class Data>
__global__ void fill_range(Bits* buffer, i64 first, i64 end, Data data) {
    for (i64 i = first + blockIdx.x * 256L + threadIdx.x; i < end; i += gridDim.x * 256L) {
        buffer[i] = static_cast<Bits>(bits_before(data, i, sizeof(Bits)));
    }
}

template <class Bits, class Data>
__global__ void compare_range(const Bits* buffer, i64 first, i64 end, Data data,
                              Mismatches* found) {
    Mismatches own{};
    for (i64 i = first + blockIdx.x * 256L + threadIdx.x; i < end; i += gridDim.x * 256L) {
        u64 expected;
        const u64 actual = buffer[i];
        if (!holds(data, i, sizeof(Bits), actual, expected) && own.count++ == 0) {
            own = {1, static_cast<u64>(i - first), expected, actual};
        }
    }
    if (own.count != 0) {
        atomicAdd(&found->count, own.count);
        atomicMin(&found->first, own.first);
        found->expected = own.expected;
        found->actual = own.actual;
    }
}

inline dim3 blocks_for(i64 elements) {
    return static_cast<unsigned>(std::min<i64>(elements / 4096 + 1, 8192));
}

template <class T, class Data> void fill(T* buffer, i64 first, i64 end, const Data& data) {
    SETUP(launch(fill_range<BitsOf<T>, Data>, blocks_for(end - first), 256, 0, buffer, first, end,
                 data));
}

template <class T, class Data>
Mismatches compare(const T* buffer, i64 first, i64 end, const Data& data) {
    static Mismatches* on_device = nullptr;
    Mismatches found{0, ~0ULL, 0, 0};
    if (on_device == nullptr) {
        SETUP(cudaMalloc((void**)&on_device, sizeof found));
    }
    SETUP(cudaMemcpy(on_device, &found, sizeof found, cudaMemcpyDefault));
    SETUP(launch(compare_range<BitsOf<T>, Data>, blocks_for(end - first), 256, 0, buffer, first,
                 end, data, on_device));
    SETUP(cudaMemcpy(&found, on_device, sizeof found, cudaMemcpyDefault));
    return found;
}

template <class T, class Data>
int check(const char* name, const T* buffer, i64 first, i64 end, const Data& data) {
    Mismatches found = compare(buffer, first, end, data);
    if (found.count != 0) {
        // Many threads wrote their bits, so the first wrong element is compared again, alone.
        const i64 index = first + static_cast<i64>(found.first);
        const Mismatches alone = compare(buffer, index, index + 1, data);
        found.expected = alone.expected;
        found.actual = alone.actual;
    }
    return report<T>(name, first, end, found);
}

#include "guard_zones.h"

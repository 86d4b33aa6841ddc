// Allocates, fills and checks buffers.
#pragma once

#include "guards.cuh"
#include "pattern.cuh"
#include "status.h"

// Mapped memory is device memory with an unmapped range on each side.
enum class Memory { mapped, device, managed, pinned, pageable };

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

template <class Data>
CULIMIT_HOST_AND_DEVICE u64 bits_before(const Data& data, i64 index, u64 size) {
    return pattern_element(data, index, size);
}

template <class Data>
CULIMIT_HOST_AND_DEVICE bool holds(const Data& data, i64 index, u64 size, u64 actual,
                                   u64& expected) {
    expected = pattern_element(data, index, size);
    return actual == expected;
}

template <class T>
using BitsOf = std::conditional_t<
    sizeof(T) == 1, u8,
    std::conditional_t<sizeof(T) == 2, u16, std::conditional_t<sizeof(T) == 4, u32, u64>>>;

struct Mismatches {
    unsigned long long count;
    // Of the first: its distance from the start of the range, and its bits.
    unsigned long long first;
    u64 expected;
    u64 actual;
};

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

template <class T, class Data> void fill_on_host(T* buffer, i64 first, i64 end, const Data& data) {
    SETUP(cudaDeviceSynchronize());
    for (i64 i = first; i < end; ++i) {
        ((volatile BitsOf<T>*)buffer)[i] = static_cast<BitsOf<T>>(bits_before(data, i, sizeof(T)));
    }
}

template <class T> double value_of_bits(u64 bits) {
    T value;
    memcpy((void*)&value, &bits, sizeof value);
    return static_cast<std::conditional_t<sizeof(T) == 2, float, double>>(value);
}

template <class T> int report(const char* name, i64 first, i64 end, const Mismatches& found) {
    if (found.count != 0) {
        printf("%s: %llu of %ld are wrong, the first at %ld: expected %.17g (0x%lx), actual %.17g "
               "(0x%lx)\n",
               name, found.count, end - first, first + static_cast<i64>(found.first),
               value_of_bits<T>(found.expected), found.expected, value_of_bits<T>(found.actual),
               found.actual);
    }
    return found.count != 0;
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

template <class T, class Data>
int check_on_host(const char* name, const T* buffer, i64 first, i64 end, const Data& data) {
    TEST(cudaDeviceSynchronize());
    Mismatches found{};
    for (i64 i = first; i < end; ++i) {
        u64 expected;
        const u64 actual = ((const BitsOf<T>*)buffer)[i];
        if (!holds(data, i, sizeof(T), actual, expected) && found.count++ == 0) {
            found = {1, static_cast<u64>(i - first), expected, actual};
        }
    }
    return report<T>(name, first, end, found);
}

inline std::vector<std::function<int()>> guard_zone_checks;

template <class T>
T* guarded(const char* name, T* buffer, u64 bytes, const Layout& layout, bool on_host,
           const Pattern& canary) {
    const auto add_zone = [&](i64 first, i64 end) {
        on_host ? fill_on_host(buffer, first, end, canary) : fill(buffer, first, end, canary);
        guard_zone_checks.push_back([=, zone = "the guard zone beside " + std::string(name)] {
            return on_host ? check_on_host(zone.c_str(), buffer, first, end, canary)
                           : check(zone.c_str(), buffer, first, end, canary);
        });
    };
    add_zone(-static_cast<i64>(layout.zone_before / sizeof(T)), 0);
    add_zone(bytes / sizeof(T), (bytes + layout.zone_after) / sizeof(T));
    return buffer;
}

// A buffer whose guard zones hold the canary.
template <class T>
T* allocate(const char* name, u64 bytes, Memory memory, Guard guard, const Pattern& canary) {
    Layout layout;
    T* const buffer = (T*)allocate_bytes(bytes, sizeof(T), memory, guard, layout);
    return guarded(name, buffer, bytes, layout, memory == Memory::pageable, canary);
}

inline int check_guard_zones() {
    int wrong = 0;
    for (const auto& check_zone : guard_zone_checks) {
        wrong |= check_zone();
    }
    return wrong;
}

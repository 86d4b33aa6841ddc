// What is the same wherever the buffers lie.
#pragma once

#include "guards.cuh"
#include "pattern.cuh"

// Mapped memory is device memory with an unmapped range on each side.
enum class Memory { mapped, device, managed, pinned, pageable };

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
    if (found.count != 0 && found.expected == found.actual) {
        printf("%s: %llu of %ld are unwritten or NaN, the first at %ld\n", name, found.count,
               end - first, first + static_cast<i64>(found.first));
    } else if (found.count != 0) {
        printf("%s: %llu of %ld are wrong, the first at %ld: expected %.17g (0x%lx), actual %.17g "
               "(0x%lx)\n",
               name, found.count, end - first, first + static_cast<i64>(found.first),
               value_of_bits<T>(found.expected), found.expected, value_of_bits<T>(found.actual),
               found.actual);
    }
    return found.count != 0;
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

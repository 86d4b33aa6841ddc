#pragma once

// clang-format off
// Finds writes outside an array's elements, once those have been set back to 0xff.
template <class T> void expect_untouched(const char* name, const T* array, int64_t first, int64_t end) {
    const auto* bytes = (const unsigned char*)(array + first);
    FOR_EACH(sizeof(T), end - first, 1, if (bytes[j * sizeof(T) + i] != 0xff && atomicAdd(&wrong_elements, 1) < 3)
        printf("  %s[%ld] was written, and is no element of it\n", name, first + j));
}
// clang-format on

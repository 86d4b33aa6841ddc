// A struct by its bytes, with the addresses of buffers at some offsets.
#pragma once

template <size_t kBytes> struct alignas(16) Packed { unsigned char bytes[kBytes]; };

template <size_t kBytes>
Packed<kBytes> packed(Packed<kBytes> value, std::vector<std::pair<size_t, void*>> addresses) {
    for (const auto& [offset, address] : addresses) {
        memcpy(value.bytes + offset, &address, sizeof address);
    }
    return value;
}

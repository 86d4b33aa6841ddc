// Neighbouring elements that one access moves.
#pragma once

#include "types.cuh"

namespace culimit {

template <class T> struct alignas(16) Pack {
    static constexpr u64 kLanes = 16 / sizeof(T);
    T lanes[kLanes];
};

template <class T> CULIMIT_FUNCTION Pack<T> pack_at(const T* first) {
    return *reinterpret_cast<const Pack<T>*>(first);
}

} // namespace culimit

// Each argument has the bits of its parameter, whatever its type.
#pragma once

#include "call_function.h"

template <class Result, class... Parameters, class... Arguments>
int call(Result (*function)(Parameters...), bool returns_status, Arguments... arguments) {
    void* addresses[] = {&arguments..., nullptr};
    return call_with(function, addresses, returns_status, std::index_sequence_for<Parameters...>{});
}

template <class T> T* by_reference(T value) {
    return new T(value);
}

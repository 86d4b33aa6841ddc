// It comes before a user's file that culimit builds into a shared object. A function of that file
// can then be called whatever its linkage, and its parameters can be read from the symbols.
#pragma once

#include "thunk_ending.h"

#include <type_traits>
#include <utility>

namespace culimit_thunk {

#include "call_function.h"

template <class Result, class... Parameters>
void call(Result (*function)(Parameters...), void** arguments, bool returns_status,
          Ending& ending) {
    ending.is_cuda_error = kIsCudaError<Result>;
    note_ending(ending, [&] {
        return call_with(function, arguments, returns_status,
                         std::index_sequence_for<Parameters...>{});
    });
}

// 0 for what is no struct, or is only declared.
template <class T, class = void> constexpr size_t kStructBytes = 0;
template <class T>
constexpr size_t
    kStructBytes<T, std::enable_if_t<std::is_class_v<T> && sizeof(T) != 0>> = sizeof(T);

// Only its symbol matters.
template <size_t kAt, size_t kBytes, size_t kBytesBehind, class Parameter> void parameter() {}

using Mark = void (*)();

template <class... Parameters, size_t... kAt>
const Mark* marks_of(std::index_sequence<kAt...> /*positions*/) {
    static const Mark marks[] = {
        parameter<kAt,
                  sizeof(std::conditional_t<std::is_reference_v<Parameters>, void*, Parameters>),
                  kStructBytes<std::remove_pointer_t<std::remove_reference_t<Parameters>>>,
                  Parameters>...,
        nullptr};
    return marks;
}

template <class Result, class... Parameters>
const Mark* marks_of(Result (* /*function*/)(Parameters...)) {
    return marks_of<Parameters...>(std::index_sequence_for<Parameters...>{});
}

} // namespace culimit_thunk

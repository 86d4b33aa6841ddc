// Calls a function of any signature, given the address of each of its arguments.
#pragma once

template <class Parameter> Parameter argument_at(void* address) {
    if constexpr (std::is_reference_v<Parameter>) {
        return static_cast<Parameter>(**static_cast<std::remove_reference_t<Parameter>**>(address));
    } else {
        return *static_cast<Parameter*>(address);
    }
}

template <class Result> constexpr bool kIsCudaError = false;
#ifdef CUDART_VERSION
template <> inline constexpr bool kIsCudaError<cudaError_t> = true;
#endif

// Gives the function's status, or 0 where it returns none.
template <class Result, class... Parameters, size_t... kAt>
int call_with(Result (*function)(Parameters...), void** arguments, bool returns_status,
              std::index_sequence<kAt...> /*positions*/) {
    if constexpr (std::is_integral_v<Result> || std::is_enum_v<Result>) {
        const Result result = function(argument_at<Parameters>(arguments[kAt])...);
        return returns_status || kIsCudaError<Result> ? static_cast<int>(result) : 0;
    } else {
        function(argument_at<Parameters>(arguments[kAt])...);
        return 0;
    }
}

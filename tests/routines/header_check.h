// Compiled with a toolkit's real headers, to hold the described calls against their declarations.
#pragma once

#include <cstddef>
#include <type_traits>

// Converts only to a parameter of that width which a `Given` can be passed for.
template <std::size_t Bytes, class Given> struct Passed {
    template <class Parameter, class = std::enable_if_t<sizeof(Parameter) == Bytes &&
                                                        std::is_convertible_v<Given, Parameter> &&
                                                        !std::is_floating_point_v<Parameter>>>
    operator Parameter() const;
};

template <std::size_t Bytes, class Given> Passed<Bytes, Given> passed(Given value);

// The worker takes every result for a status of 4 bytes.
template <class Status> void returns_status(Status /*status*/) {
    static_assert(sizeof(Status) == 4 && !std::is_floating_point_v<Status>);
}

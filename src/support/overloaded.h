#pragma once

#include <type_traits>

namespace culimit {

// Several lambdas as one visitor of a variant.
template <class... Lambdas> struct Overloaded : Lambdas... { using Lambdas::operator()...; };
template <class... Lambdas> Overloaded(Lambdas...) -> Overloaded<Lambdas...>;

// For a visitor that names the kinds which it passes over, so that a new kind does not compile.
template <class Kind, class... Listed>
concept OneOf = (std::is_same_v<Kind, Listed> || ...);

} // namespace culimit

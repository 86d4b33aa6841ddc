#pragma once

namespace culimit {

// Several lambdas as one visitor of a variant.
template <class... Lambdas> struct Overloaded : Lambdas... { using Lambdas::operator()...; };
template <class... Lambdas> Overloaded(Lambdas...) -> Overloaded<Lambdas...>;

} // namespace culimit

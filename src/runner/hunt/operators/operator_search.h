// The hunt of one file's operators. They take turns, each with its next sweep.
#pragma once

#include "model/operators/declaration.h"
#include "runner/hunt/solo_search.h"

namespace culimit {

std::unique_ptr<SoloSearch> operator_search(OperatorFile file);

} // namespace culimit

// The ways in which the index_width kernels compute an index.
#pragma once

#include "types.cuh"

namespace culimit {

enum class IndexKind : u32 { int32, uint32, int64, uint64, mad24, mul24, umul24, in_float };

} // namespace culimit

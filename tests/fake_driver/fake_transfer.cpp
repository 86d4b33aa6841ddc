// Copies and memsets. Those of FAKE_BAD_WIDTH bytes a row write FAKE_WIDTH_ERROR bytes more.
#include "fake.h"

#include "worker/host/host_transfer.h"

#include <utility>

namespace {

CUresult transfer(culimit::Transfer what) {
    if (std::cmp_equal(what.width, fake::setting("FAKE_BAD_WIDTH", -1))) {
        what.width += static_cast<std::size_t>(fake::setting("FAKE_WIDTH_ERROR"));
    }
    culimit::transfer_on_host(what);
    return fake::sticky_error;
}

} // namespace

FAKE_CALL(cuMemcpy, CUdeviceptr to, CUdeviceptr from, std::size_t bytes) {
    return transfer({fake::pointer(to), fake::pointer(from), bytes});
}

FAKE_CALL(cuMemcpy2DUnaligned_v2, const CUDA_MEMCPY2D* rows) {
    return transfer({fake::pointer(rows->dstDevice), fake::pointer(rows->srcDevice),
                     rows->WidthInBytes, rows->Height, rows->dstPitch, rows->srcPitch});
}

#define FAKE_MEMSETS(bits)                                                                       \
    FAKE_CALL(cuMemsetD##bits##_v2, CUdeviceptr to, culimit::u##bits value, std::size_t count) { \
        return transfer(                                                                         \
            {fake::pointer(to), nullptr, count * sizeof value, 1, 0, 0, sizeof value, value});   \
    }                                                                                            \
    FAKE_CALL(cuMemsetD2D##bits##_v2, CUdeviceptr to, std::size_t pitch, culimit::u##bits value, \
              std::size_t count, std::size_t rows) {                                             \
        return transfer({fake::pointer(to), nullptr, count * sizeof value, rows, pitch, 0,       \
                         sizeof value, value});                                                  \
    }

FAKE_MEMSETS(8)
FAKE_MEMSETS(16)
FAKE_MEMSETS(32)

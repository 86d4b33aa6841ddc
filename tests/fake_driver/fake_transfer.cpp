// Copies and memsets. Those of FAKE_BAD_WIDTH bytes a row write FAKE_WIDTH_ERROR bytes more.
#include "fake.h"

#include "worker/host/host_transfer.h"

#include <utility>

namespace {

// Of a copy between this GPU and the host or another: it takes its time, and may spoil a byte.
void cross_link(const culimit::Transfer& what) {
    const int from = fake::holder_of(what.from);
    const int to = fake::holder_of(what.to);
    if (what.from == nullptr || from == to) {
        return;
    }
    const fake::Gpu own{fake::own_device};
    const int other = from == own.index ? to : from;
    const fake::Gpu peer{other == fake::kHost ? own.index : other};
    const bool is_direct = other != fake::kHost && fake::are_joined(from, to);
    const char* const key = is_direct ? "peer_gb_per_s" : "host_gb_per_s";
    if (const double rate = std::min(own.number(key), peer.number(key)).value_or(0); rate > 0) {
        fake::link_seconds += static_cast<double>(what.width) / rate / 1e9;
    }
    // The host's reads of single words are spared.
    if (is_direct && what.width > 8 &&
        (own.is("spoils_peer_copies") || peer.is("spoils_peer_copies"))) {
        what.to[from == own.index ? 0 : 8] ^= 1;
    }
}

CUresult transfer(culimit::Transfer what) {
    const std::lock_guard held(fake::driver_lock);
    if (std::cmp_equal(what.width, fake::setting("FAKE_BAD_WIDTH", -1))) {
        what.width += static_cast<std::size_t>(fake::setting("FAKE_WIDTH_ERROR"));
    }
    culimit::transfer_on_host(what);
    cross_link(what);
    return fake::sticky_error;
}

} // namespace

FAKE_CALL(cuMemcpy, CUdeviceptr to, CUdeviceptr from, std::size_t bytes) {
    return transfer({fake::pointer(to), fake::pointer(from), bytes});
}

FAKE_CALL(cuMemcpyAsync, CUdeviceptr to, CUdeviceptr from, std::size_t bytes, CUstream /*stream*/) {
    return fake_cuMemcpy(to, from, bytes);
}

FAKE_CALL(cuMemsetD8Async, CUdeviceptr to, culimit::u8 value, std::size_t count,
          CUstream /*stream*/) {
    return transfer({fake::pointer(to), nullptr, count, 1, 0, 0, 1, value});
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

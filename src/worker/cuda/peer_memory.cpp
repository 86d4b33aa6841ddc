#include "worker/cuda/peer_memory.h"

namespace culimit {

FarMemory allocate_on_peer(int ordinal, u64 bytes, CUcontext own, CUdevice own_device) {
    FarMemory far{place_of_gpu(ordinal)};
    try {
        CUdevice device = 0;
        CUcontext context = nullptr;
        CUdeviceptr address = 0;
        int reachable = 0;
        driver().device_get(&device, ordinal);
        if (device != own_device) {
            driver().can_access_peer(&reachable, own_device, device);
            far.direct = reachable != 0;
        }
        driver().context_create(&context, 0, device);
        // Its memory and its access to the other go with it.
        far.owner = {context, [own](CUcontext made) {
                         driver().context_destroy.unchecked(made);
                         driver().context_set.unchecked(own);
                     }};
        driver().allocate(&address, bytes);
        far.data = as_pointer(address);
        if (reachable != 0) {
            driver().enable_peer_access(own, 0);
        }
        driver().context_set(own);
        if (reachable != 0) {
            driver().enable_peer_access(context, 0);
        }
    } catch (const DeviceError& error) {
        if (error.kind == DeviceError::Kind::fault) {
            throw;
        }
        throw Unsupported(formatted("a second context with {} cannot be created on {}: {}",
                                    human_bytes(bytes), far.place, error.what()));
    }
    return far;
}

} // namespace culimit

#include "worker/cuda/peer_memory.h"

#include "model/result/observation.h"

namespace culimit {

FarMemory allocate_on_peer(int ordinal, u64 bytes, CUcontext own, CUdevice own_device) {
    FarMemory far{place_of_gpu(static_cast<u64>(ordinal))};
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
        far.owner.reset();
        far.data = nullptr;
        far.error = error.what();
        // This throws where the failure was, or has become, this GPU's own.
        driver().context_set(own);
        driver().synchronize();
    }
    return far;
}

} // namespace culimit

#include "worker/cuda/transfer.h"

#include "worker/cuda/driver.h"

namespace culimit {
namespace {

template <class Value>
void queue_memset(const Transfer& transfer, const auto& flat, const auto& of_rows) {
    const CUdeviceptr to = device_address(transfer.to);
    const auto value = static_cast<Value>(transfer.value);
    const u64 count = transfer.width / sizeof(Value);
    transfer.rows == 1 ? flat(to, value, count)
                       : of_rows(to, transfer.to_pitch, value, count, transfer.rows);
}

} // namespace

void queue_transfer(const Transfer& transfer) {
    if (transfer.value_bytes == 1) {
        queue_memset<u8>(transfer, driver().set_bytes, driver().set_rows_8);
    } else if (transfer.value_bytes == 2) {
        queue_memset<u16>(transfer, driver().set_16, driver().set_rows_16);
    } else if (transfer.value_bytes == 4) {
        queue_memset<u32>(transfer, driver().set_32, driver().set_rows_32);
    } else if (transfer.rows == 1) {
        driver().copy(device_address(transfer.to), device_address(transfer.from), transfer.width);
    } else {
        // cuMemcpy2D itself may refuse a pitch that cuMemAllocPitch did not choose.
        const CUDA_MEMCPY2D rows{.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                                 .srcDevice = device_address(transfer.from),
                                 .srcPitch = transfer.from_pitch,
                                 .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                                 .dstDevice = device_address(transfer.to),
                                 .dstPitch = transfer.to_pitch,
                                 .WidthInBytes = transfer.width,
                                 .Height = transfer.rows};
        driver().copy_rows(&rows);
    }
}

} // namespace culimit

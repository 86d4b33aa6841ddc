// What to do about a sign of ill health.
#pragma once

#include <string_view>

namespace culimit {

enum class Remedy {
    none,
    run_stress,
    retest,
    isolate_library,
    isolate_driver,
    leave_display,
    reset,
    restart,
    replace,
    check_cooling,
    check_power,
    check_slot,
    check_nvlink,
    check_fabric,
    check_imex,
    check_iommu,
    check_peers,
    check_sharing,
    check_nvml,
    test_whole_card,
    test_each_gpu,
    match_baseline,
    read_kernel_log,
    check_node,
    align_software,
    align_settings,
    check_order,
    check_infiniband,
    check_network,
    isolate_nccl,
};

std::string_view advice_for(Remedy remedy);

} // namespace culimit

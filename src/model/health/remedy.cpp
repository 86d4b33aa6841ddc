#include "model/health/remedy.h"

namespace culimit {

// NOLINTNEXTLINE(readability-function-size): it is a table.
std::string_view advice_for(Remedy remedy) {
    switch (remedy) {
    case Remedy::none:
        break;
    case Remedy::run_stress:
        return "Run 'culimit run stress' on this GPU, and let it finish.";
    case Remedy::retest:
        return "Run 'culimit run stress' again, and see whether the problem comes back or gets "
               "worse.";
    case Remedy::isolate_library:
        return "Run the case again with \"engine\": \"own\", and on another GPU, to tell the card "
               "from the library.";
    case Remedy::isolate_driver:
        return "Read run.log, and run the case on another GPU with the same driver, to tell the "
               "card from the driver.";
    case Remedy::leave_display:
        return "Test the GPU again while it drives no display, so that it has no watchdog.";
    case Remedy::reset:
        return "Take the GPU out of service, reset it or restart the node, and test it again.";
    case Remedy::restart:
        return "Take the node out of service, restart it, and test it again. If this comes back, "
               "check the card's seating and power, and send the report to the vendor.";
    case Remedy::replace:
        return "Take the GPU out of service. If another GPU passes the same run, send what "
               "'culimit bundle' writes "
               "and the output of nvidia-bug-report.sh to the vendor.";
    case Remedy::check_cooling:
        return "Check the fans, the airflow and the heat sink.";
    case Remedy::check_power:
        return "Check the power supplies and the card's power cables.";
    case Remedy::check_slot:
        return "Check that the PCIe slot has all of its lanes, and reseat the card and its riser.";
    case Remedy::check_nvlink:
        return "Check the NVLinks with 'nvidia-smi nvlink --status', and reseat the bridge or the "
               "board.";
    case Remedy::check_fabric:
        return "Check that nvidia-fabricmanager is running and has the driver's version, and read "
               "its log and the NVLinks' state with 'nvidia-smi nvlink --status'.";
    case Remedy::check_imex:
        return "Check the service nvidia-imex on each node of the domain. The GPU needs no reset.";
    case Remedy::check_iommu:
        return "Turn off the IOMMU or set it to pass-through, turn off ACS on the PCIe switches, "
               "and test again. Suspect the cards only if the copies are still wrong.";
    case Remedy::check_peers:
        return "Run 'culimit fleet' on the runs of all the node's GPUs, to see which end is at "
               "fault, and read the kernel log (dmesg).";
    case Remedy::check_sharing:
        return "Check that nothing else used the GPU and that its clocks are not locked, and test "
               "it again.";
    case Remedy::check_nvml:
        return "Check that 'nvidia-smi -q' shows the card's errors here, and test it again. A "
               "container needs the driver capability 'utility'.";
    case Remedy::test_whole_card:
        return "To accept the card, test it whole, with MIG and vGPU turned off.";
    case Remedy::test_each_gpu:
        return "Test the rest with '--device all'. CUDA shows few MIG instances at a time, so name "
               "each one that 'nvidia-smi -L' lists in CUDA_VISIBLE_DEVICES, in a run of its own.";
    case Remedy::match_baseline:
        return "Give a --baseline of the same suite, model and power limit.";
    case Remedy::read_kernel_log:
        return "Look the error up in the kernel log (dmesg) and in NVIDIA's Xid catalogue.";
    case Remedy::check_node:
        return "Check the node's job output, and that 'nvidia-smi -L' lists every GPU.";
    case Remedy::align_software:
        return "Bring the node to the same driver and firmware as the rest, unless the difference "
               "is meant.";
    case Remedy::align_settings:
        return "Give the GPU the same settings as the rest, or the spec's, with nvidia-smi, unless "
               "the difference "
               "is meant.";
    case Remedy::check_order:
        return "Hold the card against what was ordered, and send the report to the vendor.";
    case Remedy::check_infiniband:
        return "Look at the port with ibstat, and check its cable, its switch port and the subnet "
               "manager.";
    case Remedy::check_network:
        return "Check the node's NVLinks or network adapters and their cables, and that GPUDirect "
               "RDMA works. NCCL_DEBUG=INFO writes NCCL's choices to run.log.";
    case Remedy::isolate_nccl:
        return "Read run.log of the GPU that is named, and run the collective on another node with "
               "the same NCCL, to tell the node from the library.";
    }
    return {};
}

} // namespace culimit

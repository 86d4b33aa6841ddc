#include "model/health/health.h"

namespace culimit {
namespace {

constexpr std::array kAdvice{
    "",
    "Run 'culimit run stress' on this GPU, and let it finish.",
    "Run 'culimit run stress' again, and see whether the problem comes back or gets worse.",
    "Run the case again with \"engine\": \"own\", and on another GPU, to tell the card from the "
    "library.",
    "Take the GPU out of service, reset it or restart the node, and test it again.",
    "Take the node out of service, restart it, and test it again. If this comes back, check the "
    "card's seating and power, and send the report to the vendor.",
    "Take the GPU out of service. If another GPU passes the same run, send the report and the "
    "output of nvidia-bug-report.sh to the vendor.",
    "Check the fans, the airflow and the heat sink.",
    "Check the power supplies and the card's power cables.",
    "Check that the slot has all of its lanes, and reseat the card and its riser.",
    "Check the links with 'nvidia-smi nvlink --status', and reseat the bridge or the board.",
    "Check that nothing else used the GPU and that its clocks are not locked, and test it again.",
    "Look the error up in the kernel log (dmesg) and in NVIDIA's Xid catalogue.",
    "Check the node's job output, and that 'nvidia-smi -L' lists every GPU.",
    "Bring the node to the same driver and firmware as the rest, unless the difference is meant."};
static_assert(kAdvice.size() == static_cast<std::size_t>(Remedy::align_software) + 1);

} // namespace

std::string_view advice_for(Remedy remedy) {
    return kAdvice.at(static_cast<std::size_t>(remedy));
}

void sort_worst_first(Signs& signs) {
    std::stable_sort(signs.begin(), signs.end(), [](const Sign& left, const Sign& right) {
        return left.health > right.health;
    });
}

Assessment assess(Signs signs) {
    sort_worst_first(signs);
    Assessment made{signs.empty() ? Health::good : signs.front().health};
    for (const Sign& sign : signs) {
        add_missing(sign.health == Health::good ? made.notes : made.reasons, {sign.text});
        if (sign.health == made.health && sign.remedy != Remedy::none) {
            add_missing(made.next, {std::string(advice_for(sign.remedy))});
        }
    }
    return made;
}

Signs signs_of(const Report& report, const Baseline* baseline) {
    const std::optional<DeviceFacts>& device = report.head.environment.device;
    if (!device) {
        return {
            {Health::untested, "no GPU was opened: " + report.ending.stopped, Remedy::check_node}};
    }
    if (device->kind == DeviceKind::host) {
        return {{Health::untested, "no GPU was tested: the kernels ran on the CPU"}};
    }
    Signs signs;
    add_result_signs(signs, report);
    if (report.telemetry) {
        add_card_signs(signs, *report.telemetry);
        add_xid_signs(signs, report);
    }
    const std::optional<Baseline>& own = report.head.baseline;
    add_rate_signs(signs, report, baseline == nullptr && own ? &*own : baseline);
    return signs;
}

} // namespace culimit

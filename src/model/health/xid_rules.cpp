// What Xids say of the card, by NVIDIA's catalogue of them.
#include "model/health/rule_tables.h"

#include <map>

namespace culimit {
namespace {

enum class XidKind {
    // No program can cause it.
    hardware,
    // The catalogue asks for a reset, and a faulty program can cause it too.
    stall,
    application,
    unlisted,
};

struct XidEntry {
    u64 first;
    u64 last;
    XidKind kind;
    std::string_view meaning = "an application's error or a notice";
    Health health = Health::good;
    Remedy remedy = Remedy::none;
};

constexpr XidEntry hardware(u64 first, u64 last, std::string_view meaning, Remedy remedy,
                            Health health = Health::bad) {
    return {first, last, XidKind::hardware, meaning, health, remedy};
}

constexpr XidEntry stall(u64 xid, std::string_view meaning, Health health = Health::bad) {
    return {xid, xid, XidKind::stall, meaning, health, Remedy::reset};
}

constexpr std::array kXidCatalogue{
    hardware(48, 48, "a double-bit ECC error", Remedy::reset),
    hardware(54, 54, "auxiliary power is not connected", Remedy::check_power),
    hardware(63, 63, "faulty memory was remapped or retired", Remedy::reset, Health::watch),
    hardware(64, 64, "faulty memory could not be remapped or retired", Remedy::replace),
    hardware(74, 74, "an NVLink error", Remedy::check_nvlink),
    hardware(79, 79, "the GPU has fallen off the bus", Remedy::restart),
    hardware(92, 92, "a high rate of single-bit ECC errors", Remedy::retest, Health::watch),
    hardware(94, 94, "a contained memory error", Remedy::reset),
    hardware(95, 95, "an uncontained memory error", Remedy::reset),
    hardware(136, 136, "a link could not be trained", Remedy::reset),
    hardware(140, 140, "an unrecovered ECC error", Remedy::reset),
    hardware(143, 143, "the GPU could not be initialized", Remedy::reset),
    hardware(144, 150, "an NVLink error, which may not be fatal", Remedy::read_kernel_log,
             Health::watch),
    hardware(155, 155, "an NVLink error", Remedy::reset),
    hardware(156, 156, "a part of the GPU was retired", Remedy::reset),
    hardware(157, 157, "a faulty part of the GPU could not be retired", Remedy::replace),
    hardware(160, 161, "a memory channel had to be retired", Remedy::read_kernel_log,
             Health::watch),
    hardware(167, 167, "a fatal time-out on PCIe", Remedy::restart),
    hardware(171, 172, "an uncorrected memory error", Remedy::reset),
    stall(46, "the GPU stopped processing"),
    stall(62, "a micro-controller halted"),
    stall(109, "a context switch timed out", Health::watch),
    stall(110, "a security fault"),
    stall(119, "the GSP firmware timed out"),
    stall(120, "an error of the GSP firmware"),
    stall(158, "a fatal time-out"),
    stall(169, "a micro-controller halted"),
};

// The catalogue says to restart the application, or to ignore them. 154 only announces the recovery
// action, which is read by itself.
constexpr auto kApplicationXids = std::to_array<std::pair<u64, u64>>(
    {{8, 8},     {11, 11},   {13, 14},   {25, 25},   {31, 32},   {37, 41},  {43, 45},  {60, 60},
     {66, 72},   {75, 77},   {80, 80},   {82, 86},   {88, 89},   {93, 93},  {96, 108}, {121, 121},
     {126, 135}, {137, 137}, {139, 139}, {141, 141}, {152, 154}, {162, 162}});

constexpr XidEntry kUnlistedXid{
    0, 0, XidKind::unlisted, "which culimit does not know", Health::watch, Remedy::read_kernel_log};

XidEntry entry_of(u64 xid) {
    for (const XidEntry& entry : kXidCatalogue) {
        if (xid >= entry.first && xid <= entry.last) {
            return entry;
        }
    }
    for (const auto& [first, last] : kApplicationXids) {
        if (xid >= first && xid <= last) {
            return {first, last, XidKind::application};
        }
    }
    return kUnlistedXid;
}

// A library or a user's kernel faulted or hung just then, or the watchdog ended a kernel.
bool follows_others_fault(const Xid& xid, const Report& report) {
    const auto during = std::ranges::find(report.cases, xid.during, &Result::id);
    return during != report.cases.end() &&
           (during->seen.error == kWatchdogError ||
            (!tests_the_card(*during) &&
             (during->seen.outcome == Outcome::fault || during->seen.outcome == Outcome::timeout)));
}

// Such as "144 to 150, 155".
std::string xids_listed(XidKind kind, Health health) {
    std::vector<std::string> parts;
    for (const XidEntry& entry : kXidCatalogue) {
        if (entry.kind == kind && entry.health == health) {
            parts.push_back(entry.first == entry.last
                                ? std::to_string(entry.first)
                                : formatted("{} to {}", entry.first, entry.last));
        }
    }
    return joined(parts, ", ");
}

// The GPU may have been reset since. If it still needs that, its other records say so.
Sign sign_of_earlier(const LoggedXid& logged, std::string_view whose) {
    const XidEntry entry = entry_of(logged.xid);
    const bool counts = entry.kind == XidKind::hardware || entry.health == Health::bad;
    return {
        counts ? Health::watch : Health::good,
        formatted("{}Xid {} ({}) is {}", whose, logged.xid, entry.meaning, logged.occurrences()),
        counts ? Remedy::read_kernel_log : Remedy::none};
}

} // namespace

void add_signs_of_gone_gpus(Signs& signs, const std::vector<LoggedXid>& logged,
                            const std::vector<DeviceFacts>& gpus) {
    for (const LoggedXid& xid : logged) {
        if (std::ranges::none_of(
                gpus, [&](const DeviceFacts& gpu) { return xid.is_of(gpu.pci_bus_id); })) {
            signs.push_back(
                sign_of_earlier(xid, formatted("for {}, which CUDA does not show, ", xid.bus)));
        }
    }
}

void add_xid_signs(Signs& signs, const Card& card) {
    std::map<u64, std::vector<const Xid*>> counting;
    for (const Xid& xid : card.telemetry.xids) {
        if (entry_of(xid.xid).kind == XidKind::hardware ||
            !(xid.deliberate || follows_others_fault(xid, card.report))) {
            counting[xid.xid].push_back(&xid);
        }
    }
    for (const auto& [number, xids] : counting) {
        const XidEntry entry = entry_of(number);
        const Xid& first = *xids.front();
        signs.push_back(
            {entry.health,
             formatted("Xid {} ({}){} at {}{}", number, entry.meaning,
                       xids.size() > 1 ? formatted(" {} times, first", xids.size()) : "",
                       human_seconds(first.t_s),
                       first.during.empty() ? "" : ", during " + first.during),
             entry.remedy});
    }
    for (const LoggedXid& logged : card.telemetry.earlier_xids) {
        signs.push_back(sign_of_earlier(logged, ""));
    }
}

RuleSection xid_rules() {
    const auto listed = [](XidKind kind, Health health, std::string_view what) {
        return Rule{formatted("{}: Xid {}.", what, xids_listed(kind, health)), health};
    };
    return {
        "Xids",
        "Xid errors are judged by [NVIDIA's "
        "catalogue](https://docs.nvidia.com/deploy/xid-errors/analyzing-xid-catalog.html). "
        "No program can cause an error of the hardware, "
        "so those always count. The others are ignored if they follow a deliberate GPU fault, one "
        "in a library or your own kernel, or a display's watchdog.",
        {listed(XidKind::hardware, Health::bad, "An error of the hardware"),
         listed(XidKind::stall, Health::bad, "The GPU needs a reset"),
         listed(XidKind::hardware, Health::watch,
                "An error of the hardware that is not always fatal"),
         listed(XidKind::stall, Health::watch, "The cause may be the card or a program"),
         {"culimit does not know the Xid.", kUnlistedXid.health},
         {"The catalogue blames a program, which may be another user's, or says to ignore it, as "
          "for Xid 13, 31, 43, 45 and 121.",
          XidEntry{}.health},
         {"The kernel log has an earlier error of the hardware, or one that "
          "needs a reset.",
          Health::watch},
         {"It has any other Xid from before the run.", Health::good}}};
}

} // namespace culimit

// What Xids say of the card, by NVIDIA's catalogue of them.
#include "model/health/health.h"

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
    hardware(156, 156, "a part of the GPU was retired", Remedy::reset),
    hardware(171, 172, "an uncorrected memory error", Remedy::reset),
    stall(46, "the GPU stopped processing"),
    stall(62, "a micro-controller halted"),
    stall(109, "a context switch timed out", Health::watch),
    stall(110, "a security fault"),
    stall(119, "the GSP firmware timed out"),
    stall(120, "an error of the GSP firmware"),
    stall(158, "a fatal time-out"),
};

// The catalogue says to restart the application, or to ignore them.
constexpr std::array<std::pair<u64, u64>, 17> kApplicationXids{{{8, 8},
                                                                {11, 11},
                                                                {13, 14},
                                                                {25, 25},
                                                                {31, 32},
                                                                {37, 41},
                                                                {43, 45},
                                                                {60, 60},
                                                                {66, 72},
                                                                {75, 77},
                                                                {80, 80},
                                                                {82, 86},
                                                                {88, 89},
                                                                {96, 108},
                                                                {137, 137},
                                                                {141, 141},
                                                                {157, 157}}};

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
    return {xid,
            xid,
            XidKind::unlisted,
            "which culimit does not know",
            Health::watch,
            Remedy::read_kernel_log};
}

// A library or a user's kernel faulted or hung just then.
bool follows_others_fault(const Xid& xid, const Report& report) {
    const auto during = std::find_if(report.cases.begin(), report.cases.end(),
                                     [&](const Result& result) { return result.id == xid.during; });
    return during != report.cases.end() && !tests_the_card(*during) &&
           (during->seen.outcome == Outcome::fault || during->seen.outcome == Outcome::timeout);
}

} // namespace

void add_xid_signs(Signs& signs, const Report& report) {
    std::map<u64, std::vector<const Xid*>> counting;
    const Telemetry& telemetry = report.telemetry.value();
    for (const Xid& xid : telemetry.xids) {
        if (entry_of(xid.xid).kind == XidKind::hardware ||
            !(xid.deliberate || follows_others_fault(xid, report))) {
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
}

} // namespace culimit

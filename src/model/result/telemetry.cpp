#include "model/result/telemetry.h"

#include <cmath>

namespace culimit {
namespace {

void append(std::vector<Point>& points, const Point& point, double interval_s) {
    if (!points.empty() &&
        std::floor(point.t_s / interval_s) <= std::floor(points.back().t_s / interval_s)) {
        merge(points.back(), point);
    } else {
        points.push_back(point);
    }
}

} // namespace

void merge(Point& point, const Point& other) {
    const auto lower = [](std::optional<double> left, std::optional<double> right) {
        return left && right ? std::min(left, right) : std::max(left, right);
    };
    point.temperature_c = std::max(point.temperature_c, other.temperature_c);
    point.memory_temperature_c = std::max(point.memory_temperature_c, other.memory_temperature_c);
    point.fan_percent = std::max(point.fan_percent, other.fan_percent);
    point.power_w = std::max(point.power_w, other.power_w);
    point.sm_mhz = lower(point.sm_mhz, other.sm_mhz);
    point.memory_mhz = lower(point.memory_mhz, other.memory_mhz);
    add_missing(point.throttled, other.throttled);
}

Point Telemetry::extremes() const {
    Point most;
    for (const Point& point : points) {
        merge(most, point);
    }
    return most;
}

void add_host_records(Telemetry& telemetry, const DeviceFacts& gpu,
                      const std::optional<std::vector<LoggedXid>>& logged,
                      std::vector<InfinibandPort> ports) {
    telemetry.infiniband = std::move(ports);
    if (!logged) {
        telemetry.unavailable.emplace_back(kKernelLogReading);
        return;
    }
    std::ranges::copy_if(*logged, std::back_inserter(telemetry.earlier_xids),
                         [&](const LoggedXid& xid) { return xid.is_of(gpu.pci_bus_id); });
}

void Telemetry::add(const Point& point) {
    append(points, point, interval_s);
    if (points.size() > kMostPoints) {
        interval_s *= 2;
        for (const Point& fine : std::exchange(points, {})) {
            append(points, fine, interval_s);
        }
    }
}

void Telemetry::add(Xid xid) {
    xid_count = xid_count.value_or(0) + 1;
    // A flood of one kind must not crowd out another.
    const auto alike = [&](const Xid& one) {
        return std::count_if(xids.begin(), xids.end(), [&](const Xid& other) {
            return other.xid == one.xid && other.deliberate == one.deliberate;
        });
    };
    if (xids.size() >= kMostXids) {
        const auto spare = std::find_if(xids.rbegin(), xids.rend(), [&](const Xid& one) {
            return alike(one) > 1 && (alike(xid) == 0 || (one.deliberate && !xid.deliberate));
        });
        if (spare != xids.rend()) {
            xids.erase(std::next(spare).base());
        }
    }
    if (xids.size() < kMostXids) {
        xids.push_back(std::move(xid));
    }
}

} // namespace culimit

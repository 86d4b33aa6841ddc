// How hot the card got, and what held its clocks down.
#include "model/health/counts.h"
#include "model/health/rule_tables.h"

namespace culimit {
namespace {

// Gives the sign where `counts` takes the number of readings that had the reason.
CardFinder throttled(const char* reason, std::string_view what,
                     bool (*counts)(const Card& card, u64 readings) = nullptr) {
    return [=](const Card& card) {
        const std::vector<Point>& points = card.telemetry.points;
        const auto has = [&](const Point& point) { return contains(point.throttled, reason); };
        const auto readings = static_cast<u64>(std::ranges::count_if(points, has));
        return readings != 0 && (counts == nullptr || counts(card, readings))
                   ? formatted("{} ({}) in {} of {}, first at {}", what, reason,
                               with_commas(readings), counted(points.size(), "reading"),
                               human_seconds(std::ranges::find_if(points, has)->t_s))
                   : "";
    };
}

// NVML may also give a slowdown for the moment in which the clocks change.
bool is_passing_slowdown(const Card& card, u64 readings) {
    return readings == 1 && !contains(card.telemetry.points.back().throttled, "hw_slowdown");
}

constexpr double kHotWithoutFanC = 80;

std::string hot_memory(const Card& card) {
    const double celsius = card.telemetry.extremes().memory_temperature_c.value_or(0);
    const double limit = card.board.max_memory_temperature_c.value_or(0);
    return limit > 0 && celsius >= limit
               ? formatted("its memory reached {} C, and the limit is {} C", celsius, limit)
               : "";
}

std::string idle_fans(const Card& card) {
    const Point most = card.telemetry.extremes();
    return most.fan_percent == 0 && most.temperature_c >= kHotWithoutFanC
               ? formatted("its fans stood still at {} C", most.temperature_c.value_or(0))
               : "";
}

const HealthChecks<Card> kThrottleChecks{
    {{"The node's power brake slows the GPU.", Health::bad, Remedy::check_power},
     throttled("power_brake", "the node's power brake slowed the GPU")},
    {{"The hardware slows the GPU for heat.", Health::bad, Remedy::check_cooling},
     throttled("hw_thermal", "the hardware slowed the GPU for heat")},
    {{"A hardware slowdown lasts.", Health::bad, Remedy::check_cooling},
     throttled(
         "hw_slowdown", "a hardware slowdown cut the clocks",
         [](const Card& card, u64 readings) { return !is_passing_slowdown(card, readings); })},
    {{"A hardware slowdown is in only one reading, which a change of clocks can cause.",
      Health::watch, Remedy::retest},
     throttled("hw_slowdown", "a hardware slowdown cut the clocks", is_passing_slowdown)},
    {{"The driver slows the GPU for heat.", Health::watch, Remedy::check_cooling},
     throttled("sw_thermal", "the driver slowed the GPU for heat",
               [](const Card& card, u64 /*readings*/) { return !card.kind.is_laptop; })},
    {{"The memory reaches the highest temperature that the card allows it.", Health::watch,
      Remedy::check_cooling},
     hot_memory},
    {{formatted("The GPU reaches {} C, and its fans never turn.", kHotWithoutFanC), Health::watch,
      Remedy::check_cooling},
     idle_fans},
    {{"The driver slows a laptop's GPU for heat, as it is meant to.", Health::good},
     throttled("sw_thermal", "the driver held the laptop's GPU at its thermal limit",
               [](const Card& card, u64 /*readings*/) { return card.kind.is_laptop; })},
};

} // namespace

void add_throttle_signs(Signs& signs, const Card& card) {
    add_signs(signs, kThrottleChecks, card);
}

RuleSection throttle_rules() {
    return {"Heat and throttling", "", rules_in(kThrottleChecks)};
}

} // namespace culimit

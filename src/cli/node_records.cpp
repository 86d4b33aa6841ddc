#include "cli/node_records.h"

#include "model/health/rule_tables.h"
#include "runner/monitor.h"
#include "runner/record/infiniband.h"
#include "runner/record/kernel_log.h"
#include "support/clock.h"
#include "support/json.h"

#include <future>

namespace culimit {
namespace {

// The least of any GPU; none where one of them does not tell.
template <class Get> auto least_of(const NodeRecords& records, Get get) {
    auto least = get(Card(records.reports.front()));
    for (const Report& report : records.reports) {
        least = std::min(least, get(Card(report)));
    }
    return least;
}

// The fastest of its ports, which are those for the GPUs where it has several kinds.
std::optional<OrderedPorts> infiniband_of(const std::vector<InfinibandPort>& ports) {
    std::map<double, u64> active;
    for (const InfinibandPort& port : ports) {
        if (port.state == PortState::active) {
            ++active[port.gbit_per_s];
        }
    }
    return active.empty()
               ? std::nullopt
               : std::optional(OrderedPorts{active.rbegin()->second, active.rbegin()->first});
}

} // namespace

NodeRecords::NodeRecords(const RunHead& head, const std::vector<DeviceFacts>& gpus)
    : reports(gpus.size(), Report{head}), logged_xids(read_logged_xids()),
      ports(read_infiniband_ports()) {
    std::vector<std::future<void>> readings;
    for (std::size_t at = 0; at < gpus.size(); ++at) {
        Report& report = reports[at];
        report.head.options.all_devices = true;
        report.head.environment.device = gpus[at];
        report.head.environment.visible_gpus = gpus.size();
        add_host_records(report.telemetry.emplace(), gpus[at], logged_xids, ports);
        readings.push_back(std::async(std::launch::async, [&report, uuid = gpus[at].uuid] {
            const Monitor reads_once(uuid, *report.telemetry, running_seconds(), std::nullopt);
        }));
    }
    for (std::size_t at = 0; at < gpus.size(); ++at) {
        readings[at].get();
        const Card card(reports[at]);
        SurveyedRun& run = surveyed.runs.emplace_back(survey_card(card));
        run.signs = recorded_signs_of(card);
        run.gaps = recorded_gaps_of(card);
    }
    SurveyedRun& of_node =
        surveyed.runs.emplace_back(SurveyedRun{.node = head.environment.host.name});
    add_signs_of_gone_gpus(of_node.signs, logged_xids.value_or(std::vector<LoggedXid>{}), gpus);
    if (gpus.empty()) {
        of_node.signs.push_back({Health::untested, "CUDA shows no GPU", Remedy::check_node});
        add_infiniband_signs(of_node.signs, ports, head.spec.value_or(Spec{}));
    }
    fleet = judge_fleet(surveyed, std::nullopt);
}

const FleetGpu& NodeRecords::gpu(std::size_t number) const {
    return *std::ranges::find_if(node().gpus, [&](const FleetGpu& one) {
        return contains(one.runs, &surveyed.runs.at(number));
    });
}

std::string spec_text_of(const NodeRecords& records) {
    if (const Health health = records.node().assessment.health; health != Health::good) {
        throw CannotTest(formatted("--write-spec: this node is '{}', so it is no model for others",
                                   name_of(health)));
    }
    const Card first(records.reports.front());
    if (std::ranges::any_of(records.reports, [&](const Report& one) {
            return Card(one).facts.name != first.facts.name;
        })) {
        throw CannotTest(
            "--write-spec: this node has GPUs of several models, and a spec names one");
    }
    const auto best_link = [](const Card& card) {
        return card.telemetry.best_pcie.value_or(PcieLink{});
    };
    Spec spec{first.gpus_on_node(),
              first.facts.name,
              least_of(records, [](const Card& card) { return card.facts.total_memory; }),
              least_of(records, [](const Card& card) { return card.facts.multiprocessors; }),
              least_of(records, [](const Card& card) { return card.facts.ecc; }),
              least_of(records, [](const Card& card) { return card.telemetry.power_limit_w; }),
              std::nullopt,
              least_of(records, [](const Card& card) { return card.active_nvlinks(); }),
              infiniband_of(records.ports)};
    const u64 width = least_of(records, [&](const Card& card) { return best_link(card).width; });
    if (width != 0 && !first.has_c2c()) {
        spec.pcie = {
            least_of(records, [&](const Card& card) { return best_link(card).generation; }),
            std::min(width, first.kind.pcie_width.value_or(width))};
    }
    Json json = encode(spec);
    // Drivers keep different amounts for themselves.
    const u64 memory = spec.memory.value_or(0) / 200 * 199;
    json["memory"] = memory >= 8 * kGiB ? formatted("{} GiB", memory / kGiB)
                                        : formatted("{} MiB", memory / kMiB);
    return dump(json, 2) + '\n';
}

} // namespace culimit

// The state of a node's InfiniBand ports.
#include "model/health/rates.h"
#include "model/health/rule_tables.h"

namespace culimit {
namespace {

struct NodePorts {
    const std::vector<InfinibandPort>& all;
    const std::optional<OrderedPorts>& order;

    // Whether more than half of the ports of its kind are so.
    template <class Test> bool most_like(const InfinibandPort& port, Test test) const {
        return 2 * std::ranges::count_if(all,
                                         [&](const InfinibandPort& other) {
                                             return other.kind == port.kind && test(other);
                                         }) >
               std::ranges::count(all, port.kind, &InfinibandPort::kind);
    }

    bool should_be_up(const InfinibandPort& port) const {
        return most_like(
            port, [](const InfinibandPort& other) { return other.state == PortState::active; });
    }

    template <class Test> std::string named(std::string_view what, Test test) const {
        std::vector<std::string> names;
        for (const InfinibandPort& port : all) {
            if (test(port)) {
                names.push_back(
                    port.state == PortState::active
                        ? formatted("{} ({})", port.name, rate_text(port.gbit_per_s, "Gb/s"))
                        : port.name);
            }
        }
        return names.empty() ? "" : formatted("InfiniBand {} {}", joined(names, ", "), what);
    }
};

std::string short_of_order(const NodePorts& ports) {
    const OrderedPorts order = ports.order.value_or(OrderedPorts{0});
    const auto falls_short = [&](const InfinibandPort& port) {
        return port.state != PortState::active || port.gbit_per_s < order.gbit_per_s;
    };
    const auto sound = static_cast<u64>(std::ranges::count_if(ports.all, std::not_fn(falls_short)));
    if (sound >= order.ports) {
        return {};
    }
    const std::string others = ports.named("fell short", falls_short);
    return formatted("it has {}{}, and the spec asks for {}{}{}",
                     counted(sound, "active InfiniBand port"),
                     order.gbit_per_s ? " of " + rate_text(*order.gbit_per_s, "Gb/s") : "",
                     order.ports, others.empty() ? "" : "; ", others);
}

// Gives the sign for the ports that `holds` takes, unless a spec says what they should be.
auto guessed(std::string_view what,
             bool (*holds)(const NodePorts& ports, const InfinibandPort& port)) {
    return [=](const NodePorts& ports) {
        return ports.named(
            what, [&](const InfinibandPort& port) { return !ports.order && holds(ports, port); });
    };
}

const HealthChecks<NodePorts> kInfinibandChecks{
    {{"Fewer ports are active, at the rate that it gives, than the `--spec` asks for. The other "
      "rules then do not apply.",
      Health::bad, Remedy::check_infiniband},
     short_of_order},
    {{"A port is down, and most of its kind are active.", Health::watch, Remedy::check_infiniband},
     guessed("is down",
             [](const NodePorts& ports, const InfinibandPort& port) {
                 return port.state == PortState::down && ports.should_be_up(port);
             })},
    {{"A port has a link, and no subnet manager has brought it up.", Health::watch,
      Remedy::check_infiniband},
     guessed("has a link, and no subnet manager",
             [](const NodePorts& /*ports*/, const InfinibandPort& port) {
                 return port.state == PortState::unmanaged;
             })},
    {{"A port is slower than most of its kind.", Health::watch, Remedy::check_infiniband},
     guessed("is slower than the ports like it",
             [](const NodePorts& ports, const InfinibandPort& port) {
                 return port.state == PortState::active &&
                        ports.most_like(port, [&](const InfinibandPort& other) {
                            return other.gbit_per_s > port.gbit_per_s;
                        });
             })},
    {{"Any other port is down. It may have no cable.", Health::good},
     guessed("is down, and may have no cable",
             [](const NodePorts& ports, const InfinibandPort& port) {
                 return port.state == PortState::down && !ports.should_be_up(port);
             })},
};

} // namespace

void add_infiniband_signs(Signs& signs, const std::vector<InfinibandPort>& ports,
                          const Spec& spec) {
    add_signs(signs, kInfinibandChecks, {ports, spec.infiniband});
}

RuleSection infiniband_rules() {
    return {
        "InfiniBand",
        "These judge a node. Its ports are of one *kind* if they have the same model of adapter "
        "and the same number on it.",
        rules_in(kInfinibandChecks)};
}

} // namespace culimit

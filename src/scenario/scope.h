// The values of one case's names, each worked out when it is first needed.
#pragma once

#include "scenario/scenario.h"

namespace culimit {

// Thrown for a device fact while no device is known.
struct NeedsDevice {};

using FactValues = Named<std::optional<u64>>;

class Scope {
public:
    // `point` holds the swept and searched values. `facts` is null while no device is known.
    Scope(const CaseSpec& spec, const Named<Setting>& point, const FactValues* facts)
        : spec_(spec), point_(point), facts_(facts) {}

    Number number(const Setting& setting);
    // A product such as 0.9 * x rounds down; a fraction written as such is a mistake.
    i64 integer(const Setting& setting);

    // Every parameter in the probe's order, then the vars.
    Named<Scalar> all_values();

    bool used_device() const { return used_device_; }

private:
    const Setting& setting_of(const std::string& name) const;
    Value value_of(const std::string& name);
    Value fact(const std::string& name);
    Value parameter_value(const Parameter& parameter, const Setting& setting);

    const CaseSpec& spec_;
    const Named<Setting>& point_;
    const FactValues* facts_;
    Named<Value> known_;
    std::vector<std::string> in_progress_;
    bool used_device_ = false;
};

} // namespace culimit

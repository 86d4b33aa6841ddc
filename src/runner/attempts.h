// Single tries of a case, within the safety limits.
#pragma once

#include "model/result/run_head.h"
#include "runner/code_builder.h"
#include "runner/skip_rules.h"
#include "runner/supervisor.h"
#include "scenario/case.h"

namespace culimit {

class Attempts {
public:
    Attempts() = default;
    Attempts(const Attempts&) = delete;
    Attempts& operator=(const Attempts&) = delete;
    virtual ~Attempts() = default;

    virtual std::optional<Skip> obstacle(const Case& tried) const = 0;
    // Skips a case that has an obstacle.
    virtual Execution attempt(const Case& tried, bool timed) = 0;
};

class Collectives;

// What the cases of one run are run with.
struct RunContext {
    Supervisor& supervisor;
    const RunHead& head;
    const SkipRules& skip_rules;
    CodeBuilder& kernels;
    // The run's, for the code that a failing case compiled; empty where none is kept.
    fs::path folder;
    // Null in a hunt.
    Collectives* collectives = nullptr;
};

// The tries of one run of one case.
class WorkerAttempts final : public Attempts {
public:
    WorkerAttempts(const RunContext& context, u64 pass) : context_(context), pass_(pass) {}

    std::optional<Skip> obstacle(const Case& tried) const override;
    Execution attempt(const Case& tried, bool timed) override;

    // Whether one of them timed out on the device, or faulted it without leave.
    bool ends_sweep() const { return ends_sweep_; }

private:
    std::optional<Skip> obstacle(const Case& tried, const Plan& plan) const;
    Execution execute(const Case& tried, const Job& job, const Plan& plan, bool timed) const;
    // On the same data as `first`, and with its diagnosis.
    Execution run_users_code(const Case& one, const Job& first, const CallCode& code,
                             bool timed) const;
    double timeout_of(const Case& tried) const;

    const RunContext& context_;
    u64 pass_;
    bool ends_sweep_ = false;
};

} // namespace culimit

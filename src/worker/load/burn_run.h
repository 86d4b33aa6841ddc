// Runs a burn, some products at a time.
#pragma once

#include "model/plan/burn.h"
#include "worker/libraries/call_runner.h"
#include "worker/load/load_errors.h"
#include "worker/load/sampled_times.h"

namespace culimit {

class BurnRun {
public:
    // Works out the answers and fills the operands. With `corrupt`, that element of the first
    // product is corrupted.
    BurnRun(const Burn& burn, Checker& checker, const Plan& plan,
            const std::vector<Allocation>& buffers, std::optional<u64> corrupt);

    // Until this is called, culimit's own kernel multiplies. `calls` must outlive the run.
    void use_cublas(CallRunner& calls) { calls_ = &calls; }

    // Queues products and their checks for about that long, at least one, and waits for them.
    void advance(double seconds, u64 most_products);
    // The host checks some of the last product too.
    void read_back();

    u64 products() const { return products_; }
    const LoadErrors& errors() const { return errors_; }
    // Of one product with its check.
    const SampledTimes& times() const { return times_; }

private:
    void fill_operand(BufferId matrix, const Lines& lines, const std::vector<i64>& sequence,
                      u64 offset);
    void queue_product(LoadErrors::Counters counters);
    std::string place_of(i64 index) const;

    const Burn& burn_;
    Device& device_;
    const std::vector<Allocation>& buffers_;
    std::optional<u64> corrupt_;
    LoadErrors errors_;
    Correlation correlation_;
    CallRunner* calls_ = nullptr;
    SampledTimes times_;
    u64 products_ = 0;
    double last_ms_ = 0;
};

} // namespace culimit

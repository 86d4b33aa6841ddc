// Fills and verifies memory with one device's kernels.
#pragma once

#include "kernels/span.cuh"
#include "kernels/tally.cuh"
#include "model/data/contents.h"
#include "worker/device.h"

namespace culimit {

// The checker did not see each element exactly once, so its answer means nothing.
struct CheckerFailed : std::runtime_error {
    using std::runtime_error::runtime_error;
};

inline constexpr i64 kMostListed = 4096;

struct SpanData {
    Span span;
    Source source;
};

Span span_of(u8* origin, i64 first, i64 end, u64 element_size);

// Throws CheckerFailed unless the tally is of each index of [first, end), that many times.
void require_complete(const Tally& tally, i64 first, i64 end, u64 times = 1);

// The first and last wrong index, of a tally of [first, end) that has mismatches.
std::pair<i64, i64> bad_range(const Tally& tally, i64 first, i64 end);

void flip_bit(Device& device, u8* element, u64 bit);

class Checker {
public:
    explicit Checker(Device& device);

    Device& device() const { return device_; }

    // The code of the UserFormula sources that follow. It stays loaded for the rest of a sweep.
    void use_formulas(const std::string& image, const std::vector<std::string>& kernels);
    // The bits that a UserFormula expects, for a span of at most kMostListed elements. The
    // job is as formula_kernel takes it.
    std::vector<u64> list_expected(SpanData target, std::string_view job = "list");

    // These only queue their work.
    void fill(SpanData target);
    void launch_verify(SpanData target, std::size_t slot);

    // One tally for each span, with one wait for many. Throws CheckerFailed.
    std::vector<Tally> verify(const std::vector<SpanData>& targets);

    // Zeroed tallies for a kernel of a plan's own, and then their total.
    u8* clear_tallies();
    Tally read_tallies();

private:
    void launch_over(SpanData& target, std::string_view job, i64 chunks_per_thread, u8* stripes);
    std::vector<Tally> read_slots(std::size_t slots);

    Device& device_;
    Allocation tallies_;
    std::string formula_image_;
    std::unique_ptr<Module> formulas_;
};

} // namespace culimit

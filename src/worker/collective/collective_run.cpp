#include "worker/collective/collective_run.h"

#include "model/data/boundary.h"
#include "support/clock.h"
#include "support/median.h"
#include "support/rounding.h"
#include "worker/load/load_errors.h"
#include "worker/load/sampled_times.h"

namespace culimit {
namespace {

// Summed over the ranks, so that all end after the same round.
struct Wishes {
    u32 to_go_on;
    u32 to_stop;
};

class CollectiveRun {
public:
    CollectiveRun(const Collective& collective, RunState& state, Nccl& nccl)
        : call_(collective), state_(state), device_(state.device), nccl_(nccl),
          sent_(span_in(collective.sent)), received_(span_in(collective.received)),
          wishes_(device_.allocate({sizeof(Wishes)})),
          errors_(state.checker, state.plan.buffers[collective.received], received_.origin) {}

    LoadFigures run() {
        begin("joining the other ranks", Site::host_code);
        nccl_.join(call_.seat, call_.ranks);
        for (bool goes_on = true; goes_on; ++rounds_) {
            goes_on = exchange();
            check();
        }
        state_.checks.count_output(errors_.checked(), errors_.finding());
        return figures();
    }

private:
    Span span_in(BufferId buffer) const {
        return span_of(state_.buffers.allocations[buffer].data, 0,
                       static_cast<i64>(state_.plan.buffers[buffer].capacity()),
                       size_of(call_.type));
    }

    // Every rank counts the same beats, so the one with the fewest holds up the rest.
    void begin(std::string_view activity, Site site) {
        state_.begin(activity, site);
        state_.breadcrumb.load_progress.errors = errors_.mismatches();
        ++state_.breadcrumb.load_progress.heartbeats;
    }

    template <class... Arguments>
    void launch(const char* kernel, const Span& span, Arguments... arguments) {
        const u64 threads = ceil_div(static_cast<u64>(span.end), kCollectiveElementsPerThread);
        launch_on(device_, {kernel, linear_launch(threads, kSpanBlock)}, span, arguments...);
    }

    // Gives whether another round follows.
    bool exchange() {
        begin("filling the buffers", Site::device);
        launch("fill_collective", sent_, call_.sent_data(rounds_), u64{0});
        launch("fill_collective", received_, call_.received_data(rounds_), ~u64{0});
        // The first call also makes NCCL's connections.
        start_s_ = rounds_ <= 1 ? running_seconds() : start_s_;
        const bool wants_more =
            rounds_ + 1 < call_.passes || running_seconds() < start_s_ + call_.seconds;
        const Wishes own{wants_more ? 1U : 0U, errors_.mismatches() != 0 ? 1U : 0U};
        device_.write(wishes_.data, &own, sizeof own);

        begin(formatted("running {}", name_of(call_.op)), Site::device);
        // It also lines the ranks up, so that the time is the call's alone.
        nccl_.queue_sum_of_counts(wishes_.data, 2);
        const double milliseconds =
            device_.time([&] { nccl_.queue(call_, rounds_, sent_.origin, received_.origin); }, 1)
                .front();
        if (rounds_ != 0) {
            times_.add(milliseconds);
        }
        Wishes all{};
        device_.read(&all, wishes_.data, sizeof all);
        return all.to_go_on != 0 && all.to_stop == 0 && own.to_stop == 0;
    }

    void check() {
        begin("checking what was received", Site::device);
        if (call_.corrupt && rounds_ == 0) {
            flip_bit(device_, received_.origin + *call_.corrupt * size_of(call_.type), 0);
        }
        const CollectiveData expected = call_.received_data(rounds_);
        const LoadErrors::Counters counters = errors_.open();
        launch("check_collective", received_, expected, counters.stripes, counters.log);
        const auto place_of = [&](i64 index) {
            return formatted(
                "{} in call {}",
                call_.sums() ? "summed"
                             : formatted("from rank {}", expected.first_rank +
                                                             static_cast<u64>(index) / call_.count),
                with_commas(rounds_ + 1));
        };
        if (errors_.close(0, received_.end, 1, true, place_of) && rounds_ == 0) {
            for (const i64 index :
                 boundary_indices(static_cast<u64>(received_.end), size_of(call_.type))) {
                // A sum of 0 may have either sign.
                if (const u64 bits = collective_element(expected, static_cast<u64>(index))) {
                    errors_.read_back(index, bits, place_of(index));
                }
            }
        }
    }

    LoadFigures figures() const {
        CollectiveFigures rates;
        if (const double milliseconds = upper_median(times_.milliseconds()); milliseconds > 0) {
            const double gb_per_s = static_cast<double>(call_.bytes()) / milliseconds / 1e6;
            rates = {.time_ms = rounded(milliseconds, 4),
                     .algorithm_gb_per_s = rounded(gb_per_s, 6),
                     .bus_gb_per_s = rounded(gb_per_s * call_.bus_factor(), 6)};
        }
        return {.seconds = rounded(running_seconds() - start_s_, 3),
                .passes = rounds_,
                .collective = rates};
    }

    const Collective& call_;
    RunState& state_;
    Device& device_;
    Nccl& nccl_;
    Span sent_;
    Span received_;
    Allocation wishes_;
    LoadErrors errors_;
    SampledTimes times_;
    u64 rounds_ = 0;
    double start_s_ = 0;
};

} // namespace

LoadFigures run_collective(const Collective& collective, RunState& state, const Toolkit& toolkit,
                           std::optional<Nccl>& nccl) {
    if (const std::string inexact = collective.inexactness(); !inexact.empty()) {
        throw Unsupported(inexact);
    }
    state.breadcrumb.enter("loading NCCL", Site::host_code, false);
    Nccl& library = nccl ? *nccl : nccl.emplace(toolkit);
    state.details = {{"nccl", library.version()}, {"nccl_path", library.path()}};
    return CollectiveRun(collective, state, library).run();
}

} // namespace culimit

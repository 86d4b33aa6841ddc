// One run's report, as the rules of health read it. It points into the report.
#pragma once

#include "model/health/card_kind.h"
#include "model/result/report.h"

namespace culimit {

inline constexpr int kAmpere = 80;

// What a card is held against, in place of those that its run was given.
struct Standards {
    const Baseline* baseline = nullptr;
    const Spec* spec = nullptr;
};

struct Card {
    explicit Card(const Report& run, const Standards& standards = {});

    const Report& report;
    // These are empty where the run has none.
    const DeviceFacts& facts;
    const Telemetry& telemetry;
    const Board& board;
    const Spec& spec;
    const Baseline* baseline;
    CardKind kind;

    // The run got as far as its cases, on a GPU.
    bool was_reached() const;
    // A MIG instance or a vGPU. Its sensors are the whole card's, and some records are hidden.
    bool is_slice() const;
    bool has_c2c() const { return kind.has_c2c || board.c2c == true; }
    bool has_wired_nvlinks() const { return kind.has_wired_nvlinks || board.fabric == true; }
    u64 active_nvlinks() const { return telemetry.nvlinks.value_or(Nvlinks{}).active; }
    bool has_alert(Alert alert) const { return contains(telemetry.alerts, alert); }
    bool is_capped_below(std::optional<double> limit_w) const;

    // By NVML where it counted them, since CUDA hides some.
    u64 gpus_on_node() const;
    // The same, with each MIG instance as one.
    u64 devices_on_node() const;

    // Of a count. The second is where it stood when the run began.
    u64 rise_of(std::string_view count) const;
    u64 earlier(std::string_view count) const;
    bool has_read_ecc() const;
    // Its remapped rows, or before Ampere its retired pages.
    bool has_read_repairs() const;
};

// Of the probes memory, burn, sm_storage, consensus and link.
bool is_load(const Result& result);
// One that is to go on for a time, as those of `stress` and `prolog` are.
bool is_sustained_load(const Result& result);
// Between this GPU and others.
bool is_peer_copy(const Result& result, const Card& card);
// A collective that was tried, with a GPU for each rank, and with no fault injected or expected.
bool joins_gpus(const Result& result);
// Whether it is culimit's own work, and written to be right on any sound card.
bool tests_the_card(const Result& result);
// It went by way of cuBLAS, or would have.
bool is_librarys_burn(const Result& result);

} // namespace culimit

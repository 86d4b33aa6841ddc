// What sound cards of some models have done in the steady loads of `stress`.
#pragma once

#include "support/integers.h"

#include <array>
#include <string_view>

namespace culimit {

struct MeasuredLoad {
    // A burn's type and engine, with its default sizes; or "memory", for the sweeps' median.
    std::string_view load;
    double rate;
    // 0 where it depends on the pattern.
    double power_w;
};

struct MeasuredModel {
    std::string_view name;
    u64 multiprocessors;
    double power_limit_w;
    std::array<MeasuredLoad, 13> loads;
};

// docs/development.md says how to add one.
inline constexpr std::array kMeasuredModels{
    MeasuredModel{"NVIDIA H100 80GB HBM3",
                  132,
                  700,
                  {{{"memory", 3015, 0},
                    {"f32 cublas", 53.9, 540},
                    {"f64 cublas", 56.0, 698},
                    {"tf32 cublas", 405, 698},
                    {"f16 cublas", 718, 698},
                    {"bf16 cublas", 714, 698},
                    {"fp8 cublas", 1266, 698},
                    {"f32 own", 53.5, 590},
                    {"f64 own", 24.0, 655},
                    {"tf32 own", 205, 698},
                    {"f16 own", 488, 698},
                    {"bf16 own", 487, 698},
                    {"fp8 own", 943, 698}}}},
    MeasuredModel{"NVIDIA H200",
                  132,
                  700,
                  {{{"memory", 4088, 0},
                    {"f32 cublas", 54.3, 529},
                    {"f64 cublas", 56.9, 698},
                    {"tf32 cublas", 403, 692},
                    {"f16 cublas", 706, 692},
                    {"bf16 cublas", 701, 692},
                    {"fp8 cublas", 1288, 692},
                    {"f32 own", 53.4, 568},
                    {"f64 own", 23.9, 631},
                    {"tf32 own", 263, 694},
                    {"f16 own", 557, 694},
                    {"bf16 own", 557, 693},
                    {"fp8 own", 1113, 694}}}},
};

} // namespace culimit

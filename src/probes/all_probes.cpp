// The list of probes, in the order in which they are shown.
#include "probes/probe.h"

// PROBE(name) is name_probe() in probes/, and ROUTINES(name) is name() in
// probes/routines/name.cpp.
// clang-format off
#define CULIMIT_PROBES(PROBE, ROUTINES) \
    PROBE(vector_add) \
    PROBE(managed_fill) \
    PROBE(grid) \
    PROBE(index_width) \
    PROBE(memory) \
    PROBE(burn) \
    PROBE(sm_storage) \
    PROBE(consensus) \
    PROBE(link) \
    PROBE(collective) \
    PROBE(copy) \
    PROBE(launch_limit) \
    ROUTINES(gemm) \
    ROUTINES(gemv) \
    ROUTINES(level1) \
    ROUTINES(level2) \
    ROUTINES(level3) \
    ROUTINES(gemm_batches) \
    ROUTINES(batched_solvers) \
    ROUTINES(factorizations) \
    ROUTINES(spectra) \
    ROUTINES(sparse) \
    ROUTINES(conversions) \
    ROUTINES(tridiagonal) \
    ROUTINES(fft) \
    PROBE(compiler) \
    PROBE(program) \
    PROBE(programs) \
    PROBE(kernel) \
    PROBE(call) \
    PROBE(operator)
// clang-format on

namespace culimit {

#define CULIMIT_PROBE(name) Probe name##_probe();
#define CULIMIT_ROUTINES(name) \
    namespace routines {       \
    std::vector<Probe> name(); \
    }
CULIMIT_PROBES(CULIMIT_PROBE, CULIMIT_ROUTINES)
#undef CULIMIT_PROBE
#undef CULIMIT_ROUTINES

const std::vector<Probe>& all_probes() {
    static const std::vector<Probe> probes = [] {
        std::vector<Probe> all;
#define CULIMIT_PROBE(name) all.push_back(name##_probe());
#define CULIMIT_ROUTINES(name) std::ranges::move(routines::name(), std::back_inserter(all));
        CULIMIT_PROBES(CULIMIT_PROBE, CULIMIT_ROUTINES)
#undef CULIMIT_PROBE
#undef CULIMIT_ROUTINES
        return all;
    }();
    return probes;
}

} // namespace culimit

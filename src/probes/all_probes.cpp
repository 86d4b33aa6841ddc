// The list of probes, in the order in which they are shown.
#include "probes/probe.h"

// PROBE(name) is name_probe() in probes/name.cpp, and ROUTINE(name) is name() in
// probes/routines/name.cpp.
// clang-format off
#define CULIMIT_PROBES(PROBE, ROUTINE) \
    PROBE(vector_add) \
    PROBE(managed_fill) \
    PROBE(grid) \
    PROBE(index_width) \
    PROBE(memory) \
    PROBE(burn) \
    PROBE(copy) \
    PROBE(launch_limit) \
    ROUTINE(gemm) \
    ROUTINE(gemv) \
    ROUTINE(level1) \
    ROUTINE(spmm) \
    ROUTINE(fft) \
    PROBE(compiler) \
    PROBE(kernel)
// clang-format on

namespace culimit {

#define CULIMIT_PROBE(name) Probe name##_probe();
#define CULIMIT_ROUTINE(name) \
    namespace routines {      \
    Probe name();             \
    }
CULIMIT_PROBES(CULIMIT_PROBE, CULIMIT_ROUTINE)
#undef CULIMIT_PROBE
#undef CULIMIT_ROUTINE

const std::vector<Probe>& all_probes() {
#define CULIMIT_PROBE(name) name##_probe(),
#define CULIMIT_ROUTINE(name) routines::name(),
    static const std::vector<Probe> probes{CULIMIT_PROBES(CULIMIT_PROBE, CULIMIT_ROUTINE)};
#undef CULIMIT_PROBE
#undef CULIMIT_ROUTINE
    return probes;
}

} // namespace culimit

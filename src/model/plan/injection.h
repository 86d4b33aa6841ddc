// Faults put into a plan on purpose, to show that the harness sees them.
#pragma once

#include "model/plan/plan.h"

namespace culimit {

enum class InjectionKind { corrupt, crash, hang };

constexpr auto names_of(InjectionKind /*tag*/) {
    return std::to_array<std::string_view>({"corrupt", "crash", "hang"});
}

struct Injection {
    InjectionKind kind = InjectionKind::crash;
    // The output element to corrupt.
    std::optional<u64> index;

    static void fields(auto& self, auto&& visit) {
        visit("kind", self.kind);
        visit("index", self.index);
    }
};

// The fault comes after the steps under test and before their check. Throws ValueError.
void inject(Plan& plan, const Injection& injection);

} // namespace culimit

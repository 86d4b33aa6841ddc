// Each command returns its exit code, or throws InputError or CannotTest.
#pragma once

#include "cli/arguments.h"

namespace culimit {

int perform(const RunArguments& arguments);
int perform(const CheckArguments& arguments);
int perform(const ListArguments& arguments);
int perform(const InfoArguments& arguments);

inline int perform(const NothingToDo& /*arguments*/) {
    return kExitPassed;
}

} // namespace culimit

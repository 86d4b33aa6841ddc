// Each command returns its exit code, or throws InputError or CannotTest.
#pragma once

#include "cli/arguments.h"

namespace culimit {

int perform(const RunArguments& arguments);
int perform(const CheckArguments& arguments);
int perform(const InitArguments& arguments);
int perform(const RecordArguments& arguments);
int perform(const ListArguments& arguments);
int perform(const InfoArguments& arguments);
int perform(const CompareArguments& arguments);
int perform(const FleetArguments& arguments);
int perform(const BisectArguments& arguments);
int perform(const ReportArguments& arguments);
int perform(const BundleArguments& arguments);

inline int perform(const NothingToDo& /*arguments*/) {
    return kExitPassed;
}

} // namespace culimit

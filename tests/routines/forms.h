// Every form of every described call, found from the probes' tables alone.
#pragma once

#include "scenario/case.h"

struct RoutineForm {
    // An entry of a scenario's "cases".
    std::string entry;
    culimit::Plan plan;
};

// Those of its steps, and those of a burn.
std::vector<const culimit::LibraryCall*> calls_of(const culimit::Plan& plan);

// Small cases for many combinations of its choices and flags, with and without a batch or a
// workspace. The plan has the very data of a run of the entry alone, in the scenario "s".
std::vector<RoutineForm> forms_of(const culimit::Probe& probe);

// Of each probe that calls a library.
std::vector<RoutineForm> every_routine_form();

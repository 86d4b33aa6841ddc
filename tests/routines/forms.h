// Every form of every described call, found from the probes' tables alone.
#pragma once

#include "scenario/case.h"

// Those of its call under test, and those of a burn.
std::vector<const culimit::LibraryCall*> calls_of(const culimit::Plan& plan);

// For an entry of a scenario's "cases".
culimit::Plan plan_of_entry(const std::string& entry);

culimit::Job job_of_entry(const std::string& entry);
culimit::Plan plan_on_host(const culimit::Job& job);

// By routine: those of the scenario "routines", and some of the routines that it leaves to others.
culimit::Named<std::vector<culimit::Job>> small_jobs();
culimit::Named<std::vector<culimit::Plan>> small_plans();

// Of each probe that calls a library: small cases for many combinations of its choices and flags,
// with and without a batch or a workspace.
std::vector<culimit::Plan> every_routine_form();

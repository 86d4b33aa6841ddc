// The tables of rules that judge one run. Each file gives its signs, and its part of the manual.
#pragma once

#include "model/health/card.h"
#include "model/health/rule.h"

namespace culimit {

// Of a run that tested no GPU.
void add_start_signs(Signs& signs, const Card& card);
void add_evidence_signs(Signs& signs, const Card& card);
RuleSection evidence_rules();

void add_case_signs(Signs& signs, const Card& card);
RuleSection case_rules();

void add_record_signs(Signs& signs, const Card& card);
RuleSection record_rules();

void add_xid_signs(Signs& signs, const Card& card);
RuleSection xid_rules();

void add_throttle_signs(Signs& signs, const Card& card);
RuleSection throttle_rules();

void add_link_signs(Signs& signs, const Card& card);
RuleSection link_rules();

void add_rate_signs(Signs& signs, const Card& card);
RuleSection rate_rules();

} // namespace culimit

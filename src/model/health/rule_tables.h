// The tables of rules that judge one run. Each file gives its signs, and its part of the manual.
#pragma once

#include "model/health/card.h"
#include "model/health/rule.h"

namespace culimit {

// Of a run that tested no GPU.
void add_start_signs(Signs& signs, const Card& card);
void add_evidence_signs(Signs& signs, const Card& card);
void add_unread_record_signs(Signs& signs, const Card& card);
RuleSection evidence_rules();

void add_case_signs(Signs& signs, const Card& card);
// For one report by itself. A node's runs together tell more.
void add_collective_signs(Signs& signs, const Card& card);
RuleSection case_rules();

void add_record_signs(Signs& signs, const Card& card);
RuleSection record_rules();

void add_xid_signs(Signs& signs, const Card& card);
// Of the Xids that are of none of these GPUs.
void add_signs_of_gone_gpus(Signs& signs, const std::vector<LoggedXid>& logged,
                            const std::vector<DeviceFacts>& gpus);
RuleSection xid_rules();

void add_throttle_signs(Signs& signs, const Card& card);
RuleSection throttle_rules();

void add_link_signs(Signs& signs, const Card& card);
RuleSection link_rules();

void add_rate_signs(Signs& signs, const Card& card);
RuleSection rate_rules();

void add_spec_signs(Signs& signs, const Card& card);
// For a run that no verdict on its node follows.
void add_ordered_node_signs(Signs& signs, const Card& card);
RuleSection spec_rules();

void add_infiniband_signs(Signs& signs, const std::vector<InfinibandPort>& ports, const Spec& spec);
RuleSection infiniband_rules();

} // namespace culimit

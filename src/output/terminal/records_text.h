// What `info` shows of the records of a node.
#pragma once

#include "model/health/health.h"
#include "output/formats/document.h"

namespace culimit {

// With a row from `records_row` for each GPU. A reading that a card lacks is a dash.
Table records_table();
Row records_row(std::size_t number, const Card& card, Health health);

Table ports_table(const std::vector<InfinibandPort>& ports);

} // namespace culimit

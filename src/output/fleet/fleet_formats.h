// A judged fleet, for people and for programs.
#pragma once

#include "output/fleet/fleet.h"
#include "output/formats/document.h"

namespace culimit {

// The worst first. A brief one fits a screen. That for a page is full, but for the table of
// troubles, which the page draws itself.
enum class Length { brief, full, page };
Document fleet_document(const Fleet& fleet, Length length);

// Of a fleet of one node, with a row for each GPU.
Document node_document(const Fleet& fleet, Length length);

// Parts of those.
std::string node_verdict(const Fleet& fleet);
void add_troubles(Document& document, const Fleet& fleet, Length length);
void add_matrix(Document& document, const FleetNode& node);

// Its links to the runs' own pages start from `folder`.
std::string fleet_html(const Fleet& fleet, const Document& document, const fs::path& folder);
std::string fleet_json(const Fleet& fleet);
std::string fleet_prometheus(const Fleet& fleet);

} // namespace culimit

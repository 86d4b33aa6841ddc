// A hunt's coverage and findings in words, for the terminal, Markdown and HTML.
#pragma once

#include "model/result/report.h"
#include "output/formats/document.h"

namespace culimit {

// "3,196 kernels, 17,618 cases, 4 findings (3 known)".
std::string describe(const HuntRecord& hunt);

// That for a hunt, and for a run its verdicts.
std::string headline_of(const Report& report);

// Its kernel, its case and its neighbour: a line each.
std::vector<std::string> finding_lines(const Finding& finding);
// "ldb=359000" for a neighbour that differs in that.
std::string neighbour_text(const Finding& finding);

// Under their headings: coverage, calls left out, clean refusals and findings, where there are any.
Named<Table> hunt_tables(const HuntRecord& hunt);

} // namespace culimit

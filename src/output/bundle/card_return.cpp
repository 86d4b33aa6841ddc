#include "output/bundle/card_return.h"

#include "model/health/health.h"
#include "output/formats/report_formats.h"
#include "output/terminal/load_text.h"
#include "output/terminal/result_text.h"

namespace culimit {
namespace {

Table identity_table(const Card& card, const Report& shown) {
    const auto or_unread = [](const std::string& text) {
        return text.empty() ? "not reported" : text;
    };
    Table table = environment_table(shown);
    table.header = {"Item", "Value"};
    table.rows.insert(table.rows.begin() + 1, {{"Serial number", or_unread(card.board.serial)},
                                               {"UUID", card.facts.uuid},
                                               {"PCI address", or_unread(card.facts.pci_bus_id)}});
    return table;
}

void add_counters(Document& document, const Card& card) {
    const Telemetry& telemetry = card.telemetry;
    Table table{{"Counter", "At the end", "Rise during the run"}};
    for (const auto& [name, total] : telemetry.totals) {
        const u64* const rise = find_named(telemetry.changes, name);
        table.rows.push_back({name, with_commas(total), rise != nullptr ? with_commas(*rise) : ""});
    }
    for (const auto& [name, flag] : {std::pair("remap_pending", telemetry.remap_pending),
                                     std::pair("remap_failed", telemetry.remap_failed)}) {
        table.rows.push_back({name, !flag ? "not reported" : *flag ? "yes" : "no", ""});
    }
    for (const Alert alert : telemetry.alerts) {
        table.rows.push_back({std::string(name_of(alert)), "yes", ""});
    }
    document.add(Heading{"Counters"});
    document.add(std::move(table));
}

void add_xids(Document& document, const Telemetry& telemetry) {
    Table table{{"Xid", "When"}};
    for (const LoggedXid& xid : telemetry.earlier_xids) {
        table.rows.push_back({std::to_string(xid.xid), "before the run: " + xid.occurrences()});
    }
    for (const Xid& xid : telemetry.xids) {
        table.rows.push_back({std::to_string(xid.xid),
                              formatted("{} into the run{}{}", human_seconds(xid.t_s),
                                        xid.during.empty() ? "" : ", during " + xid.during,
                                        xid.deliberate ? ", which faults on purpose" : "")});
    }
    document.add(Heading{"Xid errors"});
    if (table.rows.empty()) {
        document.add(Paragraph{"None was seen."});
    } else {
        document.add(std::move(table));
    }
    if (contains(telemetry.unavailable, kKernelLogReading)) {
        document.add(Paragraph{
            "The kernel log could not be read, so those from before the run are missing."});
    }
}

void add_repetition(Document& document, const Card& card, const std::vector<FiledTest>& tests) {
    for (const FiledTest& test : tests) {
        document.add(Heading{"The failing test " + test.result.id});
        document.add(Verbatim{evidence_lines(test.result)});
        document.add(Paragraph{formatted(
            "To repeat it, choose the card, and run either test in the folder {}:", test.folder)});
        std::vector<std::string> lines = test.commands;
        lines.insert(lines.begin(), "export CUDA_VISIBLE_DEVICES=" + shell_quoted(card.facts.uuid));
        document.add(Verbatim{std::move(lines)});
    }
    document.add(Heading{"How to see it again"});
    document.add(Paragraph{"The first two commands read the card's records, and the third loads it "
                           "for five minutes."});
    const std::string uuid = shell_quoted(card.facts.uuid);
    document.add(Verbatim{
        {"nvidia-smi -q -i " + uuid, "culimit info", "culimit run stress --device " + uuid}});
}

} // namespace

Document card_return(const Report& whole, const Report& shown,
                     const std::vector<FiledTest>& tests) {
    const Card card(whole);
    const Assessment assessment = assess(shown);
    Document document{
        formatted("{}{}: {}", card.facts.name,
                  card.board.serial.empty() ? "" : ", serial number " + card.board.serial,
                  name_of(assessment.health))};
    document.add(
        Paragraph{"This file holds the card's identity: its serial number, UUID and PCI "
                  "address. Send it to the vendor with the output of nvidia-bug-report.sh, "
                  "and leave it out of a public bug report."});
    document.add(identity_table(card, shown));
    document.add(Heading{"What is wrong"});
    document.add(Verbatim{assessment.reasons});
    add_counters(document, card);
    add_xids(document, Card(shown).telemetry);
    add_repetition(document, card, tests);
    document.add(Heading{"Conditions of the run"});
    document.add(Verbatim{telemetry_lines(shown.telemetry)});
    return document;
}

} // namespace culimit

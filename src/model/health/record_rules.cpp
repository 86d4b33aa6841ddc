// What the card has on record of its memory's errors and repairs.
#include "model/health/counts.h"
#include "model/health/rule_tables.h"

namespace culimit {
namespace {

// NVIDIA takes a card back for as many retired pages, or remapped rows in one bank. DCGM's limit is
// for the rows of all banks.
constexpr u64 kMostRetiredPages = 60;
constexpr u64 kMostRowsInBank = 8;
constexpr u64 kMostRows = 512;
// NVIDIA states no limits for these. Each is far above what a stray upset or a repaired cell gives.
constexpr u64 kCorrectedFloodPerSecond = 100;
constexpr u64 kManyCorrectedErrors = 100'000;
constexpr u64 kManyCorrectedRows = 64;
// A weak cell is often read several times before it is repaired.
constexpr u64 kErrorsOfOneRepair = 16;

constexpr Count kUncorrected{kUncorrectedErrors, "uncorrected ECC error",
                             "before the run, since the driver was loaded"};
constexpr Count kCorrected{kCorrectedErrors, "corrected ECC error",
                           "before the run, since the driver was loaded"};
constexpr Count kUncorrectedEver{kLifetimeUncorrectedErrors, "uncorrected ECC error",
                                 "in the card's life"};
constexpr Count kCorrectedEver{kLifetimeCorrectedErrors, "corrected ECC error",
                               "in the card's life"};
constexpr Count kRowsOfUncorrected{kUncorrectedRows, "uncorrected-error row remapping"};
constexpr Count kRowsOfCorrected{kCorrectedRows, "corrected-error row remapping"};
constexpr Count kPagesOfUncorrected{kUncorrectedPages, "uncorrected-error page retirement"};
constexpr Count kPagesOfCorrected{kCorrectedPages, "corrected-error page retirement"};

std::string flood_of_corrected(const Card& card) {
    // A burst in a brief run is no rate.
    constexpr double kFewestSeconds = 10;
    const u64 rise = card.rise_of(kCorrectedErrors);
    const double seconds = card.report.ending.wall_s;
    return static_cast<double>(rise) >= kCorrectedFloodPerSecond * std::max(seconds, kFewestSeconds)
               ? formatted("{} in {}", counted(rise, kCorrected.noun), human_seconds(seconds))
               : "";
}

std::string unrepaired_errors(const Card& card) {
    const u64 errors = card.earlier(kLifetimeUncorrectedErrors);
    return ceil_div(errors, kErrorsOfOneRepair) >
                   card.earlier(kUncorrectedRows) + card.earlier(kUncorrectedPages)
               ? kUncorrectedEver.old_text(errors)
               : "";
}

std::string retired_pages(const Card& card) {
    const u64 pages = card.earlier(kCorrectedPages) + card.rise_of(kCorrectedPages) +
                      card.earlier(kUncorrectedPages) + card.rise_of(kUncorrectedPages);
    return pages >= kMostRetiredPages
               ? formatted("{} pages are retired, and {} is the limit", pages, kMostRetiredPages)
               : "";
}

const HealthChecks<Card> kRecordChecks{
    {{"A row's remapping has failed.", Health::bad, Remedy::replace},
     [](const Card& card) {
         return card.telemetry.remap_failed == true
                    ? "a row's remapping has failed, so faulty memory stays in use"
                    : "";
     }},
    {{"The card reports memory that cannot be repaired.", Health::bad, Remedy::replace},
     raised(Alert::unrepairable_memory, "the card has memory that cannot be repaired")},
    {{"The uncorrected errors in SRAM are past NVIDIA's limit.", Health::bad, Remedy::replace},
     raised(Alert::sram_errors, "the uncorrected errors in SRAM are past NVIDIA's limit")},
    {{"The InfoROM is corrupt.", Health::bad, Remedy::replace},
     raised(Alert::inforom_corrupt,
            "the InfoROM, which keeps the card's error records, is corrupt")},
    {{formatted("{} or more pages are retired.", kMostRetiredPages), Health::bad, Remedy::replace},
     retired_pages},
    {{formatted("{} or more rows were remapped for uncorrected errors.", kMostRows), Health::bad,
      Remedy::replace},
     stood_at({kRowsOfUncorrected}, kMostRows)},
    {{"A row's remapping awaits a reset.", Health::bad, Remedy::reset},
     [](const Card& card) {
         return card.telemetry.remap_pending == true ? "a row's remapping awaits a reset" : "";
     }},
    {{"A page's retirement awaits a reset.", Health::bad, Remedy::reset},
     raised(Alert::retirement_pending,
            "a faulty page is still in use, and its retirement awaits a reset")},
    {{"The repair of a memory channel or a TPC awaits a reset.", Health::bad, Remedy::reset},
     raised(Alert::repair_pending, "the repair of a memory channel or a TPC awaits a reset")},
    {{"The driver asks for a reset of the GPU.", Health::bad, Remedy::reset},
     raised(Alert::reset_required, "the driver asks for a reset of the GPU")},
    {{"The driver asks for a restart of the node.", Health::bad, Remedy::restart},
     raised(Alert::restart_required, "the driver asks for a restart of the node")},
    {{"The driver has lost the GPU.", Health::bad, Remedy::restart},
     raised(Alert::gpu_lost, "the driver has lost the GPU")},
    {{"During the run, there is an uncorrected ECC error, or a row or page is repaired for one.",
      Health::bad, Remedy::reset},
     rose_by({kUncorrected, kRowsOfUncorrected, kPagesOfUncorrected}, 1)},
    {{formatted("The run has {} or more corrected ECC errors a second, counted over at least 10 s.",
                kCorrectedFloodPerSecond),
      Health::bad, Remedy::replace},
     flood_of_corrected},
    {{"During the run, there is a corrected ECC error, or a row or page is repaired for one.",
      Health::watch, Remedy::retest},
     rose_by({kCorrected, kRowsOfCorrected, kPagesOfCorrected}, 1)},
    {{"There was an uncorrected ECC error before the run, since the driver was loaded.",
      Health::watch, Remedy::reset},
     stood_at({kUncorrected}, 1)},
    {{formatted(
          "The card has had more than {} uncorrected ECC errors for each row or page that was "
          "repaired for one.",
          kErrorsOfOneRepair),
      Health::watch, Remedy::retest},
     unrepaired_errors},
    {{formatted("{} or more rows or pages were repaired for uncorrected errors.", kMostRowsInBank),
      Health::watch, Remedy::retest},
     stood_at({kRowsOfUncorrected, kPagesOfUncorrected}, kMostRowsInBank)},
    {{formatted("{} or more rows were remapped for corrected errors.", kManyCorrectedRows),
      Health::watch, Remedy::retest},
     stood_at({kRowsOfCorrected}, kManyCorrectedRows)},
    {{formatted("There were {} or more corrected ECC errors before the run.",
                with_commas(kManyCorrectedErrors)),
      Health::watch, Remedy::retest},
     stood_at({kCorrected, kCorrectedEver}, kManyCorrectedErrors)},
    {{"There were fewer errors and repairs than these before the run.", Health::good},
     stood_below({{kCorrected, kManyCorrectedErrors},
                  {kCorrectedEver, kManyCorrectedErrors},
                  {kRowsOfCorrected, kManyCorrectedRows},
                  {kRowsOfUncorrected, kMostRowsInBank},
                  {kPagesOfCorrected, kMostRetiredPages},
                  {kPagesOfUncorrected, kMostRowsInBank}})},
};

} // namespace

void add_record_signs(Signs& signs, const Card& card) {
    add_signs(signs, kRecordChecks, card);
}

RuleSection record_rules() {
    return {"Error records",
            "These come from NVML. The limits for retired pages and for rows "
            "with uncorrected errors follow NVIDIA's; the rest are culimit's own.",
            rules_in(kRecordChecks)};
}

} // namespace culimit

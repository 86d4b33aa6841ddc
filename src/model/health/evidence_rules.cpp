// Where a run falls short of what a verdict needs.
#include "model/health/rates.h"
#include "model/health/rule_tables.h"

namespace culimit {
namespace {

bool is_host(const Card& card) {
    return card.facts.kind == DeviceKind::host;
}

bool awaits_fabric(const Card& card) {
    return card.report.head.environment.start_error == "CUDA_ERROR_SYSTEM_NOT_READY";
}

const HealthChecks<Card> kStartChecks{
    {{"CUDA cannot start, because the NVLink fabric has not come up.", Health::bad,
      Remedy::check_fabric},
     [](const Card& card) {
         return awaits_fabric(card) ? "the NVLink fabric has not come up, so CUDA cannot start"
                                    : "";
     }},
    {{"The run cannot begin, as when the GPU cannot be opened.", Health::untested,
      Remedy::check_node},
     [](const Card& card) {
         return !is_host(card) && !awaits_fabric(card)
                    ? "the run could not begin: " + card.report.ending.stopped
                    : "";
     }},
    {{"The run was on the CPU.", Health::untested, Remedy::none, true},
     [](const Card& card) {
         return is_host(card) ? "no GPU was tested: the kernels ran on the CPU" : "";
     }},
};

std::string unfinished(const Card& card) {
    const Report& report = card.report;
    if (report.ending.stopped.empty() || (report.hunt && !report.ending.could_not_test)) {
        return {};
    }
    const auto first = std::ranges::find(report.cases, SkipCause::not_reached, &Result::skip);
    return formatted("the run did not finish{}: {}",
                     first != report.cases.end() ? formatted(" {}", first->id) : "",
                     report.ending.stopped);
}

// Not by a limit that the user set, nor for lack of something that this card or run does not have.
bool is_lost_load(const Result& result) {
    const bool lacks_room = result.skip == SkipCause::memory ||
                            result.skip == SkipCause::host_memory ||
                            result.skip == SkipCause::address_space;
    return is_load(result) && result.applies != false &&
           (lacks_room || (result.skip == SkipCause::unsupported && result.probe != "burn"));
}

std::string lost_test(const Card& card) {
    const auto lost = std::ranges::find_if(card.report.cases, [](const Result& result) {
        return tests_the_card(result) && !result.inject &&
               (result.verdict == Verdict::error || is_lost_load(result));
    });
    return lost != card.report.cases.end()
               ? formatted("{} could not be run: {}", lost->id, lost->seen.reason)
               : "";
}

std::string taken_memory(const Card& card) {
    const DeviceFacts& facts = card.facts;
    const u64 free = facts.free_memory.value_or(facts.total_memory);
    const auto takes_all = [&](const Result& result) {
        // The test takes whole chunks of 16 bytes.
        return result.probe == "memory" &&
               number_parameter_of(result, "bytes") + 16 >
                   static_cast<double>(facts.usable_memory.value_or(free));
    };
    return !facts.integrated && free < facts.total_memory / 2 &&
                   std::ranges::any_of(card.report.cases, takes_all)
               ? formatted("only {} of its {} of memory were free to test", human_bytes(free),
                           human_bytes(facts.total_memory))
               : "";
}

std::string unread_records(const Card& card) {
    const DeviceFacts& facts = card.facts;
    if (card.kind.is_geforce || facts.integrated) {
        return {};
    }
    const bool remaps = architecture_of(facts) >= kAmpere;
    if (card.telemetry.points.empty()) {
        // With ECC turned off, it still has its old remapped rows.
        return facts.ecc == true || remaps
                   ? formatted("the card's error records could not be read{}{}",
                               card.telemetry.error.empty() ? "" : ": ", card.telemetry.error)
                   : "";
    }
    return facts.ecc != true                    ? ""
           : !card.has_read_ecc()               ? "the card's ECC errors could not be read"
           : remaps && !card.has_read_repairs() ? "the card's remapped rows could not be read"
                                                : "";
}

// Then NVML answered, and all that it held back is what it hides from a slice.
bool is_readable_slice(const Card& card) {
    return card.is_slice() && !card.telemetry.points.empty();
}

const HealthChecks<Card> kEvidenceChecks{
    {{"No case gave a right result.", Health::untested, Remedy::run_stress},
     [](const Card& card) {
         // A collective that went wrong has rules of its own.
         return std::ranges::none_of(card.report.cases, &Result::is_right) &&
                        std::ranges::none_of(card.report.cases, joins_gpus)
                    ? "no case gave a right result"
                    : "";
     }},
    {{"The run did not finish, as when `--budget` ends it.", Health::untested, Remedy::run_stress},
     unfinished},
    {{"A test of the card ends in `error`, or a load cannot be set up.", Health::untested,
      Remedy::check_sharing},
     lost_test},
    {{"A test of all free memory finds that other programs hold more than half of it.",
      Health::untested, Remedy::check_sharing},
     taken_memory},
};

const HealthChecks<Card> kReadingChecks{
    {{"The card keeps records of ECC errors or remapped rows, and they could not be read. A "
      "GeForce keeps none.",
      Health::untested, Remedy::check_nvml},
     [](const Card& card) { return is_readable_slice(card) ? "" : unread_records(card); }},
    {{"The GPU is a MIG instance or a vGPU, from which some of those records are hidden. This does "
      "not change the exit code.",
      Health::untested, Remedy::test_whole_card, true},
     [](const Card& card) {
         const std::string unread = is_readable_slice(card) ? unread_records(card) : "";
         return unread.empty() ? "" : "it is a MIG instance or a vGPU, so " + unread;
     }},
    {{"A resumed run has lost the readings of its earlier part.", Health::untested,
      Remedy::run_stress},
     [](const Card& card) {
         return contains(card.telemetry.unavailable, kEarlierReadings)
                    ? "the readings from before the run was resumed were lost with report.json"
                    : "";
     }},
    {{"NVML stops answering during the run.", Health::watch, Remedy::read_kernel_log},
     [](const Card& card) {
         return !card.telemetry.error.empty() && !card.telemetry.points.empty()
                    ? "the card's sensors stopped answering: " + card.telemetry.error
                    : "";
     }},
};

} // namespace

void add_start_signs(Signs& signs, const Card& card) {
    add_signs(signs, kStartChecks, card);
}

void add_evidence_signs(Signs& signs, const Card& card) {
    add_signs(signs, kEvidenceChecks, card);
}

void add_unread_record_signs(Signs& signs, const Card& card) {
    add_signs(signs, kReadingChecks, card);
}

RuleSection evidence_rules() {
    return {"Missing evidence", "", rules_in(kStartChecks, kEvidenceChecks, kReadingChecks)};
}

} // namespace culimit

// What a case that went wrong says of the card.
#include "model/health/health.h"
#include "model/health/rule_tables.h"

namespace culimit {
namespace {

constexpr std::size_t kMostCasesNamed = 3;

struct Failure {
    const Card& card;
    const Result& result;

    bool is(Outcome outcome) const { return result.seen.outcome == outcome; }
    bool is_wrong() const { return is(Outcome::wrong_result) || is(Outcome::out_of_bounds); }
    // Copies between GPUs have rules of their own.
    bool counts() const {
        return result.verdict == Verdict::fail && !result.inject && !is_peer_copy(result, card);
    }
    bool is_unplanned() const { return counts() && result.expect.empty(); }
    bool is_of_card() const { return is_unplanned() && tests_the_card(result); }
    bool is_of_cublas() const { return is_unplanned() && is_librarys_burn(result); }

    // A library's bug would be in each product of one scale, and so in every round but the first.
    bool is_intermittent() const {
        const LoadFigures load = result.seen.load.value_or(LoadFigures{});
        return load.right_rounds > 1U ||
               result.seen.mismatches.value_or(0) < load.products.value_or(0) / 2;
    }

    // A user's own case of the last two may be wrong by its parameters.
    bool is_of_card_or_driver() const {
        const bool is_built_in = tests_the_card(result) || result.probe == "index_width" ||
                                 result.probe == "launch_limit";
        return is_of_card() ||
               (is_unplanned() && (result.probe == "copy" || result.probe == "managed_fill")) ||
               (counts() && is_built_in && card.report.is_shipped(result));
    }
};

struct FailureRule {
    Rule rule;
    // It follows the case's id.
    std::string_view what;
    bool (*holds)(const Failure& failure);
};

// The first that holds counts.
const std::vector<FailureRule> kFailureRules{
    {{"The driver reports an uncorrected ECC error, in any case.", Health::bad, Remedy::reset},
     "met an uncorrected error",
     [](const Failure& one) { return one.result.seen.error == "CUDA_ERROR_ECC_UNCORRECTABLE"; }},
    {{"The driver reports an uncorrected NVLink error, in any case.", Health::bad,
      Remedy::check_nvlink},
     "met an uncorrected NVLink error",
     [](const Failure& one) { return one.result.seen.error == "CUDA_ERROR_NVLINK_UNCORRECTABLE"; }},
    {{"A display's watchdog ends a test of the card.", Health::untested, Remedy::leave_display},
     "was ended by the display's watchdog",
     [](const Failure& one) {
         return one.result.seen.error == kWatchdogError &&
                (one.is_of_card_or_driver() || one.is_of_cublas());
     }},
    {{"A burn with cuBLAS repeats one product, and it is wrong only at times.", Health::bad,
      Remedy::replace},
     "repeated one product, and got it wrong only at times",
     [](const Failure& one) {
         return one.is_of_cublas() && one.is(Outcome::wrong_result) && one.is_intermittent();
     }},
    {{"A burn with cuBLAS fails in any other way, which may be a bug of cuBLAS.", Health::untested,
      Remedy::isolate_library},
     "went wrong in the card or in cuBLAS",
     [](const Failure& one) { return one.is_of_cublas(); }},
    {{"A test of the card gives a wrong result.", Health::bad, Remedy::replace},
     "gave wrong results in culimit's own kernels",
     [](const Failure& one) { return one.is_of_card() && one.is_wrong(); }},
    {{"A test of the card causes a GPU fault.", Health::bad, Remedy::replace},
     "faulted in culimit's own kernels",
     [](const Failure& one) { return one.is_of_card() && one.is(Outcome::fault); }},
    {{"A test of the card times out.", Health::watch, Remedy::check_sharing},
     "did not end",
     [](const Failure& one) { return one.is_of_card() && one.is(Outcome::timeout); }},
    {{"A test of the card crashes or is refused. Or a `copy` or `managed_fill` case fails, or a "
      "built-in case of `index_width` or `launch_limit`. The cause may be the driver.",
      Health::untested, Remedy::isolate_driver},
     "went wrong in the card or in the driver",
     [](const Failure& one) { return one.is_of_card_or_driver(); }},
};

const Rule kFailedCollectiveRule{"In the GPU's own report: a collective between GPUs goes wrong. "
                                 "The verdict on its [node](#collectives) says more.",
                                 Health::untested, Remedy::isolate_nccl};

} // namespace

void add_collective_signs(Signs& signs, const Card& card) {
    const auto failed = std::ranges::find_if(card.report.cases, [](const Result& result) {
        return joins_gpus(result) && !result.is_right();
    });
    if (failed != card.report.cases.end()) {
        signs.push_back(kFailedCollectiveRule.sign(
            formatted("{} went wrong in this GPU, another, a link or NCCL: {}", failed->id,
                      failed->seen.reason)));
    }
}

void add_case_signs(Signs& signs, const Card& card) {
    Signs found;
    for (const Result& result : card.report.cases) {
        if (result.verdict != Verdict::fail && result.seen.error.empty()) {
            continue;
        }
        const auto met = std::ranges::find_if(kFailureRules, [&](const FailureRule& one) {
            return one.holds({card, result});
        });
        if (met != kFailureRules.end()) {
            found.push_back(
                met->rule.sign(formatted("{} {}: {}", result.id, met->what, result.seen.reason)));
        }
    }
    sort_worst_first(found);
    if (found.size() > kMostCasesNamed + 1) {
        found[kMostCasesNamed].text =
            formatted("{} more cases went wrong", with_commas(found.size() - kMostCasesNamed));
        found.resize(kMostCasesNamed + 1);
    }
    signs.insert(signs.end(), found.begin(), found.end());
}

RuleSection case_rules() {
    RuleSection section{
        "Results",
        "A *test of the card* is a case of `memory`, `burn`, `sm_storage`, `consensus`, `link`, "
        "`vector_add` "
        "or `grid`. For each case, the first rule that holds counts. Injected errors and your "
        "own cases with an `expect` do not count, and neither do failures of a library routine "
        "or of your own code.",
        rules_in(kFailureRules)};
    section.rules.push_back(kFailedCollectiveRule);
    return section;
}

} // namespace culimit

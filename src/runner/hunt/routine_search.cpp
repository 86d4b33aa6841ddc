#include "runner/hunt/routine_search.h"

namespace culimit {
namespace {

u64 knob(const char* name, u64 usual) {
    const char* const text = std::getenv(name);
    return text != nullptr ? std::stoul(text) : usual;
}
const u64 kFresh = knob("K_FRESH", 20), kVary = knob("K_VARY", 55),
          kStretch = knob("K_STRETCH", 60), kRivals = knob("K_RIVALS", 4),
          kShare = knob("K_SHARE", 6);

constexpr double kAskSeconds = 1.5e-4;
constexpr double kRoundSeconds = 0.008;
constexpr u64 kMostFruitlessRounds = 300;

u64 key_of(std::string_view identity, std::string_view aim) {
    return derive_salt(derive_salt(0, identity), aim);
}

// A lower rank that the library does not offer is no limit of the routine.
bool has_usual_ranks(const Call& call) {
    for (std::size_t at = 0; at < call.picks.size(); ++at) {
        if (call.routine->parameters[at].role == ParameterRole::rank && call.picks[at].value) {
            return false;
        }
    }
    return true;
}

} // namespace

RoutineSearch::RoutineSearch(const HuntTarget& target, Tester& tester, u64 seed)
    : target_(target), tester_(tester),
      drawer_(*target.routine, tester.facts(), derive_salt(seed, target.routine->name)) {}

bool RoutineSearch::is_exhausted() const {
    return fruitless_rounds_ >= kMostFruitlessRounds;
}

void RoutineSearch::adopt(const Result& result) {
    // A failure may have been cut off before it was shrunk.
    if (result.verdict == Verdict::pass || result.verdict == Verdict::skip) {
        const std::string_view kernels = detail_text(result, kKernelDetail);
        tried_.insert(key_of(kernels.empty() ? detail_text(result, kShapeClassDetail) : kernels,
                             detail_text(result, kAimDetail)));
    }
}

Call RoutineSearch::rare_seed() {
    Seed* rarest = &seeds_[drawer_.below(seeds_.size())];
    for (u64 rival = 1; rival < kRivals; ++rival) {
        Seed& other = seeds_[drawer_.below(seeds_.size())];
        rarest = other.visits < rarest->visits ? &other : rarest;
    }
    ++rarest->visits;
    return rarest->call;
}

std::optional<Candidate> RoutineSearch::draw(Kind kind, bool& is_known_legal) {
    const u64 origin = seeds_.empty() ? 0 : drawer_.below(100);
    is_known_legal = origin >= kFresh + kVary;
    Call call = origin < kFresh  ? drawer_.draw()
                : is_known_legal ? rare_seed()
                                 : drawer_.vary(rare_seed());
    std::optional<PlannedCall> planned = plan_call(call, tester_.facts());
    if (!planned || !drawer_.is_small(*planned) ||
        (!target_.library.empty() && planned->plan.library() != target_.library)) {
        return std::nullopt;
    }
    const bool is_stretched =
        kind == Kind::past_grid   ? drawer_.stretch_past_grid(call, planned->plan)
        : kind == Kind::long_size ? drawer_.stretch_size(call, planned->plan)
                                  : (is_known_legal || drawer_.chance(kStretch)) &&
                                        drawer_.stretch_stride(call, planned->plan);
    if (is_stretched) {
        // Where a stride cannot be stretched, the call may yet reach a new kernel.
        std::optional<PlannedCall> stretched = plan_call(call, tester_.facts());
        if (stretched || kind != Kind::small || is_known_legal) {
            planned = std::move(stretched);
        } else {
            call.stretch.reset();
        }
    }
    is_known_legal &= kind == Kind::small;
    return planned ? std::optional(Candidate{std::move(call), std::move(*planned)}) : std::nullopt;
}

bool RoutineSearch::is_new(const Candidate& candidate, bool is_known_legal) {
    const Call& call = candidate.call;
    if (candidate.preview.is_unsupported &&
        !(is_known_legal && call.stretch && has_usual_ranks(call))) {
        return false;
    }
    const std::string identity = candidate.identity();
    if (candidate.preview.refusal.empty() &&
        (!call.stretch || call.stretched().role != ParameterRole::size)) {
        const auto [found, is_first] =
            seeds_by_identity_.emplace(key_of(identity, {}), seeds_.size());
        if (is_first) {
            seeds_.push_back({call.unstretched()});
        } else if (Seed& seed = seeds_[found->second];
                   !is_known_legal && drawer_.below(++seed.visits + 1) == 0) {
            seed.call = call.unstretched();
        }
    }
    return tried_.insert(key_of(identity, candidate.aim())).second;
}

std::vector<Candidate> RoutineSearch::next_calls() {
    constexpr int kMostDraws = 200;
    const double ask_s = kAskSeconds + routine().set_up_seconds;
    std::vector<Kind> kinds(static_cast<std::size_t>(std::max(1.0, kRoundSeconds / ask_s)),
                            Kind::small);
    // These cost up to a thousand times as much, so each kind has a share of the time.
    for (const Kind costly : {Kind::past_grid, Kind::long_size}) {
        if (spent_on_s_.at(static_cast<std::size_t>(costly)) <
            static_cast<double>(kShare) / 100 * spent_s_) {
            kinds.push_back(costly);
        }
    }
    std::vector<Candidate> candidates;
    std::vector<bool> known_legal;
    for (const Kind kind : kinds) {
        for (int draws = 0; draws < kMostDraws; ++draws) {
            bool is_known_legal = false;
            if (std::optional<Candidate> drawn = draw(kind, is_known_legal)) {
                candidates.push_back(std::move(*drawn));
                known_legal.push_back(is_known_legal);
                break;
            }
        }
    }
    if (!candidates.empty()) {
        tester_.ask(candidates);
    }
    const std::size_t seeds_before = seeds_.size();
    std::vector<Candidate> fresh;
    for (std::size_t at = 0; at < candidates.size(); ++at) {
        if (is_new(candidates[at], known_legal[at])) {
            fresh.push_back(std::move(candidates[at]));
        }
    }
    const double seconds = ask_s * static_cast<double>(kinds.size());
    constexpr double kMemory = 0.97;
    yield_ = kMemory * yield_ +
             (1 - kMemory) * static_cast<double>(seeds_.size() - seeds_before) / seconds;
    fruitless_rounds_ = fresh.empty() ? fruitless_rounds_ + 1 : 0;
    spend(seconds);
    return fresh;
}

void RoutineSearch::charge(const Candidate& candidate) {
    const Call& call = candidate.call;
    const Kind kind = !call.stretch || call.stretched().role != ParameterRole::size ? Kind::small
                      : call.stretch->threshold.unit == Threshold::Unit::blocks ? Kind::past_grid
                                                                                : Kind::long_size;
    const double seconds = candidate.estimated_seconds();
    spent_on_s_.at(static_cast<std::size_t>(kind)) += seconds;
    spend(seconds);
}

void RoutineSearch::spend(double seconds) {
    // At this yield and above, a routine gets six times the time of one that yields nothing.
    constexpr double kFullYield = 100;
    spent_s_ += seconds;
    weighted_s_ += seconds / (1 + 5 * std::min(1.0, yield_ / kFullYield));
}

} // namespace culimit

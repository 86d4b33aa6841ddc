#include "runner/collective/collectives.h"

#include "support/environment_variable.h"

namespace culimit {
namespace {

constexpr u64 kMostRanksOfGpu = 8;

// So that a rank which is gone is named within the time-out.
double patience_of(double timeout_s) {
    return std::max(timeout_s / 2, 2.0);
}

// Each run scales its durations by itself.
u64 digest_of(Job job) {
    std::erase_if(job.params, [](const auto& param) { return param.first == kDurationParameter; });
    return derive_salt(job.salt, to_json_text(job.params));
}

} // namespace

void Collectives::reach(u64 position, bool is_collective) {
    if (!is_collective) {
        dismiss();
    }
    if (meeting_ != nullptr) {
        meeting_->reach(position);
    }
}

void Collectives::dismiss() {
    ranks_.clear();
    id_file_.clear();
}

Meeting& Collectives::meeting() {
    if (meeting_ == nullptr && !own_meeting_) {
        own_meeting_.emplace(Party{own_folder_.emplace().path(), {""}, {"this GPU"}});
    }
    return meeting_ != nullptr ? *meeting_ : own_meeting_.value();
}

Execution Collectives::execute(const Job& job, double timeout_s) {
    // The ranks need its memory, and in exclusive mode its place.
    supervisor_.dismiss();
    try {
        return meet_and_run(job, timeout_s);
    } catch (...) {
        dismiss();
        const Member self = meeting().party().self;
        meeting().raise({formatted("the run on {} was stopped", meeting().name_of_member(self)),
                         Outcome::not_run,
                         {self}});
        throw;
    }
}

Execution Collectives::meet_and_run(const Job& job, double timeout_s) {
    const auto gathered = meeting().gather({digest_of(job), id_file_}, patience_of(timeout_s),
                                           supervisor_.while_waiting());
    const Party& party = meeting().party();
    CollectiveFigures figures;
    if (party.nodes.size() > 1) {
        figures.nodes = party.nodes;
    }
    std::optional<Alarm> alarm;
    if (const auto* const arrivals = std::get_if<std::map<Member, Arrival>>(&gathered)) {
        const Seating seating = seat(job, *arrivals);
        if (seating.first_own == seating.end_own) {
            return Execution::skipped(
                {SkipCause::no_rank,
                 formatted("its {} are on other GPUs", counted(seating.ranks, "rank"))});
        }
        figures.ranks = seating.ranks;
        figures.gpus = seating.members.size();
        alarm = run_ranks(job, seating, timeout_s);
    } else {
        alarm = std::get<Alarm>(gathered);
    }

    Execution execution = alarm ? result_of(*alarm) : joint_result();
    if (alarm) {
        dismiss();
        for (const Member suspect :
             figures.nodes.empty() ? std::vector<Member>{} : alarm->suspects) {
            add_missing(figures.suspects, {party.nodes.at(suspect.node)});
        }
    }
    if (!execution.skip) {
        LoadFigures& load =
            execution.seen.load ? *execution.seen.load : execution.seen.load.emplace();
        const CollectiveFigures rates = load.collective.value_or(CollectiveFigures{});
        figures.time_ms = rates.time_ms;
        figures.algorithm_gb_per_s = rates.algorithm_gb_per_s;
        figures.bus_gb_per_s = rates.bus_gb_per_s;
        load.collective = std::move(figures);
    }
    return execution;
}

Collectives::Seating Collectives::seat(const Job& job, const std::map<Member, Arrival>& arrivals) {
    const auto asked =
        static_cast<u64>(std::get<i64>(parameter_named(job.params, kRanksParameter)));
    const u64 ranks = asked != 0 ? asked : arrivals.size();
    const u64 gpus = std::min(ranks, arrivals.size());
    Seating seating{.ranks = static_cast<u32>(ranks)};
    bool keeps_communicator = !id_file_.empty() && held_ranks_ == ranks;
    for (const auto& [member, arrival] : arrivals) {
        const u64 place = seating.members.size();
        if (place == gpus) {
            break;
        }
        if (member == meeting().party().self) {
            seating.first_own = static_cast<u32>(place * ranks / gpus);
            seating.end_own = static_cast<u32>((place + 1) * ranks / gpus);
        }
        seating.members.push_back(member);
        keeps_communicator &= arrival.communicator == id_file_;
    }
    if (!keeps_communicator) {
        dismiss();
    }
    held_ranks_ = seating.ranks;
    seating.id_file = id_file_ =
        keeps_communicator ? id_file_ : meeting().file_of_gathering("id").filename().string();
    return seating;
}

Named<std::string> Collectives::variables_of(u32 rank, const Seating& seating) {
    const bool is_one_node = meeting().party().nodes.size() == 1;
    const bool shares_gpus = seating.ranks > seating.members.size();
    Named<std::string> variables;
    if (shares_gpus) {
        // NCCL allows two ranks on one GPU only if it takes them to be on different hosts.
        variables.emplace_back("NCCL_HOSTID", formatted("culimit-rank-{}", rank));
    }
    if (shares_gpus && is_one_node) {
        variables.emplace_back("NCCL_IB_DISABLE", "1");
        variables.emplace_back("NCCL_NET", "Socket");
    }
    if (is_one_node && (shares_gpus || environment_variable("NCCL_SOCKET_IFNAME").empty())) {
        variables.emplace_back("NCCL_SOCKET_IFNAME", "lo");
    }
    return variables;
}

std::optional<Alarm> Collectives::run_ranks(const Job& job, const Seating& seating,
                                            double timeout_s) {
    const DeviceFacts& facts = supervisor_.stack().devices.front();
    const u64 own_ranks = seating.end_own - seating.first_own;
    Job of_rank = job;
    entry_named(of_rank.params, kRanksParameter) = i64{seating.ranks};
    if (own_ranks > kMostRanksOfGpu) {
        return meeting().raise(
            {.reason = formatted("at most {} ranks can share a GPU", kMostRanksOfGpu),
             .skip = SkipCause::unsupported});
    }
    if (const u64 bytes =
            checked_multiply(footprint_of(make_plan(of_rank, facts)).total, own_ranks);
        bytes > job.memory_limit.value_or(bytes)) {
        return meeting().raise(
            {.reason =
                 formatted("the ranks of a GPU need {} of memory, which is more than --max-memory",
                           human_bytes(bytes)),
             .skip = SkipCause::max_memory});
    }
    for (u32 rank = seating.first_own; rank < seating.end_own; ++rank) {
        if (ranks_.size() < own_ranks) {
            ranks_.emplace_back(rank, supervisor_, variables_of(rank, seating));
        }
        of_rank.seat = {rank, meeting().party().folder / seating.id_file};
        of_rank.injection = rank + 1 == seating.ranks ? job.injection : std::nullopt;
        ranks_[rank - seating.first_own].begin(of_rank, make_plan(of_rank, facts), timeout_s);
    }
    return watch_ranks(ranks_, meeting(), seating.members, patience_of(timeout_s),
                       supervisor_.while_waiting());
}

// That of the first rank that was wrong, or else of the slowest.
Execution Collectives::joint_result() {
    const auto order_of = [](Rank& rank) {
        const Observation& seen = rank.result()->seen;
        return std::pair(seen.outcome != Outcome::ok,
                         seen.outcome != Outcome::ok
                             ? 0
                             : seen.load.value().collective.value().time_ms.value_or(0));
    };
    Rank& telling = *std::ranges::max_element(ranks_, {}, order_of);
    Execution execution = *telling.result();
    execution.seen.checked = 0;
    for (Rank& rank : ranks_) {
        *execution.seen.checked += rank.result()->seen.checked.value_or(0);
    }
    if (execution.seen.outcome != Outcome::ok) {
        execution.seen.reason =
            formatted("on rank {}, {}", telling.number(), execution.seen.reason);
    }
    return execution;
}

// A run that is not to blame could only not test.
Execution Collectives::result_of(const Alarm& alarm) {
    if (alarm.skip) {
        return Execution::skipped({*alarm.skip, alarm.reason});
    }
    Execution execution;
    for (Rank& rank : ranks_) {
        const Execution* const ended = rank.result();
        if (ended != nullptr && has_finished(*ended) && ended->seen.outcome != Outcome::ok) {
            return *ended;
        }
        execution = ended != nullptr && ended->seen.outcome == alarm.outcome ? *ended : execution;
    }
    const bool is_own = alarm.suspects.empty() || contains(alarm.suspects, meeting().party().self);
    execution.seen.reason = alarm.reason;
    execution.seen.outcome = is_own ? alarm.outcome : Outcome::not_run;
    execution.harness_error = execution.seen.outcome == Outcome::not_run;
    return execution;
}

} // namespace culimit

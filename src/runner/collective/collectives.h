// Runs the cases of the probe `collective` together with the other runs of a meeting.
#pragma once

#include "runner/collective/rank_watch.h"
#include "support/programs.h"

namespace culimit {

class Collectives {
public:
    // `meeting` is null for a run that has no other beside it.
    Collectives(Supervisor& supervisor, Meeting* meeting)
        : supervisor_(supervisor), meeting_(meeting) {}

    // Before each case of the run, whatever its probe. The ranks are kept from one collective to
    // the next.
    void reach(u64 position, bool is_collective);

    Execution execute(const Job& job, double timeout_s);

private:
    // Who has which ranks.
    struct Seating {
        std::vector<Member> members;
        u32 ranks;
        u32 first_own;
        u32 end_own;
        std::string id_file;
    };

    Meeting& meeting();
    Execution meet_and_run(const Job& job, double timeout_s);
    Seating seat(const Job& job, const std::map<Member, Arrival>& arrivals);
    Named<std::string> variables_of(u32 rank, const Seating& seating);
    std::optional<Alarm> run_ranks(const Job& job, const Seating& seating, double timeout_s);
    Execution joint_result();
    Execution result_of(const Alarm& alarm);
    void dismiss();

    Supervisor& supervisor_;
    Meeting* meeting_;
    // Of a run that is alone.
    std::optional<WorkFolder> own_folder_;
    std::optional<Meeting> own_meeting_;
    std::deque<Rank> ranks_;
    // Of the communicator that `ranks_` hold.
    std::string id_file_;
    u32 held_ranks_ = 0;
};

} // namespace culimit

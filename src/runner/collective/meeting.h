// How the runs on several GPUs, of one node or many, find each other for a collective. They have
// only a folder in common. Each writes files of its own there, and no clocks are compared.
#pragma once

#include "model/result/outcome.h"
#include "support/files.h"

#include <functional>
#include <map>
#include <mutex>
#include <thread>

namespace culimit {

// A run, by its node's place in the list of nodes, and its GPU's among those of the node.
struct Member {
    u64 node = 0;
    u64 gpu = 0;

    auto operator<=>(const Member&) const = default;
    static void fields(auto& self, auto&& visit) {
        visit("node", self.node);
        visit("gpu", self.gpu);
    }
};

struct Party {
    fs::path folder;
    std::vector<std::string> nodes;
    // The GPUs of this node, as people know them.
    std::vector<std::string> gpus;
    Member self;
};

// Why a collective cannot finish. The first to know tells the rest.
struct Alarm {
    std::string reason;
    Outcome outcome = Outcome::not_run;
    std::vector<Member> suspects;
    std::optional<SkipCause> skip;

    static void fields(auto& self, auto&& visit) {
        visit("reason", self.reason);
        visit("outcome", self.outcome);
        visit("suspects", self.suspects);
        visit("skip", self.skip);
    }
};

// A run rewrites this several times a second.
struct Vitals {
    std::string gpu;
    u64 pulse = 0;
    // Of its case, among those of all its runs.
    u64 position = 0;
    // Of its slowest rank in that case.
    u64 rank = 0;
    u64 heartbeats = 0;
    bool has_left = false;

    static void fields(auto& self, auto&& visit) {
        visit("gpu", self.gpu);
        visit("pulse", self.pulse);
        visit("position", self.position);
        visit("rank", self.rank);
        visit("heartbeats", self.heartbeats);
        visit("has_left", self.has_left);
    }
};

struct Arrival {
    // Of what it means to run.
    u64 digest = 0;
    // The id file of the communicator that its ranks still hold.
    std::string communicator;
    u64 gpus_of_node = 0;

    static void fields(auto& self, auto&& visit) {
        visit("digest", self.digest);
        visit("communicator", self.communicator);
        visit("gpus_of_node", self.gpus_of_node);
    }
};

class Meeting {
public:
    explicit Meeting(Party party);
    Meeting(const Meeting&) = delete;
    Meeting& operator=(const Meeting&) = delete;
    ~Meeting();

    const Party& party() const { return party_; }
    // Such as "GPU-1a2b3c4d of node7".
    std::string name_of_member(Member member);

    // With several toolkits, it makes one run after another.
    void begin_next_run();
    // A case that it passes is one that nobody need wait for it at.
    void reach(u64 position);
    void note_progress(u64 rank, u64 heartbeats);

    // Waits for all, for as long as each is alive and on its way. Gives an alarm where one is not.
    std::variant<std::map<Member, Arrival>, Alarm> gather(Arrival own, double patience_s,
                                                          const std::function<void()>& waiting);

    // The rest is about the last gathering.
    fs::path file_of_gathering(std::string_view ending) const;
    std::optional<Alarm> alarm() const;
    // Gives the one that counts, which may be another's.
    Alarm raise(const Alarm& raised) const;
    // An alarm for those of them that have shown no sign of life for so long.
    std::optional<Alarm> find_silent(const std::vector<Member>& members, double patience_s);
    // Whether each has left, or has been seen alive at that time or later.
    bool has_seen_since(const std::vector<Member>& members, double time_s);
    // Of those that are still at this case.
    std::map<Member, Vitals> vitals_of(const std::vector<Member>& members);

private:
    struct Sighting {
        Vitals vitals;
        // When its pulse last changed, or it was first looked for.
        double at_s = 0;
    };

    fs::path vitals_file(Member member) const;
    void publish();
    const Sighting& look_at(Member member);
    bool is_silent(Member member, double patience_s);
    std::string reason_not_to_wait(Member member, double patience_s);
    std::variant<Arrival, Alarm> await(Member member, double patience_s,
                                       const std::function<void()>& waiting);

    Party party_;
    std::mutex own_lock_;
    Vitals own_;
    u64 first_position_ = 0;
    // A case may be run several times.
    u64 gatherings_of_case_ = 0;
    std::map<Member, Sighting> sightings_;
    std::jthread pulse_;
};

} // namespace culimit

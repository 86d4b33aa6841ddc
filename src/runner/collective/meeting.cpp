#include "runner/collective/meeting.h"

#include "support/clock.h"
#include "support/json.h"

#include <condition_variable>
#include <fstream>
#include <unistd.h>

namespace culimit {
namespace {

constexpr std::chrono::milliseconds kPulseInterval{250};

// None where it is not there, or not whole yet.
template <class Note> std::optional<Note> read_note(const fs::path& file) {
    // Opening the folder makes a network file system look again.
    std::error_code ignored;
    const fs::directory_iterator refreshed(file.parent_path(), ignored);
    try {
        return from_json_text<Note>(joined(read_lines(file), ""));
    } catch (const ValueError&) {
        return std::nullopt;
    }
}

} // namespace

Meeting::Meeting(Party party)
    : party_(std::move(party)), own_{.gpu = party_.gpus.at(party_.self.gpu)},
      pulse_([this](const std::stop_token& stop) {
          std::mutex unshared;
          std::unique_lock lock(unshared);
          std::condition_variable_any sleeper;
          do {
              publish();
          } while (
              !sleeper.wait_for(lock, stop, kPulseInterval, [&] { return stop.stop_requested(); }));
      }) {}

// NOLINTNEXTLINE(bugprone-exception-escape): text that is not UTF-8 is replaced, and not refused.
Meeting::~Meeting() {
    pulse_ = {};
    own_.has_left = true;
    publish();
}

fs::path Meeting::vitals_file(Member member) const {
    return party_.folder / formatted("{}-{}.vitals", member.node, member.gpu);
}

// It need not reach the disk, and a failure shows as silence.
void Meeting::publish() {
    std::unique_lock lock(own_lock_);
    ++own_.pulse;
    const std::string text = to_json_text(own_);
    lock.unlock();
    const fs::path file = vitals_file(party_.self);
    const fs::path draft = file.string() + ".part";
    std::ofstream(draft) << text;
    std::error_code ignored;
    fs::rename(draft, file, ignored);
}

void Meeting::begin_next_run() {
    constexpr u64 kPositionsOfRun = u64{1} << 32;
    first_position_ += kPositionsOfRun;
    reach(0);
}

void Meeting::reach(u64 position) {
    const std::lock_guard lock(own_lock_);
    own_.position = first_position_ + position;
    own_.heartbeats = gatherings_of_case_ = 0;
}

void Meeting::note_progress(u64 rank, u64 heartbeats) {
    const std::lock_guard lock(own_lock_);
    own_.rank = rank;
    own_.heartbeats = heartbeats;
}

const Meeting::Sighting& Meeting::look_at(Member member) {
    Sighting& seen = sightings_.try_emplace(member, Sighting{{}, running_seconds()}).first->second;
    if (const std::optional<Vitals> now = read_note<Vitals>(vitals_file(member));
        now && now->pulse != seen.vitals.pulse) {
        seen = {*now, running_seconds()};
    }
    return seen;
}

std::string Meeting::name_of_member(Member member) {
    const bool is_here = member.node == party_.self.node;
    const std::string gpu = is_here ? party_.gpus.at(member.gpu) : look_at(member).vitals.gpu;
    const std::string& node = party_.nodes.at(member.node);
    return party_.nodes.size() == 1 ? gpu : gpu.empty() ? node : formatted("{} of {}", gpu, node);
}

bool Meeting::is_silent(Member member, double patience_s) {
    const Sighting& seen = look_at(member);
    return member != party_.self && !seen.vitals.has_left &&
           running_seconds() > seen.at_s + patience_s;
}

std::string Meeting::reason_not_to_wait(Member member, double patience_s) {
    const bool is_dead = is_silent(member, patience_s);
    const Vitals& seen = sightings_.at(member).vitals;
    return seen.has_left                   ? "its run has ended"
           : seen.position > own_.position ? "it left this case out"
           : !is_dead                      ? ""
           : seen.pulse == 0 ? "its run did not start within " + human_seconds(patience_s)
                             : "its run has shown no sign of life for " + human_seconds(patience_s);
}

std::variant<Arrival, Alarm> Meeting::await(Member member, double patience_s,
                                            const std::function<void()>& waiting) {
    const fs::path file = file_of_gathering(formatted("{}-{}.arrival", member.node, member.gpu));
    for (;; std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
        // First, since it may arrive and be gone between the two looks.
        const std::string cause = reason_not_to_wait(member, patience_s);
        if (const std::optional<Arrival> arrival = read_note<Arrival>(file)) {
            return *arrival;
        }
        if (const std::optional<Alarm> raised = alarm()) {
            return *raised;
        }
        if (!cause.empty()) {
            return raise({formatted("{} never arrived: {}", name_of_member(member), cause),
                          Outcome::not_run,
                          {member}});
        }
        waiting();
    }
}

std::variant<std::map<Member, Arrival>, Alarm>
Meeting::gather(Arrival own, double patience_s, const std::function<void()>& waiting) {
    ++gatherings_of_case_;
    own.gpus_of_node = party_.gpus.size();
    replace_file(file_of_gathering(formatted("{}-{}.arrival", party_.self.node, party_.self.gpu)),
                 to_json_text(own));
    std::map<Member, Arrival> arrivals;
    for (u64 node = 0; node < party_.nodes.size(); ++node) {
        for (u64 gpu = 0; gpu == 0 || gpu < arrivals.at({node, 0}).gpus_of_node; ++gpu) {
            const Member member{node, gpu};
            const std::variant<Arrival, Alarm> answer = await(member, patience_s, waiting);
            if (const Alarm* const raised = std::get_if<Alarm>(&answer)) {
                return *raised;
            }
            arrivals[member] = std::get<Arrival>(answer);
            if (arrivals[member].digest != own.digest) {
                return raise({formatted("{} and {} were given different scenarios or seeds",
                                        name_of_member(party_.self), name_of_member(member))});
            }
        }
    }
    return arrivals;
}

fs::path Meeting::file_of_gathering(std::string_view ending) const {
    return party_.folder / formatted("case-{}-{}.{}", own_.position, gatherings_of_case_, ending);
}

std::optional<Alarm> Meeting::alarm() const {
    return read_note<Alarm>(file_of_gathering("alarm"));
}

Alarm Meeting::raise(const Alarm& raised) const {
    const fs::path own =
        file_of_gathering(formatted("{}-{}.alarm", party_.self.node, party_.self.gpu));
    replace_file(own, to_json_text(raised));
    // Only the first link is made.
    std::error_code ignored;
    fs::create_hard_link(own, file_of_gathering("alarm"), ignored);
    return alarm().value_or(raised);
}

std::optional<Alarm> Meeting::find_silent(const std::vector<Member>& members, double patience_s) {
    Alarm found;
    std::ranges::copy_if(members, std::back_inserter(found.suspects),
                         [&](Member member) { return is_silent(member, patience_s); });
    if (found.suspects.empty()) {
        return std::nullopt;
    }
    found.reason = formatted("the run on {} has shown no sign of life for {}",
                             name_of_member(found.suspects.front()), human_seconds(patience_s));
    return found;
}

bool Meeting::has_seen_since(const std::vector<Member>& members, double time_s) {
    return std::ranges::all_of(members, [&](Member member) {
        const Sighting& seen = look_at(member);
        return seen.vitals.has_left || seen.at_s >= time_s;
    });
}

std::map<Member, Vitals> Meeting::vitals_of(const std::vector<Member>& members) {
    std::map<Member, Vitals> found;
    for (const Member member : members) {
        if (const Vitals& seen = look_at(member).vitals;
            seen.position == own_.position && !seen.has_left) {
            found[member] = seen;
        }
    }
    return found;
}

} // namespace culimit

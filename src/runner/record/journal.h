// A run's record as it goes, one JSON object a line: the head, then each case's start and result.
// A hunt adds each finding whenever it changes.
#pragma once

#include "model/result/hunt_record.h"
#include "model/result/run_head.h"
#include "support/files.h"

namespace culimit {

inline constexpr std::string_view kJournalFile = "journal.jsonl";

struct JournalContent {
    RunHead head;
    std::vector<Result> results;
    std::vector<Finding> findings;
    // The failures that the hunt did not live to make findings of.
    std::vector<Result> unfiled;
    // The case that was running when the run died.
    std::string in_flight;
    // Up to the end of the last whole line.
    u64 whole_bytes = 0;
};

// Throws InputError for a journal that is damaged or of a newer format.
JournalContent read_journal(const fs::path& file);

// Holds the file's lock, so that two runs cannot share a folder. Writing throws CannotTest, and
// leaves the journal as it was before the case in flight, which a resumed run then tries again.
class Journal {
public:
    // Both throw InputError; `create` also where the file exists.
    static Journal create(const fs::path& file, const RunHead& head);
    static Journal lock(const fs::path& file);

    // Drops the part of a line that a killed run left.
    void cut_to(u64 whole_bytes);

    void start(const std::string& id);
    void finish(const Result& result);
    // `filed` is the id of the failure that it accounts for.
    void note(const Finding& finding, const std::string& filed);
    // The case was ended from outside through no fault of its own, so a resumed run tries it again.
    void abandon(const std::string& id);

    // Lines survive the process as soon as they are written; after this, a crash of the machine.
    void sync();

private:
    Journal(fs::path file, int flags);
    void append(std::string line);

    fs::path file_;
    FileDescriptor descriptor_;
    // Its size without the start of the case in flight.
    u64 settled_bytes_ = 0;
    u64 bytes_ = 0;
    bool unsynced_ = false;
};

} // namespace culimit

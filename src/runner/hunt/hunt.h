// One hunt: the searches of its routines take turns until its budget is spent.
#pragma once

#include "runner/hunt/routine_search.h"

#include <list>

namespace culimit {

struct HuntListener {
    std::function<void(const Finding& finding)> found;
    // Several times a second.
    std::function<void()> still_running;
};

class Hunt {
public:
    // `earlier` is what the hunt that it resumes recorded, if any.
    Hunt(Recorder& recorder, JournalContent* earlier);

    // As the Recorder has it. It hunts until the report's time has reached `until_s`.
    bool carry_out(const HuntListener& listener, double until_s);

private:
    void adopt(JournalContent& earlier);
    std::string& ended(const RoutineSearch& search);
    RoutineSearch* next_search();
    void hunt_once(RoutineSearch& search, const HuntListener& listener);
    void file(Tried failure, const HuntListener& listener);
    void leave_out(LeftOut call);
    bool is_over() const;

    Recorder& recorder_;
    HuntRecord& record_;
    Tester tester_;
    std::list<RoutineSearch> searches_;
    double until_s_ = 0;
};

} // namespace culimit

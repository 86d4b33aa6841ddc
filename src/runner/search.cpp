#include "runner/search.h"

#include "runner/verdict.h"
#include "support/bisect.h"

namespace culimit {
namespace {

struct Point {
    i64 value;
    Result result;

    bool is_ok() const { return result.seen.outcome == Outcome::ok; }
    // Such a point tells nothing of where the limit is.
    bool is_void() const {
        return result.verdict == Verdict::skip || result.verdict == Verdict::error;
    }
};

class Search {
public:
    Search(const Case& searching, Attempts& attempts, const DeviceFacts& facts)
        : searching_(searching), range_(searching.search.value()),
          name_(searching.spec->search.value().name), attempts_(attempts), facts_(facts) {}

    Result run() {
        Point low = try_at(range_.from);
        if (low.is_void()) {
            return stopped_at(low);
        }
        const i64 reach = last_allowed();
        Point high = reach != range_.from ? try_at(reach) : low;
        if (high.is_void()) {
            return stopped_at(high);
        }
        if (low.is_ok() == high.is_ok()) {
            return low.is_ok() ? right_throughout(high) : right_nowhere(low);
        }
        return low.is_ok() ? narrow(std::move(low), std::move(high))
                           : narrow(std::move(high), std::move(low));
    }

private:
    std::string at(i64 value) const { return formatted("{} = {}", name_, with_commas(value)); }
    std::optional<Skip> obstacle_at(i64 value) const {
        return attempts_.obstacle(case_at(searching_, value, facts_));
    }

    Point try_at(i64 value) {
        const Case tried = case_at(searching_, value, facts_);
        return {value, judge(tried, attempts_.attempt(tried, false))};
    }

    // Nothing is run to find it.
    i64 last_allowed() {
        blocker_ = obstacle_at(range_.to);
        const auto is_blocked = [&](i64 value) { return obstacle_at(value).has_value(); };
        return blocker_ ? bisect({range_.from, range_.to}, is_blocked).good : range_.to;
    }

    Result narrow(Point good, Point bad) {
        // A failure that the scenario does not declare counts, wherever the pair ends up.
        std::optional<Point> undeclared;
        const auto note = [&](const Point& point) {
            undeclared =
                point.result.verdict == Verdict::fail && !point.is_ok() ? point : undeclared;
            return point;
        };
        Point last = note(bad);
        bisect({good.value, bad.value}, [&](i64 value) -> std::optional<bool> {
            last = note(try_at(value));
            if (last.is_void()) {
                return std::nullopt;
            }
            (last.is_ok() ? good : bad) = last;
            return !last.is_ok();
        });
        if (last.is_void()) {
            return stopped_at(undeclared ? *undeclared : last);
        }
        Result result = stopped_at(undeclared ? *undeclared : bad);
        result.limit = Limit{name_,
                             good.value,
                             bad.value,
                             good.result.bytes,
                             good.result.seen.checked.value_or(0),
                             facts_.total_memory,
                             facts_.free_memory};
        return result;
    }

    Result stopped_at(const Point& point) const {
        Result result = point.result;
        result.seen.reason = formatted("at {}: {}", at(point.value), result.seen.reason);
        return result;
    }

    Result right_throughout(const Point& high) const {
        Result result = high.result;
        result.seen.reason = formatted("no limit found: it is right at {} and at {}",
                                       at(range_.from), with_commas(high.value));
        if (blocker_) {
            result.seen.reason += formatted(", where a safety limit came first; at {} it {}",
                                            with_commas(range_.to), blocker_->reason);
        }
        if (blocker_ || searching_.spec->expect.empty()) {
            result.verdict = Verdict::skip;
            result.skip = SkipCause::no_limit;
        }
        return result;
    }

    Result right_nowhere(const Point& low) const {
        Result result = stopped_at(low);
        result.seen.reason = "no limit found: it is right at neither end; " + result.seen.reason;
        result.verdict = Verdict::fail;
        if (result.seen.error == kOutOfMemory) {
            result.verdict = Verdict::skip;
            result.skip = SkipCause::memory;
        }
        return result;
    }

    const Case& searching_;
    const SearchRange& range_;
    const std::string& name_;
    Attempts& attempts_;
    const DeviceFacts& facts_;
    std::optional<Skip> blocker_;
};

} // namespace

Result run_search(const Case& searching, Attempts& attempts, const DeviceFacts& facts) {
    return Search(searching, attempts, facts).run();
}

} // namespace culimit

#include "scenario/sweep.h"

namespace culimit {
namespace {

// One axis's values, given the axes before it.
class AxisValues {
public:
    AxisValues(const SweepAxis& axis, Scope scope)
        : list_(std::get_if<std::vector<Setting>>(&axis.values)),
          range_(std::get_if<SweepRange>(&axis.values)) {
        if (list_ != nullptr) {
            count_ = list_->size();
            return;
        }
        from_ = scope.integer(range_->from);
        step_ = scope.integer(range_->step);
        // A value that comes from the device would give an id that differs between GPUs.
        label_by_position_ = scope.used_device();
        count_ = range_count(scope.integer(range_->to));
    }

    u128 count() const { return count_; }

    Setting at(u64 position) const {
        if (list_ != nullptr) {
            return (*list_)[position];
        }
        const Number value = range_->multiplies ? Number(step_).to_the_power(position) * from_
                                                : Number(step_) * position + from_;
        Setting setting = integer_setting(range_->from.place, value.to_integer());
        if (label_by_position_) {
            const std::string& from = range_->from.written;
            const std::string& step = range_->step.written;
            setting.written = position == 0        ? from
                              : range_->multiplies ? formatted("{}*{}^{}", from, step, position)
                                                   : formatted("{}+{}*{}", from, position, step);
        }
        return setting;
    }

private:
    u128 range_count(i64 to) const {
        if (to < from_) {
            range_->to.place.fail(formatted("the range ends at {}, below its start at {}",
                                            with_commas(to), with_commas(from_)));
        }
        if (!range_->multiplies) {
            if (step_ < 1) {
                range_->step.place.fail("a step is at least 1");
            }
            return static_cast<u128>((i128{to} - from_) / step_) + 1;
        }
        if (step_ < 2 || from_ < 1) {
            range_->step.place.fail("a factor is at least 2, and its range starts at 1 or more");
        }
        u128 count = 0;
        for (i128 value = from_; value <= to; value *= step_) {
            ++count;
        }
        return count;
    }

    const std::vector<Setting>* list_;
    const SweepRange* range_;
    i64 from_ = 0;
    i64 step_ = 1;
    bool label_by_position_ = false;
    u128 count_ = 0;
};

bool has_names(const SweepAxis& axis) {
    const SweepRange* const range = std::get_if<SweepRange>(&axis.values);
    return range != nullptr && !(names_in(range->from.expression()).empty() &&
                                 names_in(range->to.expression()).empty() &&
                                 names_in(range->step.expression()).empty());
}

// The axes before `free_from` are walked, since a later range may depend on them.
u64 count_from(const CaseSpec& spec, const FactValues* facts, Named<Setting>& point,
               std::size_t free_from, u64 limit) {
    if (point.size() == spec.sweep.size()) {
        return 1;
    }
    const SweepAxis& axis = spec.sweep[point.size()];
    const AxisValues values(axis, Scope(spec, point, facts));
    const bool is_free = point.size() >= free_from;
    // Each value leads to a point at least.
    if (values.count() > limit || point.size() + 1 == spec.sweep.size()) {
        return static_cast<u64>(std::min(values.count(), u128{limit} + 1));
    }
    u128 points = 0;
    for (u64 position = 0; position < (is_free ? 1 : values.count()) && points <= limit;
         ++position) {
        point.emplace_back(axis.name, values.at(position));
        points += count_from(spec, facts, point, free_from, limit) * (is_free ? values.count() : 1);
        point.pop_back();
    }
    return static_cast<u64>(std::min(points, u128{limit} + 1));
}

void walk(const CaseSpec& spec, const FactValues* facts, Named<Setting>& point,
          const std::function<void(const Named<Setting>&)>& visit) {
    if (point.size() == spec.sweep.size()) {
        visit(point);
        return;
    }
    const SweepAxis& axis = spec.sweep[point.size()];
    const AxisValues values(axis, Scope(spec, point, facts));
    for (u64 position = 0; position < values.count(); ++position) {
        point.emplace_back(axis.name, values.at(position));
        walk(spec, facts, point, visit);
        point.pop_back();
    }
}

} // namespace

Setting integer_setting(const Place& place, i64 value) {
    return {place, std::to_string(value), {.constant = Number(value)}};
}

u64 count_points(const CaseSpec& spec, const FactValues* facts, u64 limit) {
    std::size_t free_from = 0;
    for (std::size_t at = 0; at < spec.sweep.size(); ++at) {
        free_from = has_names(spec.sweep[at]) ? at : free_from;
    }
    Named<Setting> point;
    return count_from(spec, facts, point, free_from, limit);
}

void for_each_point(const CaseSpec& spec, const FactValues* facts,
                    const std::function<void(const Named<Setting>&)>& visit) {
    Named<Setting> point;
    walk(spec, facts, point, visit);
}

} // namespace culimit

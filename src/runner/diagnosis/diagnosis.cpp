#include "runner/diagnosis/diagnosis.h"

#include "probes/probe.h"
#include "runner/diagnosis/clues.h"

namespace culimit {
namespace {

constexpr u64 kLongestTail = 1 << 16;

Named<u64> numbers_of(const UserCall& call, const Named<Scalar>& values) {
    Named<u64> numbers;
    const auto add = [&](const std::string& name, i128 value) {
        if (value > 1 && std::none_of(numbers.begin(), numbers.end(),
                                      [&](const auto& one) { return one.second == value; })) {
            numbers.emplace_back(name, static_cast<u64>(value));
        }
    };
    for (const auto& [name, value] : values) {
        if (std::holds_alternative<i64>(value) && find_probe(kKernelProbe).find(name) == nullptr) {
            add(name, std::get<i64>(value));
        }
    }
    for (const UserArgument& argument : call.arguments) {
        if (!argument.count && !is_floating(argument.type)) {
            add(argument.name, integer_value(argument.type, argument.bits));
        } else if (argument.shape.size() > 1) {
            add(formatted("the row length of '{}'", argument.name), argument.row_length());
        }
    }
    return numbers;
}

Clues gather_clues(const Plan& plan, const Named<Scalar>& values, const Observation& seen) {
    const std::vector<const Launch*> launches = plan.all<Launch>();
    Clues clues{plan, seen, launches.empty() ? LaunchShape{{0, 0, 0}} : launches.front()->shape,
                nullptr, numbers_of(plan.code().call, values)};
    for (const Buffer& buffer : plan.buffers) {
        clues.buffer = buffer.name == seen.buffer ? &buffer : clues.buffer;
    }
    if (seen.outcome != Outcome::wrong_result) {
        return clues;
    }
    clues.starts = {static_cast<u64>(seen.first_bad.value())};
    if (const Scalar* const later = find_named(seen.details, kUnwrittenFrom)) {
        clues.unwritten_from = clues.starts.emplace_back(std::get<i64>(*later));
    } else if (seen.unwritten == seen.mismatches) {
        clues.unwritten_from = clues.starts.front();
    }
    return clues;
}

void look_for_stray_access(const Clues& clues, std::vector<Diagnosis>& found) {
    const Observation& seen = clues.seen;
    if (seen.outcome == Outcome::out_of_bounds && clues.buffer == nullptr) {
        found.push_back({Cause::stray_access,
                         "a write far outside the buffers. The guard 'net' cannot tell "
                         "the address; --sanitize names the line"});
    } else if (seen.outcome == Outcome::out_of_bounds) {
        const u64 threads = clues.shape.threads();
        const bool reaches_last_thread =
            threads != 0 && seen.last_bad == static_cast<i64>(threads) - 1;
        found.push_back(
            {Cause::overrun,
             seen.first_bad < 0 ? formatted("an underrun of '{}', by an index below 0", seen.buffer)
             : reaches_last_thread
                 ? formatted("an overrun of '{}' for lack of a bounds check: {} ran over its {}",
                             seen.buffer, counted(threads, "thread"),
                             counted(clues.buffer->capacity(), "element"))
                 : formatted("an overrun of '{}', or a 'count' too small for it", seen.buffer)});
    } else if (seen.error == "CUDA_ERROR_ILLEGAL_ADDRESS") {
        found.push_back({Cause::stray_access,
                         "any access outside the buffers. The GPU does not report the "
                         "address of a fault; --sanitize names the line"});
    } else if (seen.outcome == Outcome::wrong_result && !seen.check) {
        found.push_back(
            {Cause::input_written, formatted("a write to the input '{}'. If that is meant, give it "
                                             "an 'expect' or a 'check', or \"check\": false",
                                             seen.buffer)});
    }
}

void look_for_grid_limit(const Clues& clues, const DeviceFacts& facts,
                         std::vector<Diagnosis>& found) {
    const Dim3& grid = clues.shape.grid;
    for (const auto& [axis, blocks, limit] :
         {std::tuple('y', grid.y, facts.max_grid_y), std::tuple('z', grid.z, facts.max_grid_z)}) {
        const u64 from = clues.unwritten_from.value_or(0);
        if (clues.seen.outcome == Outcome::refused && blocks > limit) {
            found.push_back(
                {Cause::grid_limit,
                 formatted("a size that outgrew grid {}: it needs {} there, and {} is the most",
                           axis, counted(blocks, "block"), with_commas(limit))});
        } else if (blocks == limit && from != 0 && from % limit == 0) {
            found.push_back(
                {Cause::grid_limit,
                 formatted("a grid {} clamped to its limit, with no loop over the rest: "
                           "nothing is written from {} x {} on",
                           axis, with_commas(limit), with_commas(from / limit))});
        }
    }
}

// A float holds every whole number up to 2^24, and a 24-bit multiply takes none past it.
void look_for_short_numbers(const Clues& clues, std::vector<Diagnosis>& found) {
    constexpr u64 kExact = 1 << 24;
    for (const u64 start : clues.starts) {
        const u64 count = clues.buffer->capacity();
        if (start == kExact + 1) {
            found.push_back({Cause::float_index, "an index held in a float: 2^24 + 1 is the first "
                                                 "integer that a float cannot represent"});
        } else if (start == clues.unwritten_from &&
                   start == static_cast<u64>(static_cast<float>(count))) {
            found.push_back(
                {Cause::float_index, formatted("a count held in a float, where {} rounds to {}",
                                               with_commas(count), with_commas(start))});
        }
        if (start == kExact || start == kExact / 2) {
            found.push_back({Cause::multiply_24, formatted("an operand of {}, which wraps at 2^{}",
                                                           start == kExact ? "__umul24" : "__mul24",
                                                           start == kExact ? 24 : 23)});
        }
    }
}

void look_for_dropped_tail(const Clues& clues, std::vector<Diagnosis>& found) {
    if (!clues.unwritten_from || clues.starts.size() != 1) {
        return;
    }
    const u64 from = *clues.unwritten_from;
    const u64 tail = clues.buffer->capacity() - from;
    // A long one is better told by what cut it off.
    if (clues.seen.mismatches != tail || (tail > kLongestTail && !found.empty())) {
        return;
    }
    const std::string threads = counted(clues.shape.threads(), "thread");
    found.push_back(
        {Cause::dropped_tail,
         from == 0 && clues.shape.threads() == 0
             ? formatted("a call that reaches no element of '{}'", clues.seen.buffer)
         : clues.seen.check == CheckKind::written && tail > from && from != 0
             ? formatted("a dropped tail, or a shape too large for '{}': only its first {} written",
                         clues.seen.buffer, with_commas(from) + (from == 1 ? " is" : " are"))
         : from == 0
             ? formatted("a launch that reaches no element of '{}', with its {}", clues.seen.buffer,
                         threads)
             : formatted("a dropped tail: all is right but the last {}, which nothing wrote{}",
                         counted(tail, "element"),
                         from == clues.shape.threads()
                             ? formatted(", and the launch has only {}", threads)
                             : "")});
}

} // namespace

std::vector<Diagnosis> diagnose(const Plan& plan, const Named<Scalar>& values,
                                const DeviceFacts& facts, const Observation& seen) {
    std::vector<Diagnosis> found;
    if (seen.outcome == Outcome::ok) {
        return found;
    }
    const Clues clues = gather_clues(plan, values, seen);
    look_for_wraps(clues, found);
    look_for_grid_limit(clues, facts, found);
    look_at_refusal(clues, found);
    look_at_alignment(clues, found);
    look_for_short_numbers(clues, found);
    look_for_dropped_tail(clues, found);
    look_for_stray_access(clues, found);
    look_at_values(clues, found);
    std::vector<Cause> listed;
    std::erase_if(found, [&](const Diagnosis& one) {
        const bool is_listed = contains(listed, one.kind);
        listed.push_back(one.kind);
        return is_listed;
    });
    return found;
}

} // namespace culimit

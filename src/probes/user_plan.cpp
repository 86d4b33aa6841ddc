#include "probes/user_plan.h"

#include "model/user_code/formulas.h"

#include <cstring>

namespace culimit {
namespace {

// No function gives these NaNs by chance. Any bits may be right in an integer, and FP8 has too few
// NaNs, so there the call is made twice, on two poisons.
bool has_sure_poison(ElementType type) {
    return is_floating(type) && !is_fp8(type);
}

u64 poison_for(ElementType type, bool is_other = false) {
    const u64 mask = element_mask(size_of(type));
    return has_sure_poison(type) ? mask - 0x1a
                                 : (is_other ? 0x5b5b5b5b5b5b5b5b : 0xa6a6a6a6a6a6a6a6) & mask;
}

bool is_poisoned(const UserArgument& buffer) {
    return buffer.check && !buffer.is_filled() && buffer.parameter;
}

// The plan's buffers for one argument.
struct Placed {
    BufferId own = 0;
    // What the reference is given in its place.
    BufferId of_reference = 0;
    std::optional<BufferId> marks;
    // The same as `own`, unless the function returns it.
    BufferId of_small_run = 0;
};

class UserPlanner {
public:
    UserPlanner(const ProbeInput& input, const CallMaker& make_call)
        : input_(input), call_(input.call.value()), make_call_(make_call),
          words_(formula_words(call_, input.salt)), placed_(call_.arguments.size()) {}

    Plan plan() {
        plan_ = {.faults_only = std::ranges::none_of(call_.arguments, &UserArgument::is_output),
                 .subject = CodeSubject{call_}};
        for_each_buffer([&](std::size_t at, const UserArgument& buffer) { add(at, buffer); });
        if (!call_.reference.empty() && !reference_goes_last()) {
            run_reference();
        }
        run_subject();
        for_each_buffer(
            [&](std::size_t at, const UserArgument& buffer) { check_input(at, buffer); });
        if (!call_.reference.empty() && reference_goes_last()) {
            run_reference();
        }
        for_each_buffer(
            [&](std::size_t at, const UserArgument& buffer) { check_output(at, buffer); });
        for_each_buffer([&](std::size_t at, const UserArgument& buffer) { suspect(at, buffer); });
        hold_against_small_run();
        return std::move(plan_);
    }

private:
    void for_each_buffer(const std::function<void(std::size_t, const UserArgument&)>& work) const {
        for (std::size_t at = 0; at < call_.arguments.size(); ++at) {
            if (call_.arguments[at].count) {
                work(at, call_.arguments[at]);
            }
        }
    }

    // An allocator may hand the function the very memory in which the reference left the right
    // answer, so a function that allocates its outputs goes first.
    bool reference_goes_last() const {
        return std::ranges::any_of(
            call_.arguments, [](const UserArgument& argument) { return !argument.parameter; });
    }

    u64 count_of(BufferId buffer) const { return plan_.buffers[buffer].capacity(); }

    BufferId add_buffer(const std::string& name, ElementType type, u64 count) {
        if (plan_.buffers.size() == kMostBuffers) {
            throw ValueError(
                formatted("with those of its checks, it has more than {} buffers", kMostBuffers));
        }
        return plan_.add({name, type, checked_multiply(count, size_of(type)),
                          canaries(type, input_.salt_for("beside " + name))});
    }

    void add(std::size_t at, const UserArgument& buffer) {
        const u64 count = buffer.count.value();
        const auto add_like_it = [&](const std::string& name) {
            const BufferId id = add_buffer(name, buffer.type, count);
            plan_.buffers[id].shape = buffer.shape;
            plan_.buffers[id].offset_bytes = checked_multiply(buffer.offset, size_of(buffer.type));
            plan_.buffers[id].is_returned = !buffer.parameter;
            return id;
        };
        Placed& placed = placed_[at];
        placed.own = add_like_it(buffer.name);
        placed.of_reference = !call_.reference.empty() && buffer.is_output()
                                  ? add_like_it(buffer.name + "_of_reference")
                                  : placed.own;
        if (is_poisoned(buffer) && !has_sure_poison(buffer.type)) {
            placed.marks =
                add_buffer(buffer.name + "_marks", ElementType::uint8, ceil_div(count, 8));
        }
    }

    Generated generated(const UserArgument& buffer, Demand demand) const {
        const u64 count = buffer.count.value();
        const u64 period = buffer.data == DataKind::repeats ? period_of(buffer) : count;
        const double width = buffer.most - buffer.least;
        return {traits_of(buffer.type).encoding,
                is_floating(buffer.type) || !is_unsigned(buffer.type),
                buffer.data           ? Start::drawn
                : is_poisoned(buffer) ? Start::poison
                                      : Start::unknown,
                // With the count, no try of a search finds the right answer that another left.
                {input_.salt_for(formatted("{} of {}", buffer.name, count)), divider(period),
                 divider(buffer.row_length()), buffer.least,
                 is_floating(buffer.type) ? static_cast<float>(width) : width},
                poison_for(buffer.type),
                demand,
                divider(count),
                buffer.tolerance};
    }

    static u64 period_of(const UserArgument& buffer) {
        return std::min(kRowPeriod, buffer.shape.front()) * buffer.row_length();
    }

    Source start_of(std::size_t at, const UserArgument& buffer) const {
        if (buffer.has_formula()) {
            return UserFormula{at, words_, buffer.tolerance};
        }
        return buffer.data || buffer.check ? Source(generated(buffer, Demand::unchanged))
                                           : Pattern{};
    }

    void fill_all(BufferId Placed::*which, bool with_other_poison = false) {
        for_each_buffer([&](std::size_t at, const UserArgument& buffer) {
            Source start = start_of(at, buffer);
            if (placed_[at].marks && with_other_poison) {
                std::get<Generated>(start).poison = poison_for(buffer.type, true);
            }
            if (buffer.parameter) {
                plan_.prepare(Fill{placed_[at].*which, buffer.count.value(), std::move(start)});
            }
        });
    }

    Action call_of(bool is_reference) const {
        return make_call_(
            input_, arguments_for(call_, is_reference ? &Placed::of_reference : &Placed::own,
                                  {.is_reference = is_reference,
                                   .follows_subject = is_reference && reference_goes_last()}));
    }

    HostCall arguments_for(const UserCall& call, BufferId Placed::*which, HostCall made) const {
        for (const PassedParameter& parameter : call_.parameters) {
            made.arguments.emplace_back(PackedStruct{std::vector<u8>(parameter.bytes)});
        }
        for (std::size_t at = 0; at < call_.arguments.size(); ++at) {
            const UserArgument& argument = call.arguments[at];
            const BufferId buffer = placed_[at].*which;
            if (!argument.parameter) {
                made.returned.push_back(buffer);
                continue;
            }
            LaunchArgument& passed = made.arguments[*argument.parameter];
            if (!call_.parameters[*argument.parameter].has_members) {
                // The callee takes as many of the low bytes as its parameter has.
                passed = argument.count ? LaunchArgument(BufferAddress{buffer}) : argument.bits;
            } else if (argument.count) {
                std::get<PackedStruct>(passed).addresses.emplace_back(argument.offset_in_parameter,
                                                                      buffer);
            } else {
                std::memcpy(&std::get<PackedStruct>(passed).bytes[argument.offset_in_parameter],
                            &argument.bits, size_of(argument.type));
            }
        }
        return made;
    }

    void run_reference() {
        fill_all(&Placed::of_reference, true);
        plan_.prepare(call_of(true));
        // What it overruns or leaves unwritten must not be laid on the code under test.
        for_each_buffer([&](std::size_t at, const UserArgument& buffer) {
            if (is_poisoned(buffer) && !placed_[at].marks) {
                plan_.prepare(Verify{placed_[at].of_reference, buffer.count.value(),
                                     generated(buffer, Demand::written)});
            }
        });
        plan_.prepare(ConcludeControl{});
    }

    void run_subject() {
        if (std::ranges::any_of(placed_, [](const Placed& one) { return one.marks.has_value(); })) {
            fill_all(&Placed::own, true);
            plan_.test(call_of(false));
            for_each_buffer([&](std::size_t at, const UserArgument& buffer) {
                if (const std::optional<BufferId> marks = placed_[at].marks) {
                    Generated marking = generated(buffer, Demand::written);
                    marking.start = Start::marks;
                    marking.poison = poison_for(buffer.type, true);
                    plan_.prepare(
                        Fill{*marks, count_of(*marks), marking, Side::device, placed_[at].own});
                }
            });
        }
        fill_all(&Placed::own);
        plan_.test(call_of(false));
    }

    void check_input(std::size_t at, const UserArgument& buffer) {
        if (buffer.is_filled() && buffer.checked && !buffer.is_output()) {
            plan_.test(
                Verify{placed_[at].own, buffer.count.value(), start_of(at, buffer), Role::input});
        }
    }

    Verify output_check(std::size_t at, Source source, std::optional<BufferId> other,
                        CheckKind kind) const {
        return {placed_[at].own,
                count_of(placed_[at].own),
                std::move(source),
                Role::output,
                Side::device,
                other,
                kind};
    }

    // With itself, as if it repeated after that many elements.
    Verify repeat_check(std::size_t at, const UserArgument& buffer, u64 length) const {
        Generated repeating = generated(buffer, Demand::agreement);
        repeating.other_length = divider(length);
        repeating.tolerance.equal_nan = true;
        Verify check = output_check(at, repeating, placed_[at].own, CheckKind::repeats);
        check.allows_rounding = input_.controls->allows_rounding;
        return check;
    }

    void check_output(std::size_t at, const UserArgument& buffer) {
        const Placed& placed = placed_[at];
        if (!buffer.expect.empty()) {
            plan_.test(output_check(at, start_of(at, buffer), std::nullopt, CheckKind::exact));
        }
        if (is_poisoned(buffer)) {
            plan_.test(output_check(at, generated(buffer, Demand::written), placed.marks,
                                    CheckKind::written));
        }
        if (buffer.check == CheckKind::reference) {
            Verify check = output_check(at, generated(buffer, Demand::agreement),
                                        placed.of_reference, CheckKind::reference);
            // An optimizer may fuse a product and a sum.
            check.allows_rounding |= call_.is_own_reference();
            plan_.test(std::move(check));
        }
        if (buffer.check != CheckKind::repeats) {
            return;
        }
        const bool is_short = buffer.shape.front() <= kRowPeriod;
        if (is_short) {
            plan_.code().weaknesses.push_back(formatted(
                "'{}' is too short to repeat: its first axis has {}, and the period is {}",
                buffer.name, buffer.shape.front(), kRowPeriod));
        }
        if (!is_short || !is_poisoned(buffer)) {
            plan_.test(repeat_check(at, buffer, period_of(buffer)));
        }
    }

    // The outputs that would pass whichever row, or element, had been read.
    void suspect(std::size_t at, const UserArgument& buffer) {
        if (!buffer.check) {
            return;
        }
        if (buffer.is_filled()) {
            plan_.test(SuspectIfAlike{{placed_[at].own, buffer.count.value(), start_of(at, buffer)},
                                      formatted("'{}' is as it was filled", buffer.name)});
        }
        const bool by_rows = buffer.check == CheckKind::repeats;
        Verify alike = repeat_check(at, buffer, by_rows ? buffer.row_length() : 1);
        alike.count = by_rows ? period_of(buffer) : alike.count;
        if (alike.count > std::get<Generated>(alike.expected).other_length.divisor) {
            plan_.test(SuspectIfAlike{
                std::move(alike),
                formatted("'{}' is constant{}{}", buffer.name,
                          by_rows && buffer.row_length() > 1 ? " from row to row" : "",
                          buffer.is_tolerant() ? ", within its tolerance" : "")});
        }
    }

    void hold_against_small_run() {
        const std::optional<SmallRun>& small = input_.controls->small_run;
        const auto added =
            std::ranges::count_if(call_.arguments, &UserArgument::is_held_against_small_run) +
            std::ranges::count(plan_.buffers, true, &Buffer::is_returned);
        const std::string lack =
            small && plan_.buffers.size() + static_cast<u64>(added) > kMostBuffers
                ? "it has too many buffers"
                : input_.controls->lack;
        if (!lack.empty()) {
            plan_.code().weaknesses.push_back("it was not held against a small run, as " + lack);
        } else if (small) {
            add_small_run(*small);
        }
    }

    // It works in the start of the same buffers, where it cannot overrun them.
    void add_small_run(const SmallRun& small) {
        plan_.code().small_run = small;
        plan_.prepare(StartSmallRun{});
        std::vector<Verify> checks;
        for_each_buffer([&](std::size_t at, const UserArgument& buffer) {
            const UserArgument& part = small.call.arguments[at];
            Placed& placed = placed_[at];
            placed.of_small_run = placed.own;
            if (!buffer.parameter) {
                placed.of_small_run =
                    add_buffer(buffer.name + "_of_small_run", buffer.type, part.count.value());
                plan_.buffers.back().shape = part.shape;
                plan_.buffers.back().is_returned = true;
            }
            if (buffer.is_held_against_small_run() && part.count < buffer.count) {
                checks.push_back(keep_first_rows(at, buffer, period_of(part)));
            }
        });
        for_each_buffer([&](std::size_t at, const UserArgument& buffer) {
            if (buffer.parameter) {
                plan_.prepare(Fill{placed_[at].own, small.call.arguments[at].count.value(),
                                   start_of(at, buffer)});
            }
        });
        const std::optional<UserCall> call = small.call;
        plan_.prepare(
            make_call_({small.params, input_.facts, input_.salt, call},
                       arguments_for(small.call, &Placed::of_small_run, {.is_small_run = true})));
        for (Verify& check : checks) {
            plan_.test(std::move(check));
        }
    }

    // Gives the check of that copy.
    Verify keep_first_rows(std::size_t at, const UserArgument& buffer, u64 count) {
        const BufferId copy = add_buffer(buffer.name + "_first_rows", buffer.type, count);
        Generated copying = generated(buffer, Demand::unchanged);
        copying.start = Start::copy;
        plan_.prepare(Fill{copy, count, copying, Side::device, placed_[at].own});
        Verify check = repeat_check(at, buffer, count);
        check.copy_of = std::exchange(check.buffer, copy);
        check.count = count;
        check.refers_to = placed_[at].of_small_run;
        check.allows_rounding = true;
        return check;
    }

    const ProbeInput& input_;
    const UserCall& call_;
    const CallMaker& make_call_;
    std::vector<u64> words_;
    std::vector<Placed> placed_;
    Plan plan_;
};

} // namespace

Plan plan_user_call(const ProbeInput& input, const CallMaker& make_call) {
    return UserPlanner(input, make_call).plan();
}

std::vector<Parameter> with_call_parameters(std::vector<Parameter> own) {
    using enum ParameterKind;
    own.insert(
        own.end(),
        {read_apart({"reference", "none",
                     "A kernel or function in the same file that takes the same arguments and "
                     "gives the right answer, or -O0 for the same kernel built without "
                     "optimization. The check `reference` compares with it.",
                     text}),
         read_apart({"options", "[]",
                     "Compiler options, such as -DTILE=16, -Iinclude or --use_fast_math.", list}),
         read_apart(
             {"args", "[]", "The arguments, in order: buffers, scalars and structs.", list})});
    return own;
}

} // namespace culimit

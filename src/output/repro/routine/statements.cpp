#include "output/repro/routine/statements.h"

#include "output/repro/calls.h"
#include "output/repro/initializer.h"
#include "output/repro/routine/values.h"
#include "support/overloaded.h"

namespace culimit {
namespace {

// In places of a buffer. Most stray writes that are not wrapped offsets land just past its end.
constexpr u64 kWatchedAfterEnd = 256;

bool is_made(const LibraryCall& call) {
    return call.purpose != LibraryCall::Purpose::clean_up &&
           call.purpose != LibraryCall::Purpose::set_stream;
}

class StatementPrinter {
public:
    StatementPrinter(Draft& draft, const Precautions& precautions)
        : draft_(draft), plan_(draft.plan), precautions_(precautions) {
        draft.listing.number_text = [this](const Quantity& formula, i64 value) {
            return text_of(draft_.sizes.of(formula, value, !draft_.listing.is_under_test));
        };
    }

    void print_all() {
        for (std::size_t at = 0; at < plan_.steps.size(); ++at) {
            const bool only_informs =
                at + 1 < plan_.steps.size() &&
                std::holds_alternative<NoteDetail>(plan_.steps[at + 1].action);
            if (!plan_.steps[at].of_control && !only_informs) {
                steps_.push_back(&plan_.steps[at]);
            }
        }
        for (const Step* const step : steps_) {
            const Fill* const fill = std::get_if<Fill>(&step->action);
            if (fill != nullptr && !fill->refers_to) {
                draft_.arrays.try_emplace(fill->buffer, plan_.buffers[fill->buffer],
                                          *view_of(fill->source), draft_.sizes);
            }
        }
        if (plan_.routine().is_compared()) {
            add(formatted("// The reference is {}.", plan_.routine().reference));
        }
        for (; next_ < steps_.size(); ++next_) {
            draft_.listing.is_under_test = steps_[next_]->subject;
            std::visit([this](const auto& action) { this->print(action); }, steps_[next_]->action);
        }
        for (const std::string& line : stray_checks_) {
            add(line);
        }
        draft_.listing.number_text = nullptr;
    }

private:
    void add(std::string line) { draft_.lines.push_back(std::move(line)); }

    std::string text_of(const Quantity& quantity) { return draft_.sizes.text(quantity); }

    void require(const std::string& call) {
        add(formatted("{}({});", draft_.listing.is_under_test ? "TEST" : "SETUP", call));
    }

    // The places before a buffer's start, and those from its start on.
    std::pair<std::string, std::string> room_for(const Array& array) {
        const Buffer& buffer = array.buffer;
        const Margin* const margin = find_named(precautions_.margins, buffer.name);
        const std::string margin_name = buffer.name + "_margin";
        const std::string margin_text = margin != nullptr ? " + " + margin_name : "";
        // A buffer that ends at its guard may start at an address that is less aligned.
        const u64 shift =
            lay_out(buffer.bytes, plan_.guard, kPlainGranule).zone_before % kPlainGranule;
        const bool is_watched = buffer.name == precautions_.watched_output;
        const u64 places = shift / size_of(buffer.type);
        return {places == 0 && margin != nullptr ? margin_name
                                                 : formatted("{}{}", places, margin_text),
                text_of(array.length().plus(is_watched ? kWatchedAfterEnd : 0)) +
                    (margin != nullptr && margin->is_also_after ? margin_text : "")};
    }

    void print_pointer_array(const Fill& fill) {
        const Array& matrices = draft_.array(fill.refers_to.value());
        const std::string& name = plan_.buffers[fill.buffer].name;
        const std::string count = text_of(matrices.counts().batch);
        add(formatted("auto* {} = allocate<void*>({});", name, count));
        add(formatted("FOR_EACH(1, 1, {}, {}[b] = {} + {});", count, name, matrices.buffer.name,
                      text_of(matrices.start())));
    }

    void print(const Fill& fill) {
        // What is filled after the call is poison for the guard net.
        if (draft_.listing.is_under_test) {
            return;
        }
        if (fill.refers_to) {
            print_pointer_array(fill);
            return;
        }
        const Array& array = draft_.array(fill.buffer);
        if (const std::string_view header = traits_of(array.buffer.type).header; !header.empty()) {
            draft_.listing.include(std::string(header));
        }
        if (array.view.is_complex) {
            draft_.listing.use("routine_parts.h");
        }
        std::optional<ValueText> text = value_before(fill, draft_);
        const auto [before, from_start] = room_for(array);
        add(formatted("auto* {} = allocate<{}>({}{});", array.buffer.name,
                      type_in_source(array.buffer.type), from_start,
                      before != "0" ? ", " + before : ""));
        if (text) {
            text->statements.push_back(array.write(text->value));
            add(array.for_each(text->statements));
        }
    }

    void print(const Verify& verify) {
        const Array& array = draft_.array(verify.buffer);
        const std::string& name = array.buffer.name;
        const std::string index = text_of(array.index(array.own_cell()));
        if (!is_scratch(verify.expected) &&
            (verify.role == Role::output || name == precautions_.checked_input)) {
            ValueText text = value_after(verify, draft_);
            const bool is_short = index.size() < 2 * name.size() + 16;
            const Quantity at = is_short ? array.index(array.own_cell()) : "at";
            if (!is_short) {
                text.statements.push_back("int64_t at = " + index);
            }
            if (!text.nan_condition.empty()) {
                draft_.listing.use("routine_nans.h");
                text.statements.push_back(formatted("if ({}) return expect_nan(\"{}\", {}, {})",
                                                    text.nan_condition, name, text_of(at),
                                                    array.read(at)));
            }
            text.statements.push_back(
                formatted("{}expect(\"{}\", {}, {}, {}{})",
                          text.condition.empty() ? "" : formatted("if ({}) ", text.condition), name,
                          text_of(at), text.found.empty() ? array.read(at) : text.found, text.value,
                          text.tolerance.empty() ? "" : ", " + text.tolerance));
            add(array.for_each(text.statements));
        }
        if (name == precautions_.watched_output) {
            const auto [before, from_start] = room_for(array);
            draft_.listing.use("routine_strays.h");
            stray_checks_.insert(stray_checks_.end(),
                                 {array.for_each({formatted(
                                      "memset((void*)&{0}[{1}], 0xff, sizeof *{0})", name, index)}),
                                  formatted("expect_untouched(\"{0}\", {0}, -({1}), {2});", name,
                                            before, from_start)});
        }
    }

    // Those of all the calls up to the next routine's, with one line for each type.
    void declare_slots() {
        std::vector<SlotId>& declared = draft_.listing.declared_slots;
        Named<std::vector<std::string>> by_type;
        for (std::size_t at = next_; at < steps_.size(); ++at) {
            if (const auto* const workspace = std::get_if<AllocateWorkspace>(&steps_[at]->action)) {
                add_missing(declared, {workspace->pointer});
            }
            const LibraryCall* const call = std::get_if<LibraryCall>(&steps_[at]->action);
            if (call == nullptr || !is_made(*call)) {
                continue;
            }
            for (const SlotId slot : slots_of(*call)) {
                if (!contains(declared, slot)) {
                    declared.push_back(slot);
                    draft_.listing.is_under_test = steps_[at]->subject;
                    entry_named(by_type, plan_.slots[slot].type)
                        .push_back(declarator_of(plan_.slots[slot], draft_.listing));
                }
            }
            if (call->purpose == LibraryCall::Purpose::under_test ||
                call->purpose == LibraryCall::Purpose::for_comparison) {
                break;
            }
        }
        draft_.listing.is_under_test = steps_[next_]->subject;
        for (const auto& [type, declarators] : by_type) {
            add(formatted("{} {};", type, joined(declarators, type.ends_with('*') ? ", *" : ", ")));
        }
    }

    void print(const LibraryCall& call) {
        if (!is_made(call)) {
            return;
        }
        add_missing(draft_.listing.libraries, {call.library});
        draft_.listing.include(std::string(library_facts(call.library).header));
        declare_slots();
        if (call.purpose == LibraryCall::Purpose::under_test) {
            add("// The call under test.");
        }
        require(call_text(call, draft_.listing));
        if (call.purpose == LibraryCall::Purpose::under_test) {
            require("cudaDeviceSynchronize()");
            add("");
        } else if (call.purpose == LibraryCall::Purpose::for_comparison) {
            add("");
        }
    }

    void print(const AllocateWorkspace& workspace) {
        const Slot& pointer = plan_.slots[workspace.pointer];
        // One that is asked for may be of no bytes, and a null pointer would be refused.
        const std::string count =
            argument_text(workspace.count, draft_.listing) +
            (std::holds_alternative<SlotValue>(workspace.count) ? " + 1" : "");
        const std::string_view element = pointer.type.substr(0, pointer.type.size() - 1);
        add(formatted("{} {} = {}({});", pointer.type, pointer.name,
                      workspace.side == Side::host
                          ? "malloc"
                          : formatted("allocate<{}>", element == "void" ? "char" : element),
                      count));
        if (workspace.noise && has_leftovers()) {
            add(formatted("FOR_EACH(({}) * {} / 8, 1, 1, ((u64*){})[i] = pattern_word({}, i));",
                          count, workspace.element_bytes, pointer.name,
                          leftovers(*workspace.noise)));
        }
    }

    bool has_leftovers() const { return !plan_.all<LeaveInSharedMemory>().empty(); }

    std::string leftovers(const Pattern& pattern) {
        draft_.listing.use("routine_leftovers.h");
        return draft_.declare("Pattern", "leftovers", initializer_of(pattern));
    }

    void print(const LeaveInSharedMemory& step) {
        add(formatted("leave_in_shared_memory({});", leftovers(step.pattern)));
    }

    void print(const RequireCount& requirement) {
        add(formatted("SETUP({} < {});", argument_text(requirement.value, draft_.listing),
                      requirement.least));
    }

    // These belong to the control, or to the report.
    static void
    print(const OneOf<RequireMismatch, ConcludeControl, NoteDetail, NoteAlgorithm> auto& /*step*/) {
    }

    static void
    print(const OneOf<Compile, Launch, HostCall, Copy, Prefetch, RunTrial, Load, Collective,
                      SuspectIfAlike, StartSmallRun, VerifyThreadSums, VerifyTrial, TestProgram,
                      SearchPrograms, TestOperator, Corrupt, Crash, Hang> auto& /*step*/) {
        throw std::logic_error("a routine's plan has no such step");
    }

    Draft& draft_;
    const Plan& plan_;
    const Precautions& precautions_;
    std::vector<const Step*> steps_;
    std::size_t next_ = 0;
    // These destroy the results, and so come after every other check.
    std::vector<std::string> stray_checks_;
};

} // namespace

void draft_statements(Draft& draft, const Precautions& precautions) {
    StatementPrinter(draft, precautions).print_all();
}

} // namespace culimit

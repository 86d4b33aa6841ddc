#include "probes/probe.h"

namespace culimit {
namespace {

// The bytes up to the end of the last row.
u64 extent_of(const ProbeInput& input, const std::string& side) {
    const u64 pitch = input.size(side + "_pitch");
    if (pitch < input.size("bytes")) {
        throw ValueError(formatted("'{}_pitch' is {}, less than the {} of a row", side,
                                   with_commas(pitch), counted(input.size("bytes"), "byte")));
    }
    return checked_add(checked_add(input.size(side + "_offset"), input.size("bytes")),
                       checked_multiply(input.size("rows") - 1, pitch));
}

// The memset's value in each of its places in a word.
Pattern value_of_memset(const ProbeInput& input, u64 value_bytes) {
    if (input.choice<MemorySpace>("to") == MemorySpace::pageable) {
        throw ValueError("a memset cannot write pageable memory");
    }
    for (const char* const name : {"bytes", "to_offset", "to_pitch"}) {
        input.require_multiple(name, value_bytes, " for " + input.word("from"));
    }
    const u64 mask = element_mask(value_bytes);
    return {.flip = (input.salt_for("value") & mask) * (~u64{0} / mask)};
}

Side filler_of(const Buffer& buffer) {
    return buffer.space == MemorySpace::pageable ? Side::host : Side::device;
}

Plan plan_copy(const ProbeInput& input) {
    const std::string& from = input.word("from");
    const bool sets = from.starts_with("memset");
    Transfer transfer{.width = input.size("bytes"), .rows = input.size("rows")};
    transfer.value_bytes = sets ? std::stoul(from.substr(std::size("memset") - 1)) / 8 : 0;
    const Copied copied{sets ? value_of_memset(input, transfer.value_bytes)
                             : noise(input.salt_for("source")),
                        sets ? 0 : input.size("from_offset"),
                        sets ? 0 : input.size("from_pitch"),
                        noise(input.salt_for("target")),
                        input.size("to_offset"),
                        divider(input.size("to_pitch")),
                        transfer.width,
                        transfer.rows};
    Copied before = copied;
    before.poison = ~u64{0};
    transfer.value = static_cast<u32>(copied.source.flip);
    transfer.to_pitch = copied.to_pitch.divisor;
    transfer.from_pitch = copied.from_pitch;

    Plan plan;
    std::vector<Verify> checks;
    const auto add = [&](const char* name, const std::string& side, const Pattern& canary,
                         const Source& start, const Source& end, Role role) {
        const Buffer buffer{name, ElementType::uint8, extent_of(input, side), canary,
                            input.choice<MemorySpace>(side)};
        const BufferId id = plan.add(buffer);
        plan.prepare(Fill{id, buffer.bytes, start, filler_of(buffer)});
        checks.push_back({id, buffer.bytes, end, role, filler_of(buffer)});
        return BufferPlace{id, input.size(side + "_offset")};
    };
    Copy copy{transfer, add("target", "to", copied.gaps, before, copied, Role::output)};
    if (!sets) {
        copy.from = add("source", "from", copied.source, copied.source, copied.source, Role::input);
    }
    plan.test(copy);
    for (const Verify& check : checks) {
        plan.test(check);
    }
    return plan;
}

} // namespace

Probe copy_probe() {
    return {
        "copy",
        "One 1D or 2D memcpy or memset. Every byte of the destination is checked, including those "
        "between the rows.",
        {number_parameter("bytes", "", "Bytes in each row."),
         choice_parameter("from", "device",
                          "The source's kind of memory, or a memset of 8, 16 or 32 bits.",
                          {"device", "pinned", "pageable", "memset8", "memset16", "memset32"}),
         choice_parameter("to", "device", "The target's kind of memory.",
                          {"device", "pinned", "pageable"}),
         number_parameter("from_offset", "0", "Bytes of the source before its first row.", 0),
         number_parameter("to_offset", "0", "The same of the target.", 0),
         number_parameter("rows", "1", "With more than one, the 2D call is used."),
         number_parameter("from_pitch", "bytes", "Bytes from one row of the source to the next."),
         number_parameter("to_pitch", "bytes", "The same of the target.")},
        plan_copy,
        {},
        "copy"};
}

} // namespace culimit

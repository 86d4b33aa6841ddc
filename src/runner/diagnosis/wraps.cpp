// The ways in which 32-bit arithmetic on offsets and counts shows.
#include "runner/diagnosis/clues.h"

namespace culimit {
namespace {

// How far below the limit a count can be for its rounding up to pass it.
constexpr u64 kLargestRounding = 1 << 16;

struct Wrap {
    int power;
    bool of_bytes;

    u64 limit() const { return u64{1} << power; }
    u64 limit_in(const Buffer& buffer) const {
        return limit() / (of_bytes ? size_of(buffer.type) : 1);
    }
    bool applies_to(const Buffer& buffer) const {
        return buffer.capacity() > limit_in(buffer) && !(of_bytes && size_of(buffer.type) == 1);
    }
    Diagnosis of(std::string_view what, std::string_view evidence) const {
        return {power == 31 ? Cause::signed_wrap : Cause::unsigned_wrap,
                formatted("{} 32-bit wrap of {}: {}", power == 31 ? "a signed" : "an unsigned",
                          what, evidence)};
    }
    std::string offset() const { return of_bytes ? "a byte offset" : "an element offset"; }
    std::string limit_text() const {
        return formatted("2^{} {}", power, of_bytes ? "bytes" : "elements");
    }
};

// `reached` is the buffer that the offset goes into, which may be an input.
std::optional<Diagnosis> wrapped_offset(const Clues& clues, const Wrap& wrap, const Buffer& reached,
                                        u64 start) {
    const u64 limit = wrap.limit_in(reached);
    if (start == limit) {
        return wrap.of(wrap.offset(), formatted("it goes wrong at exactly {} into '{}'",
                                                wrap.limit_text(), reached.name));
    }
    for (const auto& [name, stride] : clues.numbers) {
        const u64 row = ceil_div(limit, stride);
        // An output may have one element for each row, and that of the row across the limit is
        // wrong too.
        const bool is_row =
            &reached != clues.buffer && row > 1 && (start == row || start == limit / stride);
        if (stride < reached.capacity() && (start == row * stride || is_row)) {
            return wrap.of(
                wrap.offset() + ", such as row x stride",
                formatted("it goes wrong where rows of {} = {} pass {} into '{}', at row {}", name,
                          with_commas(stride), wrap.limit_text(), reached.name,
                          with_commas(is_row ? start : row)));
        }
    }
    return std::nullopt;
}

std::optional<Diagnosis> wrapped_count(const Clues& clues, const Wrap& wrap) {
    const Buffer& buffer = *clues.buffer;
    const u64 count = buffer.capacity();
    const u64 limit = wrap.limit_in(buffer);
    const u64 period = wrap.power == 31 ? 2 * limit : limit;
    const std::string what = wrap.of_bytes ? "a byte count" : "an element count";
    const u64 kept = count % period;
    const bool is_repeat = wrap.of_bytes && size_of(buffer.type) == 1;
    if (!clues.unwritten_from || is_repeat) {
        return std::nullopt;
    }
    if (wrap.power == 32 && count >= limit &&
        (clues.unwritten_from == kept ||
         clues.unwritten_from == round_up(kept, std::max<u64>(clues.shape.block.volume(), 1)))) {
        return wrap.of(
            what,
            formatted("the {} of '{}' wrap to {}, and the rest is unwritten",
                      wrap.of_bytes ? counted(buffer.bytes, "byte") : counted(count, "element"),
                      buffer.name,
                      with_commas(i128{kept} * (wrap.of_bytes ? size_of(buffer.type) : 1))));
    }
    if (clues.unwritten_from == 0U && wrap.power == 31 && kept >= limit) {
        return wrap.of(
            what, formatted("that of '{}' wraps to below 0, and nothing is written", buffer.name));
    }
    if (clues.unwritten_from == 0U && !wrap.of_bytes && count < limit &&
        limit - count < kLargestRounding) {
        return wrap.of("a count that is rounded up",
                       formatted("'{}' is {} short of 2^{}, and nothing is written", buffer.name,
                                 counted(limit - count, "element"), wrap.power));
    }
    return std::nullopt;
}

// A counter that steps by the grid passes the limit, though no element lies past it.
std::optional<Diagnosis> wrapped_counter(const Clues& clues, const Wrap& wrap,
                                         const Buffer& buffer) {
    const u64 threads = clues.shape.threads();
    if (wrap.of_bytes || buffer.capacity() > wrap.limit() || threads >= buffer.capacity() ||
        buffer.capacity() + threads <= wrap.limit()) {
        return std::nullopt;
    }
    return wrap.of("a grid-stride counter",
                   formatted("the {} of '{}' and a stride of {} together pass 2^{}",
                             counted(buffer.capacity(), "element"), buffer.name,
                             with_commas(threads), wrap.power));
}

std::optional<Diagnosis> wrap_in(const Clues& clues, const Wrap& wrap, const Buffer& buffer) {
    const Observation& seen = clues.seen;
    if (seen.error == "CUDA_ERROR_ILLEGAL_ADDRESS") {
        // An unsigned wrap stays inside the buffer.
        if (wrap.power == 31 && wrap.applies_to(buffer)) {
            return wrap.of(wrap.offset(),
                           formatted("'{}' is larger than {}, and a negative offset faults",
                                     buffer.name, wrap.limit_text()));
        }
        return wrap.power == 31 ? wrapped_counter(clues, wrap, buffer) : std::nullopt;
    }
    for (const u64 start : wrap.applies_to(buffer) ? clues.starts : std::vector<u64>{}) {
        if (std::optional<Diagnosis> offset = wrapped_offset(clues, wrap, buffer, start)) {
            return offset;
        }
    }
    if (seen.outcome == Outcome::timeout) {
        return wrapped_counter(clues, wrap, buffer);
    }
    if (seen.outcome != Outcome::wrong_result || &buffer != clues.buffer) {
        return std::nullopt;
    }
    if (find_named(seen.details, kDiffersFromSmallRun) != nullptr) {
        return buffer.capacity() / wrap.limit_in(buffer) == 1
                   ? std::optional(
                         wrap.of(wrap.of_bytes ? "a byte count" : "an element count",
                                 formatted("'{}' has reached {}, and every period is wrong",
                                           buffer.name, wrap.limit_text())))
                   : std::nullopt;
    }
    // Such a counter comes round to the first elements again, and to no others.
    const bool is_at_head = wrap.power == 32 && seen.unwritten == 0U &&
                            u128{wrap.limit()} + static_cast<u64>(seen.last_bad.value()) <
                                u128{buffer.capacity()} + clues.shape.threads();
    return is_at_head ? wrapped_counter(clues, wrap, buffer) : wrapped_count(clues, wrap);
}

} // namespace

// A launcher's own launch is out of sight, so only the sizes can tell why it was refused.
void look_at_refusal(const Clues& clues, std::vector<Diagnosis>& found) {
    constexpr u64 kLargestGridY = 65535;
    if (clues.seen.error == kImpossibleSize) {
        found.push_back(
            Wrap{31, true}.of("a size", "it went below 0, and was then taken as unsigned"));
        return;
    }
    const std::string said = replaced(lowered(clues.seen.reason), " ", "");
    const auto says = [&](const char* words) { return said.find(words) != std::string::npos; };
    if (clues.seen.outcome != Outcome::refused || clues.shape.threads() != 0 ||
        !(says("invalidconfiguration") || says("invalidvalue") || says("invalidargument"))) {
        return;
    }
    Named<u64> sizes = clues.numbers;
    for (const Buffer& buffer : clues.plan.buffers) {
        sizes.emplace_back(formatted("the count of '{}'", buffer.name), buffer.capacity());
    }
    for (const auto& [name, size] : sizes) {
        for (const Wrap wrap : {Wrap{31, false}, Wrap{32, false}}) {
            if (size < wrap.limit() && wrap.limit() - size < kLargestRounding) {
                found.push_back(
                    wrap.of("a count that is rounded up",
                            formatted("{} is {} short of 2^{}, and the launch is refused", name,
                                      with_commas(wrap.limit() - size), wrap.power)));
            } else if (size >= wrap.limit() && size - wrap.limit() < wrap.limit()) {
                found.push_back(wrap.of(
                    "an element count",
                    formatted("{} has reached 2^{}, and the launch is refused", name, wrap.power)));
            }
        }
    }
    if (found.empty() &&
        std::ranges::any_of(sizes, [](const auto& size) { return size.second > kLargestGridY; })) {
        found.push_back(
            {Cause::grid_limit, formatted("a size that outgrew grid y or z, where {} is the most",
                                          with_commas(kLargestGridY))});
    }
}

void look_for_wraps(const Clues& clues, std::vector<Diagnosis>& found) {
    std::vector<const Buffer*> buffers;
    for (const Buffer& buffer : clues.plan.buffers) {
        buffers.insert(&buffer == clues.buffer ? buffers.begin() : buffers.end(), &buffer);
    }
    for (const Wrap wrap : {Wrap{31, false}, Wrap{32, false}, Wrap{31, true}, Wrap{32, true}}) {
        for (const Buffer* const buffer : buffers) {
            if (std::optional<Diagnosis> diagnosis = wrap_in(clues, wrap, *buffer)) {
                found.push_back(std::move(*diagnosis));
                break;
            }
        }
    }
    if (const Scalar* const limit = find_named(clues.seen.details, kReadsWrapAt)) {
        found.push_back(
            {Cause::wrapped_read, formatted("values read from a wrapped offset: they are what the "
                                            "inputs give if offsets into them wrap at {}",
                                            scalar_text(*limit))});
    }
}

} // namespace culimit

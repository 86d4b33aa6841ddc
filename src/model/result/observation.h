// What was seen when a plan ran, before anyone has asked whether it should have been.
#pragma once

#include "model/result/collective_figures.h"
#include "model/result/outcome.h"
#include "model/result/sanitizer_report.h"
#include "model/user_code/loaded_file.h"

namespace culimit {

inline constexpr std::size_t kMostSamples = 8;
inline constexpr std::string_view kUnwrittenFrom = "unwritten_from";
// Such as "2^32 bytes": the wrong values are those that offsets would give if they wrapped there.
inline constexpr std::string_view kReadsWrapAt = "reads_wrap_at";
// Why the CUDA runtime inside a user's library cannot start.
inline constexpr std::string_view kRuntimeError = "cuda_runtime";
// Of a user's code: what built it, unless NVRTC did, and its symbols in a file that came compiled.
inline constexpr std::string_view kCompilerDetail = "compiler";
inline constexpr std::string_view kSymbolDetail = "symbol";
inline constexpr std::string_view kReferenceSymbolDetail = "reference_symbol";

struct Sample {
    i64 index = 0;
    // The element's bits, then what they mean in its type.
    std::string expected;
    std::string actual;
    std::string expected_value;
    std::string actual_value;
    // Such as its row and column.
    std::string place;
    // Under sustained load: its virtual address, and its bits as the host then read them.
    std::string address;
    std::string second_read;
    // The multiprocessor that made it, where that is known.
    std::optional<u32> sm;

    static void fields(auto& self, auto&& visit) {
        visit("index", self.index);
        visit("expected", self.expected);
        visit("actual", self.actual);
        visit("expected_value", self.expected_value);
        visit("actual_value", self.actual_value);
        visit("place", self.place);
        visit("address", self.address);
        visit("second_read", self.second_read);
        visit("sm", self.sm);
    }
};

struct Timing {
    double median_ms = 0;
    double min_ms = 0;
    double max_ms = 0;
    // (max - min) / median. One launch has none.
    std::optional<double> spread;
    // The standard error of the median, as a share of it.
    std::optional<double> noise;
    u64 launches = 0;
    // False where the checked launch took too long to repeat, and its own time is given.
    bool warm = true;
    // The copies of its operands that it was timed on.
    std::optional<u64> places;
    // A product was timed on random values, and not on those that it was checked with.
    std::optional<bool> random_factors;
    std::optional<double> gb_per_s;
    std::optional<double> share_of_peak;
    // What held the clocks down at about that time.
    std::vector<std::string> throttled;

    static void fields(auto& self, auto&& visit) {
        visit("median_ms", self.median_ms);
        visit("min_ms", self.min_ms);
        visit("max_ms", self.max_ms);
        visit("spread", self.spread);
        visit("noise", self.noise);
        visit("launches", self.launches);
        visit("warm", self.warm);
        visit("places", self.places);
        visit("random_factors", self.random_factors);
        visit("gb_per_s", self.gb_per_s);
        visit("share_of_peak", self.share_of_peak);
        visit("throttled", self.throttled);
    }
};

// As the figures of links name a GPU.
inline std::string place_of_gpu(u64 number) {
    return formatted("cuda:{}", number);
}

// The median rates of warm copies between the GPU and one far end.
struct LinkFigures {
    // Such as "cuda:0", and "host" or "cuda:1". They are the same for a second context.
    std::string from;
    std::string to;
    double out_gb_per_s = 0;
    double in_gb_per_s = 0;
    // Of a peer: whether the copies bypass the host's memory.
    std::optional<bool> direct;

    static void fields(auto& self, auto&& visit) {
        visit("from", self.from);
        visit("to", self.to);
        visit("out_gb_per_s", self.out_gb_per_s);
        visit("in_gb_per_s", self.in_gb_per_s);
        visit("direct", self.direct);
    }
};

// How the copies to one other GPU went, whether or not they gave rates.
struct PeerFigures {
    std::string from;
    std::string to;
    std::optional<bool> direct;
    u64 wrong_rounds = 0;
    // Why they could not be set up.
    std::string error;

    static void fields(auto& self, auto&& visit) {
        visit("from", self.from);
        visit("to", self.to);
        visit("direct", self.direct);
        visit("wrong_rounds", self.wrong_rounds);
        visit("error", self.error);
    }
};

// What a sustained load did. Its rates are over all of its time, checks and rests included.
struct LoadFigures {
    double seconds = 0;
    std::optional<u64> products;
    std::optional<double> tflop_per_s;
    std::optional<u64> passes;
    std::optional<double> gb_per_s;
    // Of the device's total.
    std::optional<double> share_of_memory;
    // Those that a test of their storage, or of their consensus, reached.
    std::optional<u64> multiprocessors;
    // Of a consensus.
    std::vector<std::string> units;
    std::optional<double> results_per_s;
    std::optional<CollectiveFigures> collective;
    std::vector<LinkFigures> links;
    std::vector<PeerFigures> peers;
    // Where it found errors: the rounds of checks that found none.
    std::optional<u64> right_rounds;
    // From telemetry.
    std::optional<double> mean_power_w;
    std::optional<double> share_of_power_limit;
    std::optional<double> max_temperature_c;

    static void fields(auto& self, auto&& visit) {
        visit("seconds", self.seconds);
        visit("products", self.products);
        visit("tflop_per_s", self.tflop_per_s);
        visit("passes", self.passes);
        visit("gb_per_s", self.gb_per_s);
        visit("share_of_memory", self.share_of_memory);
        visit("multiprocessors", self.multiprocessors);
        visit("units", self.units);
        visit("results_per_s", self.results_per_s);
        visit("collective", self.collective);
        visit("links", self.links);
        visit("peers", self.peers);
        visit("right_rounds", self.right_rounds);
        visit("mean_power_w", self.mean_power_w);
        visit("share_of_power_limit", self.share_of_power_limit);
        visit("max_temperature_c", self.max_temperature_c);
    }
};

struct Diagnosis {
    Cause kind = Cause::overrun;
    // It follows the words "consistent with".
    std::string text;

    static void fields(auto& self, auto&& visit) {
        visit("kind", self.kind);
        visit("text", self.text);
    }
};

struct Observation {
    Outcome outcome = Outcome::not_run;
    std::string reason;
    // An API error or a signal, by name.
    std::string error;
    std::optional<u64> checked;
    std::optional<CheckKind> check;
    // In place of `checked`, for a user's code with no output that is checked.
    std::optional<bool> faults_only;
    // It passed a check that a wrong function could pass too. The reason says why.
    std::optional<bool> proves_little;
    // The unmapped range on each side of its buffers, where that could not be as wide as usual.
    std::optional<u64> narrow_guard_bytes;
    // The rest describes this buffer. Its guard zones have indices below 0 and past its end.
    std::string buffer;
    std::optional<u64> mismatches;
    std::optional<u64> unwritten;
    std::optional<i64> first_bad;
    std::optional<i64> last_bad;
    std::string boundary;
    std::vector<Sample> samples;
    // For each bit of an element, from the lowest, how often it was wrong.
    std::vector<u64> flipped_bits;
    std::optional<Timing> timing;
    std::optional<LoadFigures> load;
    std::optional<u64> terms_covered;
    // What else was seen, such as the algorithm that a library chose.
    Named<Scalar> details;
    std::vector<Diagnosis> diagnosis;
    std::optional<SanitizerReport> sanitizer;
    // Of a crash, innermost first.
    std::vector<std::string> backtrace;
    // Of an exception, as Python prints it.
    std::vector<std::string> traceback;

    static void fields(auto& self, auto&& visit) {
        visit("outcome", self.outcome);
        visit("reason", self.reason);
        visit("error", self.error);
        visit("checked", self.checked);
        visit("check", self.check);
        visit("faults_only", self.faults_only);
        visit("proves_little", self.proves_little);
        visit("narrow_guard_bytes", self.narrow_guard_bytes);
        visit("buffer", self.buffer);
        visit("mismatches", self.mismatches);
        visit("unwritten", self.unwritten);
        visit("first_bad", self.first_bad);
        visit("last_bad", self.last_bad);
        visit("boundary", self.boundary);
        visit("samples", self.samples);
        visit("flipped_bits", self.flipped_bits);
        visit("terms_covered", self.terms_covered);
        visit("details", self.details);
        visit("diagnosis", self.diagnosis);
        visit("sanitizer", self.sanitizer);
        visit("backtrace", self.backtrace);
        visit("traceback", self.traceback);
        visit("timing", self.timing);
        visit("load", self.load);
    }
};

struct Execution {
    Observation seen;
    std::optional<SkipCause> skip;
    // It went wrong outside the steps under test, so it says nothing of them.
    bool harness_error = false;
    // It faulted or timed out on the device, and not in host code.
    bool hurt_device = false;
    // What the case compiled for itself, if it went wrong. The cubin travels as an attachment.
    std::string ptx;
    std::string cubin;
    // It was skipped because no card of this model could run it.
    bool cannot_apply = false;
    // Of a user's code: the large call was right so far, and the small one did not end well.
    bool small_run_failed = false;
    // Those that the worker has not told of before.
    std::vector<LoadedFile> loaded;
    // What a call that refused returned, without what was being done.
    std::string refusal;
    // Of a case whose plan cannot know them: the memory that it took, and further code of a
    // failure, by the ending of its file.
    std::optional<u64> bytes;
    Named<std::string> kept_code;

    static Execution skipped(Skip why) {
        return {.seen = {.reason = std::move(why.reason)},
                .skip = why.cause,
                .cannot_apply = why.cannot_apply};
    }

    static void fields(auto& self, auto&& visit) {
        visit("seen", self.seen);
        visit("skip", self.skip);
        visit("harness_error", self.harness_error);
        visit("hurt_device", self.hurt_device);
        visit("small_run_failed", self.small_run_failed);
        visit("loaded", self.loaded);
        visit("refusal", self.refusal);
        visit("ptx", self.ptx);
        visit("bytes", self.bytes);
        visit("kept_code", self.kept_code);
    }
};

// Such as "wrong results".
std::string effect_of(const Observation& seen);

// The library said that it does not take such a call.
inline bool is_clean_refusal(const Observation& seen) {
    return seen.outcome == Outcome::refused &&
           (seen.error.ends_with("INVALID_VALUE") ||
            seen.error.ends_with("INSUFFICIENT_RESOURCES")) &&
           !seen.error.starts_with("CUDA_");
}

} // namespace culimit

#include "scenario/workload/workload.h"

#include "scenario/workload/logged_call.h"
#include "support/json.h"

#include <map>

namespace culimit {
namespace {

// Such as "bf16-TN-1024x2308x4096-bias". It stays the same from one recording to the next.
std::string name_of_call(const Named<Scalar>& params) {
    const auto text_of = [&](std::string_view name, std::string_view before,
                             std::string_view usual = {}) {
        const Scalar* const value = find_named(params, name);
        return value != nullptr ? formatted("{}{}", before, scalar_text(*value))
                                : std::string(usual);
    };
    const auto letter_of = [&](std::string_view flag) {
        return find_named(params, flag) != nullptr ? 'T' : 'N';
    };
    return formatted("{}{}-{:c}{:c}-{}x{}x{}{}{}", text_of("type", "", "f32"),
                     text_of("out_type", "-"), letter_of("trans_a"), letter_of("trans_b"),
                     text_of("m", ""), text_of("n", ""), text_of("k", ""),
                     text_of("batch", "-batch"), text_of("epilogue", "-"));
}

struct CountedCall {
    LoggedCall call;
    u64 weight = 0;
};

struct PlainestFirst {
    bool operator()(const Named<Scalar>& left, const Named<Scalar>& right) const {
        return left.size() != right.size() ? left.size() < right.size() : left < right;
    }
};

// By name, and then by their parameters.
using CountedCalls = std::map<std::string, std::map<Named<Scalar>, CountedCall, PlainestFirst>>;

std::string scenario_of(const CountedCalls& calls, const Workload& workload) {
    std::vector<std::string> entries;
    for (const auto& [name, alike] : calls) {
        u64 number = 0;
        for (const auto& [params, counted_call] : alike) {
            Json entry{{"name", ++number == 1 ? name : formatted("{}-{}", name, number)},
                       {"weight", counted_call.weight},
                       {"probe", "gemm"},
                       {"params", encode(params)},
                       {"expect", "supported"}};
            if (const std::vector<std::string>& remarks = counted_call.call.remarks;
                !remarks.empty()) {
                entry["description"] = joined(remarks, " ");
            }
            entries.push_back(dump(entry));
        }
    }
    const std::string description =
        formatted("The matrix multiplies of a program: {}. The log has no alpha, so that is 1.{}{}",
                  counted(workload.calls, "call"), workload.left_out.empty() ? "" : " ",
                  joined(workload.left_out, " "));
    return formatted("{{\n  \"description\": {},\n  \"cases\": [\n    {}\n  ]\n}}\n",
                     dump(Json(printable(description))), joined(entries, ",\n    "));
}

std::vector<std::string> left_out_sentences(const std::map<std::string, LoggedCalls>& by_cause) {
    constexpr std::size_t kMostCauses = 20;
    std::vector<std::pair<std::string, LoggedCalls>> causes(by_cause.begin(), by_cause.end());
    std::ranges::stable_sort(causes, std::greater{},
                             [](const auto& one) { return one.second.count; });
    for (; causes.size() > kMostCauses; causes.pop_back()) {
        causes[kMostCauses - 1].first = "there are various other causes";
        causes[kMostCauses - 1].second.count += causes.back().second.count;
    }
    std::vector<std::string> sentences;
    sentences.reserve(causes.size());
    for (const auto& [cause, calls] : causes) {
        sentences.push_back(formatted("Left out: {}, as at {}, since {}.",
                                      counted(calls.count, "call"), calls.first_place, cause));
    }
    return sentences;
}

} // namespace

Workload workload_of(const LogReader& logs, bool pins) {
    Workload workload;
    CountedCalls calls;
    std::map<std::string, LoggedCalls> left_out;
    if (logs.beyond_limit.count != 0) {
        left_out[formatted("the limit is {} distinct calls", with_commas(kMostLoggedCalls))] =
            logs.beyond_limit;
    }
    for (const auto& [text, logged] : logs.calls) {
        try {
            LoggedCall call = read_logged_call(text, pins);
            CountedCall& same = calls[name_of_call(call.params)][call.params];
            workload.cases += same.weight == 0 ? 1 : 0;
            workload.calls += logged.count;
            same = {std::move(call), same.weight + logged.count};
        } catch (const ValueError& cause) {
            LoggedCalls& alike = left_out[cause.what()];
            if (alike.count == 0 || precedes_by_version(logged.first_place, alike.first_place)) {
                alike.first_place = logged.first_place;
            }
            alike.count += logged.count;
        }
    }
    workload.left_out = left_out_sentences(left_out);
    workload.scenario = calls.empty() ? "" : scenario_of(calls, workload);
    return workload;
}

} // namespace culimit

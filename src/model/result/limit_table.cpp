#include "model/result/limit_table.h"

#include <map>

namespace culimit {
namespace {

constexpr std::array<std::string_view, 6> kAxes{"grid_x",  "grid_y",  "grid_z",
                                                "block_x", "block_y", "block_z"};
constexpr std::string_view kBlockSize = "block_threads";

struct AmountUsed {
    u64 amount;
    bool right;
};

using AmountsByLimit = std::map<std::string, std::vector<AmountUsed>, std::less<>>;

// A stored report may hold anything.
template <class T> T value_in(const Named<Scalar>& params, std::string_view name) {
    const T* const value = std::get_if<T>(find_named(params, name));
    return value != nullptr ? *value : T{};
}

void add_grid(AmountsByLimit& amounts, const Named<Scalar>& params, bool right) {
    std::vector<std::pair<std::string_view, u64>> used;
    for (const std::string_view axis : kAxes) {
        if (const auto size = static_cast<u64>(value_in<i64>(params, axis)); size != 1) {
            used.emplace_back(axis, size);
        }
    }
    if (used.size() == 1) {
        amounts[std::string(used[0].first)].push_back({used[0].second, right});
    }
    if (!used.empty() && used[0].first.starts_with("block")) {
        u64 threads = 1;
        for (const auto& [axis, size] : used) {
            threads *= size;
        }
        amounts[std::string(kBlockSize)].push_back({threads, right});
    }
}

void add_case(AmountsByLimit& amounts, const Result& result) {
    const auto add = [&](const Named<Scalar>& params, bool right) {
        if (result.probe == "grid") {
            add_grid(amounts, params, right);
        } else {
            amounts[value_in<std::string>(params, "resource")].push_back(
                {static_cast<u64>(value_in<i64>(params, "amount")), right});
        }
    };
    add(result.params, result.seen.outcome == Outcome::ok);
    if (const std::optional<Limit>& limit = result.limit) {
        Named<Scalar> at_last_ok = result.params;
        at_last_ok.emplace(at_last_ok.begin(), limit->parameter, limit->last_ok);
        const bool is_own = contains(kAxes, limit->parameter) || limit->parameter == "amount";
        if (is_own) {
            add(at_last_ok, true);
        }
    }
}

LimitRow row_of(std::string_view name, std::optional<u64> reported,
                const std::vector<AmountUsed>& amounts) {
    LimitRow row{std::string(name), reported};
    for (const AmountUsed& one : amounts) {
        row.measured = one.right ? std::max(row.measured, std::optional(one.amount)) : row.measured;
    }
    for (const AmountUsed& one : amounts) {
        if (!one.right && one.amount > row.measured.value_or(0)) {
            row.first_bad = std::min(row.first_bad.value_or(one.amount), one.amount);
        }
    }
    if (reported && (row.measured > reported || (row.first_bad && row.first_bad <= reported))) {
        row.agrees = false;
    } else if (reported && row.measured == reported && row.first_bad == *reported + 1) {
        row.agrees = true;
    }
    return row;
}

} // namespace

std::vector<LimitRow> limit_table(const std::vector<Result>& cases, const DeviceFacts& facts) {
    AmountsByLimit amounts;
    for (const Result& result : cases) {
        if ((result.probe == "grid" || result.probe == "launch_limit") && !result.inject &&
            result.verdict != Verdict::skip && result.verdict != Verdict::error) {
            add_case(amounts, result);
        }
    }
    const std::vector<std::pair<std::string_view, std::optional<u64>>> reports{
        {"grid_x", facts.max_grid_x},
        {"grid_y", facts.max_grid_y},
        {"grid_z", facts.max_grid_z},
        {"block_x", facts.max_block_x},
        {"block_y", facts.max_block_y},
        {"block_z", facts.max_block_z},
        {kBlockSize, facts.max_threads_per_block},
        {"threads_with_registers", facts.max_threads_with_registers},
        {"static_shared", facts.max_shared_per_block},
        {"dynamic_shared", facts.max_shared_opt_in},
        {"constant", facts.max_constant_memory},
        {"parameters", std::nullopt},
        {"cluster", facts.max_cluster_blocks},
        {"cooperative", facts.max_cooperative_blocks}};
    std::vector<LimitRow> rows;
    for (const auto& [name, reported] : reports) {
        const LimitRow row = row_of(name, reported, amounts[std::string(name)]);
        if (row.first_bad || row.agrees) {
            rows.push_back(row);
        }
    }
    return rows;
}

} // namespace culimit

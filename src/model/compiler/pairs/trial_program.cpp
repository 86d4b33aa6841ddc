#include "model/compiler/pairs/trial_program.h"

#include "kernels/pattern.cuh"

namespace culimit {
namespace {

constexpr u64 kValues = 72;
constexpr u64 kMask = 0xffff;
// Not the complement, which a wrong sign gives too: 0 for -1.
constexpr u64 kPoisonBits = 0x5ac396e15ac396e1;
constexpr std::array<i64, 8> kLiterals{
    3, 256, 65537, (1L << 23) - 1, (1L << 31) - 1, (1L << 32) + 7, -1, -46341};

// Each boundary with its neighbours, some of them negated too, and the rest at random.
std::vector<u64> boundary_values(u64 salt) {
    std::vector<u64> values{46341, 40000};
    for (const int power : {0, 5, 8, 15, 16, 23, 24, 31, 32, 53, 63}) {
        const u64 boundary = u64{1} << power;
        values.insert(values.end(), {boundary - 1, boundary, boundary + 1});
        if (power == 0 || (power >= 15 && power <= 32)) {
            values.insert(values.end(), {0 - boundary - 1, 0 - boundary});
        }
    }
    while (values.size() < kValues) {
        const u64 random = scramble(scramble(salt + values.size()));
        values.push_back(static_cast<u64>(static_cast<i64>(random) >> values.size() % 7 * 8));
    }
    return values;
}

std::vector<const PairOperation*> seconds_of(const Trial& trial) {
    std::vector<const PairOperation*> seconds;
    for (const PairOperation& operation : pair_operations()) {
        if (trial.second == "all" || trial.second == operation.name) {
            seconds.push_back(&operation);
        }
    }
    return seconds;
}

// Each expression takes NVRTC some milliseconds, so a trial of all seconds gives each only some of
// the literals, as the salt has it.
u64 literals_per_row(const Trial& trial) {
    return trial.operands == Operands::runtime || trial.operands == Operands::folded ? 1
           : trial.second == "all"                                                   ? 2
                                   : kLiterals.size();
}

std::string literal(i64 value) {
    return value == std::numeric_limits<i64>::min() ? "(-9223372036854775807 - 1)"
                                                    : std::to_string(value);
}

std::string function_of(const PairOperation& operation) {
    return formatted(
        "static __device__ __forceinline__ {0} op_{1}({2} a, {2} b) {{ return {3}; }}\n",
        operation.result.cpp, operation.name, operation.operand.cpp, operation.source());
}

} // namespace

u64 Trial::threads() const {
    return operands == Operands::folded    ? 1
           : operands == Operands::runtime ? kValues * kValues
                                           : kValues;
}

u64 Trial::expressions() const {
    return literals_per_row(*this) *
           (operands == Operands::folded ? kValues : seconds_of(*this).size());
}

TrialProgram::TrialProgram(const Trial& trial)
    : first_(find_pair_operation(trial.first)), masked_(trial.operands == Operands::masked),
      threads_(trial.threads()), operands_(3 * threads_) {
    const std::vector<u64> values = boundary_values(trial.salt);
    for (u64 thread = 0; thread < threads_; ++thread) {
        operands_[thread] = values[thread % kValues];
        operands_[threads_ + thread] = values[thread / kValues];
        operands_[2 * threads_ + thread] = values[scramble(thread + trial.salt) % kValues];
    }
    const std::vector<const PairOperation*> seconds = seconds_of(trial);
    for (u64 at = 0, end = trial.expressions(); at < end; ++at) {
        const u64 row = at / literals_per_row(trial);
        Expression& expression =
            expressions_.emplace_back(Expression{seconds[row % seconds.size()]});
        if (trial.operands != Operands::runtime) {
            expression.literals[1] = kLiterals.at((at + trial.salt) % kLiterals.size());
            expression.literals[2] =
                kLiterals.at(scramble(scramble(at + trial.salt)) % kLiterals.size());
        }
        if (trial.operands == Operands::folded) {
            expression.literals[0] = static_cast<i64>(values[row]);
        }
    }
    for (u64 slot = 0; slot < expressions_.size() * threads_; ++slot) {
        const u64 mask =
            element_mask(static_cast<u64>(expressions_[slot / threads_].second->result.bits) / 8);
        const std::optional<i128> value = answer(slot);
        defined_.push_back(value ? 1 : 0);
        answers_.push_back(value ? static_cast<u64>(*value) & mask : scramble(slot + trial.salt));
        poison_.push_back(value ? answers_.back() ^ (kPoisonBits & mask) : answers_.back());
    }
}

i128 TrialProgram::operand_at(u64 slot, std::size_t position) const {
    const u64 loaded = operands_[position * threads_ + slot % threads_];
    return expressions_[slot / threads_].literals.at(position).value_or(
        static_cast<i64>(position == 0 && masked_ ? loaded & kMask : loaded));
}

std::optional<i128> TrialProgram::first_value(u64 slot) const {
    return first_.exact(first_.operand.wrap(operand_at(slot, 0)),
                        first_.operand.wrap(operand_at(slot, 1)));
}

std::optional<i128> TrialProgram::answer(u64 slot) const {
    const PairOperation& second = *expressions_[slot / threads_].second;
    const std::optional<i128> inner = first_value(slot);
    return inner ? second.exact(second.operand.wrap(first_.result.wrap(*inner)),
                                second.operand.wrap(operand_at(slot, 2)))
                 : std::nullopt;
}

bool TrialProgram::first_wraps(u64 slot) const {
    const std::optional<i128> inner = first_value(slot);
    return inner && first_.result.wrap(*inner) != *inner;
}

std::string TrialProgram::text_of(const Expression& expression,
                                  const std::array<std::string, 3>& loads) const {
    const auto operand = [&](std::size_t position) {
        const std::optional<i64>& value = expression.literals.at(position);
        return value ? literal(*value)
                     : loads.at(position) + (position == 0 && masked_ ? " & 0xffff" : "");
    };
    return formatted("op_{}(op_{}({}, {}), {})", expression.second->name, first_.name, operand(0),
                     operand(1), operand(2));
}

std::string TrialProgram::source() const {
    std::string text;
    for (const PairOperation& operation : pair_operations()) {
        text += function_of(operation);
    }
    // Volatile loads keep the expressions apart, so that each is optimized as it would be alone.
    text += formatted(
        R"(template <class T> __device__ void keep(unsigned long* slot, T value) {{ *(T*)slot = value; }}
extern "C" __global__ void {}(const volatile long* operands, const unsigned char* defined, unsigned long* results) {{
    const unsigned long thread = (unsigned long)blockIdx.x * blockDim.x + threadIdx.x;
    if (thread >= {}) return;
    operands += thread, defined += thread, results += thread;
)",
        kTrialKernel, threads_);
    const std::array<std::string, 3> loads{"operands[0]", formatted("operands[{}]", threads_),
                                           formatted("operands[{}]", 2 * threads_)};
    for (u64 slot = 0; slot < defined_.size(); slot += threads_) {
        const auto first = defined_.begin() + static_cast<i64>(slot);
        if (std::count(first, first + static_cast<i64>(threads_), 1) != 0) {
            text += formatted("    if (defined[{0}]) keep(results + {0}, {1});\n", slot,
                              text_of(expressions_[slot / threads_], loads));
        }
    }
    return text + "}\n";
}

std::string TrialProgram::describe(u64 slot) const {
    const Expression& expression = expressions_[slot / threads_];
    const auto spelt = [&](const PairOperation& operation, const std::string& a,
                           std::size_t b_position) {
        const bool uses_b = operation.row.operands.size() > 1;
        return formatted(
            "{}({}{})", operation.name, a,
            uses_b ? formatted(", {}", operation.operand.wrap(operand_at(slot, b_position))) : "");
    };
    return spelt(*expression.second,
                 spelt(first_, formatted("{}", first_.operand.wrap(operand_at(slot, 0))), 1), 2);
}

std::string TrialProgram::result_text(u64 slot, u64 bits) const {
    return formatted("{}", expressions_[slot / threads_].second->result.wrap(bits));
}

TrialProgram::Excerpt TrialProgram::excerpt(u64 slot) const {
    const Expression& expression = expressions_[slot / threads_];
    const PairOperation& second = *expression.second;
    const auto loaded = [&](u64 position) {
        return literal(static_cast<i64>(operands_[position * threads_ + slot % threads_]));
    };
    return {function_of(first_) + (&second != &first_ ? function_of(second) : ""),
            formatted("{}, {}, {}", loaded(0), loaded(1), loaded(2)),
            text_of(expression, {"operands[0]", "operands[1]", "operands[2]"}),
            describe(slot),
            second.result.cpp,
            formatted("{:#x}", answers_[slot])};
}

} // namespace culimit

// A trial worked out: its kernel's source, what the kernel reads, and the host's answers.
#pragma once

#include "model/compiler/pairs/pair_operations.h"
#include "model/compiler/pairs/trial.h"

namespace culimit {

inline constexpr const char* kTrialKernel = "trial";

class TrialProgram {
public:
    explicit TrialProgram(const Trial& trial);

    // Of trial(operands, defined, results). A 32-bit result takes the low half of its slot.
    std::string source() const;
    // Each thread's x, then each y, then each z.
    const std::vector<u64>& operands() const { return operands_; }
    const std::vector<u8>& defined() const { return defined_; }
    // The slots before the kernel and after it. One that is not defined stays as it is.
    const std::vector<u64>& poison() const { return poison_; }
    const std::vector<u64>& answers() const { return answers_; }

    // Such as "negative(mul24(46341, 65537))".
    std::string describe(u64 slot) const;
    std::string result_text(u64 slot, u64 bits) const;

    // One slot's expression alone, which loads from an array `operands` of three.
    struct Excerpt {
        std::string functions;
        std::string operands;
        std::string expression;
        std::string description;
        std::string_view type;
        std::string answer;
    };
    Excerpt excerpt(u64 slot) const;

    // Whether the inner operation's exact value did not fit its type.
    bool first_wraps(u64 slot) const;

private:
    // An operand is a literal, or with none it is loaded.
    struct Expression {
        const PairOperation* second;
        std::array<std::optional<i64>, 3> literals;
    };

    i128 operand_at(u64 slot, std::size_t position) const;
    std::optional<i128> first_value(u64 slot) const;
    std::optional<i128> answer(u64 slot) const;
    std::string text_of(const Expression& expression,
                        const std::array<std::string, 3>& loads) const;

    const PairOperation& first_;
    bool masked_;
    u64 threads_;
    std::vector<Expression> expressions_;
    std::vector<u64> operands_;
    std::vector<u8> defined_;
    std::vector<u64> poison_;
    std::vector<u64> answers_;
};

} // namespace culimit

// Arithmetic on the parameters of a case. A plan gets its value, and a reproducer its text.
#pragma once

#include "support/names.h"

#include <concepts>
#include <optional>

namespace culimit {

// Both throw where the case has no such parameter, which is a mistake in a probe.
const Scalar& parameter_named(const Named<Scalar>& params, std::string_view name);
i64 number_named(const Named<Scalar>& params, std::string_view name);

// That a flag is set, or that a choice has that word.
struct Question {
    Question(const char* flag) : parameter(flag) {}
    Question(std::string_view name, std::string_view its_word = {})
        : parameter(name), word(its_word) {}

    std::string_view parameter;
    std::string_view word;
};

// A number, a name, or arithmetic on them. A term of 0 and a factor of 1 are left out.
class Quantity {
public:
    Quantity(std::integral auto number) : number_(static_cast<i64>(number)) {}
    Quantity(const char* name) : name_(name) {}
    Quantity(std::string_view name) : name_(name) {}

    Quantity plus(const Quantity& other) const { return joined_by(Kind::sum, other); }
    Quantity minus(const Quantity& other) const { return joined_by(Kind::difference, other); }
    Quantity times(const Quantity& other) const { return joined_by(Kind::product, other); }
    // Rounded down.
    Quantity over(const Quantity& other) const { return joined_by(Kind::quotient, other); }
    Quantity modulo(const Quantity& other) const { return joined_by(Kind::remainder, other); }
    Quantity at_most(const Quantity& other) const { return joined_by(Kind::least, other); }
    Quantity at_least(const Quantity& other) const { return joined_by(Kind::most, other); }
    friend Quantity if_so(const Question& question, const Quantity& then,
                          const Quantity& otherwise);

    // Throws ValueError where it is too large.
    i64 value(const Named<Scalar>& params) const;
    i64 in(const auto& input) const { return value(input.params); }
    // The parameter that it simply is, if any.
    std::string_view parameter_in(const Named<Scalar>& params) const {
        return chosen(params).name_;
    }
    // With its questions answered, and each name replaced by what `meaning` gives for it.
    Quantity resolved(const Named<Scalar>& params, const auto& meaning) const {
        const Quantity& own = chosen(params);
        return !own.parts_.empty()
                   ? own.parts_[0]
                         .resolved(params, meaning)
                         .joined_by(own.kind_, own.parts_[1].resolved(params, meaning))
               : own.name_.empty() ? own
                                   : Quantity(meaning(own.name_));
    }
    // Adds those that are not there yet.
    void list_names(std::vector<std::string_view>& names) const;

    // As an expression of a scenario. Without questions it is C++ too, in which the numbers in a
    // min or a max need a suffix.
    std::string text(std::string_view suffix = {}) const;

    bool is_number() const { return parts_.empty() && name_.empty(); }
    bool operator==(const Quantity& other) const = default;

private:
    enum class Kind { sum, difference, product, quotient, remainder, least, most, choice, plain };

    Quantity joined_by(Kind kind, const Quantity& right) const;
    const Quantity& chosen(const Named<Scalar>& params) const;

    Kind kind_ = Kind::plain;
    i64 number_ = 0;
    // Of a choice, these two are its question.
    std::string_view name_;
    std::string_view word_;
    std::vector<Quantity> parts_;
};

Quantity if_so(const Question& question, const Quantity& then, const Quantity& otherwise);

} // namespace culimit

#include "model/plan/quantity.h"

namespace culimit {

const Scalar& parameter_named(const Named<Scalar>& params, std::string_view name) {
    const Scalar* const value = find_named(params, name);
    if (value == nullptr) {
        throw std::logic_error(formatted("the probe has no parameter '{}'", name));
    }
    return *value;
}

i64 number_named(const Named<Scalar>& params, std::string_view name) {
    return std::get<i64>(parameter_named(params, name));
}

Quantity if_so(const Question& question, const Quantity& then, const Quantity& otherwise) {
    Quantity choice(question.parameter);
    choice.kind_ = Quantity::Kind::choice;
    choice.word_ = question.word;
    choice.parts_ = {then, otherwise};
    return choice;
}

Quantity Quantity::joined_by(Kind kind, const Quantity& right) const {
    const bool is_sum = kind == Kind::sum;
    if (kind <= Kind::quotient && right == (kind < Kind::product ? 0 : 1)) {
        return *this;
    }
    if ((is_sum && *this == 0) || (kind == Kind::product && (*this == 1 || right == 0))) {
        return right;
    }
    if (kind >= Kind::product && kind <= Kind::remainder && *this == 0) {
        return 0;
    }
    if (kind == Kind::difference && kind_ == Kind::sum && parts_[1] == right) {
        return parts_[0];
    }
    Quantity both(0);
    both.kind_ = kind;
    both.parts_ = {*this, right};
    return is_number() && right.is_number() ? both.value({}) : both;
}

const Quantity& Quantity::chosen(const Named<Scalar>& params) const {
    if (kind_ != Kind::choice) {
        return *this;
    }
    const Scalar& answer = parameter_named(params, name_);
    const bool holds =
        word_.empty() ? std::get<bool>(answer) : std::get<std::string>(answer) == word_;
    return parts_[holds ? 0 : 1].chosen(params);
}

i64 Quantity::value(const Named<Scalar>& params) const {
    const Quantity& own = chosen(params);
    if (own.kind_ == Kind::plain) {
        return own.name_.empty() ? own.number_ : number_named(params, own.name_);
    }
    const i128 left = own.parts_[0].value(params);
    const i128 right = own.parts_[1].value(params);
    const i128 divisor = std::max<i128>(right, 1);
    const i128 result =
        std::array{left + right,   left - right,          left * right,         left / divisor,
                   left % divisor, std::min(left, right), std::max(left, right)}
            .at(static_cast<std::size_t>(own.kind_));
    checked_size(static_cast<u128>(result < 0 ? -result : result));
    return static_cast<i64>(result);
}

void Quantity::list_names(std::vector<std::string_view>& names) const {
    if (!name_.empty()) {
        add_missing(names, {name_});
    }
    for (const Quantity& part : parts_) {
        part.list_names(names);
    }
}

std::string Quantity::text(std::string_view suffix) const {
    if (kind_ == Kind::plain) {
        return name_.empty() ? std::to_string(number_) : std::string(name_);
    }
    const auto part = [&](std::size_t at) {
        const Quantity& one = parts_[at];
        const bool is_chain = one.kind_ == kind_ && kind_ == Kind::product;
        const bool binds = kind_ == Kind::difference
                               ? at == 1 && one.kind_ <= Kind::difference
                               : kind_ != Kind::sum && kind_ <= Kind::remainder &&
                                     one.kind_ <= Kind::remainder && !is_chain;
        return binds ? formatted("({})", one.text(suffix))
                     : formatted("{}{}", one.text(suffix),
                                 one.is_number() && kind_ >= Kind::least ? suffix : "");
    };
    if (kind_ == Kind::choice) {
        return formatted("if({}{}, {}, {})", name_,
                         word_.empty() ? "" : formatted(" == '{}'", word_), part(0), part(1));
    }
    if (kind_ >= Kind::least) {
        return formatted("{}({}, {})", kind_ == Kind::least ? "min" : "max", part(0), part(1));
    }
    return kind_ == Kind::difference && parts_[0] == 0
               ? "-" + part(1)
               : formatted("{} {:c} {}", part(0), "+-*/%"[static_cast<std::size_t>(kind_)],
                           part(1));
}

} // namespace culimit

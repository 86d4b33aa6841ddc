#include "scenario/workload/log_fields.h"

#include <charconv>

namespace culimit {
namespace {

[[noreturn]] void refuse_damaged() {
    throw ValueError("its line is damaged, as when several processes write to one file");
}

// Up to the first space outside brackets.
std::size_t length_of_value(std::string_view text) {
    i64 depth = 0;
    std::size_t at = 0;
    for (; at < text.size() && (depth != 0 || (text[at] != ' ' && text[at] != '\r')); ++at) {
        depth += text[at] == '[' ? 1 : text[at] == ']' ? -1 : 0;
    }
    if (depth != 0) {
        refuse_damaged();
    }
    return at;
}

template <class Number> Number whole_of(std::string_view digits, int base) {
    Number number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, base);
    if (error != std::errc{} || end != digits.end()) {
        refuse_damaged();
    }
    return number;
}

} // namespace

LogFields::LogFields(std::string_view text) {
    for (std::size_t start = 0;
         (start = text.find_first_not_of(" \r")) != std::string_view::npos;) {
        const std::size_t sign = text.find('=');
        const std::string_view key = text.substr(start, sign - start);
        if (sign == std::string_view::npos || key.empty() ||
            !std::ranges::all_of(
                key, [](char one) { return std::isalnum(static_cast<u8>(one)) != 0; })) {
            refuse_damaged();
        }
        text.remove_prefix(sign + 1);
        const std::string_view value = text.substr(0, length_of_value(text));
        text.remove_prefix(value.size());
        fields_.emplace_back(key,
                             value.starts_with('[') ? value.substr(1, value.size() - 2) : value);
    }
}

std::optional<std::string_view> LogFields::take(std::string_view key) {
    const auto found =
        std::ranges::find(fields_, key, [](const auto& field) { return field.first; });
    if (found == fields_.end()) {
        return std::nullopt;
    }
    const std::string_view value = found->second;
    fields_.erase(found);
    return value;
}

std::string_view LogFields::take_required(std::string_view key) {
    const std::optional<std::string_view> value = take(key);
    if (!value) {
        refuse_damaged();
    }
    return *value;
}

i64 LogFields::take_number(std::string_view key, std::optional<i64> usual) {
    const std::optional<std::string_view> digits = usual ? take(key) : take_required(key);
    return digits ? whole_of<i64>(*digits, 10) : usual.value_or(0);
}

u64 LogFields::take_address(std::string_view key) {
    const std::string_view text = take(key).value_or("0x0");
    const u64 address = whole_of<u64>(text.substr(std::min<std::size_t>(text.size(), 2)), 16);
    return address == 0 ? 0 : u64{1} << std::countr_zero(address | 16);
}

void LogFields::require_all_taken() const {
    if (!fields_.empty()) {
        throw ValueError(formatted("gemm cannot express {}={}", fields_.front().first,
                                   cut_to(std::string(fields_.front().second), 40)));
    }
}

} // namespace culimit

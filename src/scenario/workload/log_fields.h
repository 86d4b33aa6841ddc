// The "key=value" pairs of a line of cuBLASLt's log. All mistakes throw ValueError.
#pragma once

#include "support/names.h"

namespace culimit {

class LogFields {
public:
    // The text must outlive it. A value in brackets has fields of its own.
    explicit LogFields(std::string_view text);

    // Each takes the field out. The log leaves out a field that has its default.
    std::optional<std::string_view> take(std::string_view key);
    std::string_view take_required(std::string_view key);
    i64 take_number(std::string_view key, std::optional<i64> usual = {});
    // Its alignment in bytes, up to 16. It is 0 for null, and where the field is absent.
    u64 take_address(std::string_view key);

    // Throws for a field that has not been taken, since the call would be replayed without it.
    void require_all_taken() const;

private:
    std::vector<std::pair<std::string_view, std::string_view>> fields_;
};

} // namespace culimit

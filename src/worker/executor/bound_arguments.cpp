#include "worker/executor/bound_arguments.h"

#include <cstring>

namespace culimit {
namespace {

struct ArgumentBinder {
    using Value = BoundArguments::Value;

    const std::vector<Allocation>& allocations;
    Checker& checker;

    Value operator()(const BufferAddress& address) const {
        return allocations[address.buffer].data;
    }
    Value operator()(std::nullptr_t /*none*/) const { return static_cast<u8*>(nullptr); }
    Value operator()(const TallyAddress& /*sums*/) const { return checker.clear_tallies(); }
    Value operator()(const AbsentThread& absent) const { return absent.index; }
    Value operator()(PackedStruct packed) const {
        for (const auto& [offset, buffer] : packed.addresses) {
            std::memcpy(&packed.bytes[offset], &allocations[buffer].data, sizeof(u8*));
        }
        return std::move(packed.bytes);
    }
    template <class Plain> Value operator()(const Plain& value) const { return value; }
};

} // namespace

BoundArguments::BoundArguments(const std::vector<LaunchArgument>& arguments,
                               const std::vector<Allocation>& allocations, Checker& checker) {
    values_.reserve(arguments.size());
    for (const LaunchArgument& argument : arguments) {
        values_.push_back(std::visit(ArgumentBinder{allocations, checker}, argument));
    }
}

std::vector<void*> BoundArguments::addresses() {
    std::vector<void*> all;
    all.reserve(values_.size());
    for (Value& value : values_) {
        auto* const bytes = std::get_if<std::vector<u8>>(&value);
        all.push_back(bytes != nullptr
                          ? bytes->data()
                          : std::visit([](auto& held) -> void* { return &held; }, value));
    }
    return all;
}

} // namespace culimit

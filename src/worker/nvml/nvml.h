// One card's sensors. Any of these calls may block for ever, so they run in a process of their own.
#pragma once

#include "model/result/reading.h"
#include "support/shared_library.h"

namespace culimit {

// A struct of NVML's that begins with its version takes this, which holds its size.
template <class Struct> constexpr u32 nvml_version_of(u32 version) {
    return u32{sizeof(Struct)} | version << 24;
}

class Nvml {
public:
    // Throws CannotTest.
    explicit Nvml(const std::string& uuid);

    Reading read(bool with_counts) const;
    // What is read once.
    void add_board(Reading& reading) const;
    std::optional<NodeGpus> count_gpus() const;

private:
    static constexpr int kSuccess = 0;
    static constexpr int kGpuIsLost = 15;
    static constexpr int kSmClock = 1;

    // culimit is built without nvml.h, so the types of a call's arguments are its declaration.
    template <class... Arguments> int call(const char* symbol, Arguments... arguments) const {
        constexpr int kFunctionNotFound = 13;
        const auto function = library_.optional<int (*)(Arguments...)>(symbol);
        return function != nullptr ? function(arguments...) : kFunctionNotFound;
    }

    template <class Value, class... Selectors>
    std::optional<Value> get(const char* symbol, Selectors... selectors) const {
        Value value{};
        return call(symbol, card_, selectors..., &value) == kSuccess ? std::optional(value)
                                                                     : std::nullopt;
    }

    void find_card(const std::string& uuid);
    void read_throttling(Reading& reading) const;
    void read_ecc(Reading& reading) const;
    void read_repairs(Reading& reading) const;
    void read_alerts(Reading& reading) const;
    void read_links(Reading& reading) const;
    void read_nvlink_errors(u32 link, Reading& reading) const;
    // Gives whether the GPU belongs to a fabric.
    bool read_fabric(Reading& reading) const;
    std::optional<u64> read_field(u32 id, u32 scope = 0) const;
    u64 count_instances(void* card) const;
    std::optional<PcieLink> read_pcie(const char* generation_call, const char* width_call) const;
    void read_xids(Reading& reading) const;

    SharedLibrary library_;
    void* card_ = nullptr;
    bool is_instance_ = false;
    // Null where Xids cannot be had.
    void* events_ = nullptr;
};

} // namespace culimit

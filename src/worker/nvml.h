// One card's sensors. Any of these calls may block for ever, so they run in a process of their own.
#pragma once

#include "model/result/reading.h"
#include "support/shared_library.h"

namespace culimit {

class Nvml {
public:
    // Throws CannotTest.
    explicit Nvml(const std::string& uuid);

    Reading read(bool with_counts) const;

private:
    template <class... Arguments> int call(const char* symbol, Arguments... arguments) const;
    template <class Value, class... Selectors>
    std::optional<Value> get(const char* symbol, Selectors... selectors) const;

    void find_card(const std::string& uuid);
    void read_throttling(Reading& reading) const;
    void read_counts(Reading& reading) const;
    void read_xids(Reading& reading) const;

    SharedLibrary library_;
    void* card_ = nullptr;
    // Null where Xids cannot be had.
    void* events_ = nullptr;
};

} // namespace culimit

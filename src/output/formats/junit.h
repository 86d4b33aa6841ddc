// The frame of a JUnit file.
#pragma once

#include "output/formats/document.h"
#include "support/integers.h"

#include <array>

namespace culimit {

enum class JunitState { passed, failure, error, skipped };

struct JunitCase {
    std::string name;
    JunitState state = JunitState::passed;
    std::string message;
    std::string type;
    std::vector<std::string> evidence;
    double seconds = 0;
};

class JunitFile {
public:
    // Each row of `properties` is a name and a value.
    void add_suite(const std::string& name, const std::vector<Row>& properties,
                   const std::vector<JunitCase>& cases);
    std::string text() const;

private:
    struct Counts {
        std::array<u64, 4> by_state{};
        double seconds = 0;

        std::string attributes(std::string_view name) const;
    };

    std::string suites_;
    Counts total_;
};

} // namespace culimit

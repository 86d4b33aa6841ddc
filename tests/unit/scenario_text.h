#pragma once

#include "scenario/case.h"
#include "tests/assertions.h"
#include "worker/host/host_device.h"

inline std::vector<culimit::Case> cases_of_file(const std::string& text) {
    const std::vector<culimit::Scenario> scenarios{culimit::read_scenario({"s.json", text})};
    culimit::check_without_device(scenarios);
    return culimit::expand(scenarios, culimit::host_facts());
}

inline std::vector<culimit::Case> cases_of(const std::string& entries) {
    return cases_of_file(R"({"cases": [)" + entries + "]}");
}

inline std::string mistake_of(const std::string& entries) {
    return error_of<culimit::InputError>([&] { cases_of(entries); });
}

inline culimit::i64 number_in(const culimit::Case& one, std::string_view name) {
    return std::get<culimit::i64>(*culimit::find_named(one.job.params, name));
}

#pragma once

#include <gtest/gtest.h>

#include <string>

inline testing::AssertionResult has(const std::string& text, const std::string& part) {
    if (text.find(part) != std::string::npos) {
        return testing::AssertionSuccess() << "'" << part << "' is in:\n" << text;
    }
    return testing::AssertionFailure() << "'" << part << "' is not in:\n" << text;
}

// The message of the Error that `work` throws.
template <class Error, class Work> std::string error_of(Work work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "(nothing was thrown)";
}

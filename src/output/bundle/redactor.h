// Takes out of text what tells whose machine it was.
#pragma once

#include "model/result/report.h"

namespace culimit {

// Host names, user names, home paths, UUIDs and the serial number.
class Redactor {
public:
    // Learns the names from the run, its log, and the user who is asking.
    // With `keep_identity` it takes out only the values of unknown variables.
    Redactor(const Report& report, const std::string& log, bool keep_identity);

    std::string operator()(std::string text) const;
    Report operator()(Report report) const;

    // For text in which a user's name may be a word of the language, such as max.
    std::string paths_in(std::string text) const;
    // Names are taken only out of its comments and literals, so that it still compiles.
    std::string in_source(std::string_view source) const;

private:
    void learn_homes(const std::string& text);

    bool hides_identity_;
    // Longest first.
    Named<std::string> replacements_;
};

} // namespace culimit

// An algorithm of cuBLASLt in the words of its log, such as "algoId=66 tile=128x64 numSplitsK=4".
#pragma once

#include "model/plan/library_call.h"

namespace culimit {

// Of a case's details: the algorithm that it got, and the one that the recorded program got if that
// is another.
inline constexpr std::string_view kLoggedAlgorithmDetail = "lt_config";
inline constexpr std::string_view kRecordedAlgorithmDetail = "recorded_config";

// In the order of its keys, and without the prefixes of its values, such as MATMUL_TILE_.
std::string plain_algorithm(std::string_view logged);
// That of a message of the log. It is empty where the message names none.
std::string algorithm_in(std::string_view message);

struct AlgorithmSetting {
    Constant attribute;
    Whole value;
};

struct PinnedAlgorithm {
    // With none, the settings change the algorithm that the heuristic offers.
    std::optional<i64> id;
    std::vector<AlgorithmSetting> settings;
};

// Throws ValueError.
PinnedAlgorithm parse_algorithm(std::string_view text);

// The values of "tile", "stages" or "clusterShape", each at the position of its number.
const std::vector<std::string>& algorithm_values(std::string_view key);

} // namespace culimit

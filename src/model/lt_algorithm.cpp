#include "model/lt_algorithm.h"

#include <charconv>
#include <sstream>

namespace culimit {
namespace {

std::vector<std::string> split_words(std::string_view text) {
    std::istringstream words{std::string(text)};
    return {std::istream_iterator<std::string>(words), {}};
}

// The first have no order. Two runs follow, each of all the tiles up to an area.
std::vector<std::string> tile_names() {
    std::vector<std::string> names = split_words(
        "UNDEFINED 8x8 8x16 16x8 8x32 16x16 32x8 8x64 16x32 32x16 64x8 32x32 32x64 64x32 32x128 "
        "64x64 128x32 64x128 128x64 64x256 128x128 256x64 64x512 128x256 256x128 512x64 64x96 "
        "96x64 "
        "96x128 128x160 160x128 192x128 128x192 128x96 32x256 256x32");
    constexpr int kLongestSide = 768;
    for (const auto& [row_step, column_step, area] :
         {std::tuple(8, 64, 49152), std::tuple(64, 8, 65536)}) {
        for (int rows = row_step; rows <= kLongestSide; rows += row_step) {
            for (int columns = column_step; columns <= kLongestSide && rows * columns <= area;
                 columns += column_step) {
                add_missing(names, {formatted("{}x{}", rows, columns)});
            }
        }
    }
    names.insert(names.end(), {"256x512", "256x1024", "512x512", "512x1024"});
    return names;
}

struct AlgorithmKey {
    std::string_view name;
    Constant attribute;
    ElementType type;
    // With none, it is a number.
    std::vector<std::string> values;
};

const std::vector<AlgorithmKey>& algorithm_keys() {
    static const std::vector<AlgorithmKey> keys{
        {"algoId", {"CUBLASLT_ALGO_CONFIG_ID", 0}, ElementType::int32},
        {"tile", {"CUBLASLT_ALGO_CONFIG_TILE_ID", 1}, ElementType::uint32, tile_names()},
        {"numSplitsK", {"CUBLASLT_ALGO_CONFIG_SPLITK_NUM", 2}, ElementType::int32},
        {"reductionScheme",
         {"CUBLASLT_ALGO_CONFIG_REDUCTION_SCHEME", 3},
         ElementType::uint32,
         split_words("NONE INPLACE COMPUTE_TYPE - OUTPUT_TYPE")},
        {"ctaSwizzling", {"CUBLASLT_ALGO_CONFIG_CTA_SWIZZLING", 4}, ElementType::uint32},
        {"customOption", {"CUBLASLT_ALGO_CONFIG_CUSTOM_OPTION", 5}, ElementType::uint32},
        {"stages",
         {"CUBLASLT_ALGO_CONFIG_STAGES_ID", 6},
         ElementType::uint32,
         split_words("UNDEFINED 16x1 16x2 16x3 16x4 16x5 16x6 32x1 32x2 32x3 32x4 32x5 32x6 64x1 "
                     "64x2 64x3 64x4 64x5 64x6 128x1 128x2 128x3 128x4 128x5 128x6 32x10 8x4 16x10 "
                     "8x5 - - 8x3 8xAUTO 16xAUTO 32xAUTO 64xAUTO 128xAUTO 256xAUTO 768xAUTO")},
        {"innerShape",
         {"CUBLASLT_ALGO_CONFIG_INNER_SHAPE_ID", 7},
         ElementType::uint16,
         split_words("UNDEFINED MMA884 MMA1684 MMA1688 MMA16816")},
        {"clusterShape",
         {"CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID", 8},
         ElementType::uint16,
         split_words(
             "AUTO - 1x1x1 2x1x1 4x1x1 1x2x1 2x2x1 4x2x1 1x4x1 2x4x1 4x4x1 8x1x1 1x8x1 8x2x1 "
             "2x8x1 16x1x1 1x16x1 3x1x1 5x1x1 6x1x1 7x1x1 9x1x1 10x1x1 11x1x1 12x1x1 13x1x1 "
             "14x1x1 15x1x1 3x2x1 5x2x1 6x2x1 7x2x1 1x3x1 2x3x1 3x3x1 4x3x1 5x3x1 3x4x1 "
             "1x5x1 2x5x1 3x5x1 1x6x1 2x6x1 1x7x1 2x7x1 1x9x1 1x10x1 1x11x1 1x12x1 1x13x1 "
             "1x14x1 1x15x1")}};
    return keys;
}

const AlgorithmKey& algorithm_key(std::string_view name) {
    return algorithm_keys()[choose("setting of an algorithm", name,
                                   names_of_each(algorithm_keys()))];
}

i64 setting_value(const AlgorithmKey& key, std::string_view text) {
    if (!key.values.empty()) {
        const auto found = std::ranges::find(key.values, lowered(text), lowered);
        if (found == key.values.end() || text == "-") {
            throw ValueError(formatted("cuBLASLt has no {} '{}'", key.name, text));
        }
        return found - key.values.begin();
    }
    i32 number = -1;
    if (std::from_chars(text.begin(), text.end(), number).ptr != text.end() || number < 0) {
        throw ValueError(formatted("'{}' is '{}', and must be a whole number", key.name, text));
    }
    return number;
}

} // namespace

std::string plain_algorithm(std::string_view logged) {
    std::vector<std::string> words = split_words(logged);
    // Their order differs from version to version.
    std::ranges::sort(words);
    std::string text = joined(words, " ");
    for (const std::string_view prefix : {"MATMUL_TILE_", "MATMUL_STAGES_", "MATMUL_INNER_SHAPE_",
                                          "CLUSTER_SHAPE_", "REDUCTION_SCHEME_"}) {
        text = replaced(text, prefix, "");
    }
    return text;
}

std::string algorithm_in(std::string_view message) {
    constexpr std::string_view kStart = " algo=[";
    const std::size_t at = message.find(kStart);
    message.remove_prefix(at != std::string_view::npos ? at + kStart.size() : message.size());
    return plain_algorithm(message.substr(0, message.find(']')));
}

PinnedAlgorithm parse_algorithm(std::string_view text) {
    PinnedAlgorithm pinned;
    for (const std::string& word : split_words(plain_algorithm(text))) {
        const std::size_t sign = word.find('=');
        if (sign == std::string::npos) {
            throw ValueError(
                formatted("'{}' is no setting of an algorithm, such as tile=128x64", word));
        }
        const AlgorithmKey& key = algorithm_key(word.substr(0, sign));
        const i64 value = setting_value(key, std::string_view(word).substr(sign + 1));
        if (&key == &algorithm_keys().front()) {
            pinned.id = value;
        } else {
            pinned.settings.push_back({key.attribute, {value, key.type}});
        }
    }
    return pinned;
}

const std::vector<std::string>& algorithm_values(std::string_view key) {
    return algorithm_key(key).values;
}

} // namespace culimit

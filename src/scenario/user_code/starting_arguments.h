// The "args" of a first scenario.
#pragma once

#include "scenario/user_code/size_guess.h"
#include "support/json.h"

#include <set>

namespace culimit {

struct StartingArguments {
    Json list = Json::array();
    // Conditions under which the sizes fit their types.
    std::vector<std::string> limits;
    // The powers of two at which a count, or an offset in bytes, passes 31 or 32 bits.
    std::set<int> powers;
    // Of its buffers and scalars.
    std::vector<std::string> names;
    std::vector<std::string> notes;
    // What the signature does not tell, and `list` takes for granted.
    std::vector<std::string> guesses;
};

// Gives each parameter and member a name that no other has, and returns those of whole numbers.
std::vector<std::string> name_parameters(CalleeOutline& callee);

StartingArguments starting_arguments(const CalleeOutline& callee, const SizeGuess& sizes,
                                     const GivenShapes& shapes);

// A whole number as a number, and anything else as text.
Json expression_json(const std::string& written);

} // namespace culimit

// What a vendor asks for before it takes a card back.
#pragma once

#include "model/result/report.h"
#include "output/formats/document.h"

namespace culimit {

// One of the card's failed tests, and the folder of the bundle that repeats it.
struct FiledTest {
    const Result& result;
    std::string folder;
    std::vector<std::string> commands;
};

// The card's identity is taken from `whole`, and all else from `shown`, its redacted form.
Document card_return(const Report& whole, const Report& shown, const std::vector<FiledTest>& tests);

} // namespace culimit

// The rates of a run's loads, in a form in which they can be compared.
#pragma once

#include "model/health/card.h"

namespace culimit {

// Of a load: it neither pulses nor holds.
bool is_busy_throughout(const Result& result);
// It does one kind of work without pause, and long enough to settle.
bool is_steady(const Result& result);
// It was right, and long enough for its rates to mean something.
bool has_sound_rate(const Result& result);
// 0 where there is none.
double number_parameter_of(const Result& result, std::string_view name);
std::string word_in(const Named<Scalar>& values, std::string_view name);

// A link is as fast as its slower direction.
inline double rate_of_link(const LinkFigures& link) {
    return std::min(link.out_gb_per_s, link.in_gb_per_s);
}

// The share by which such a rate may be lower than another GPU's.
double margin_of(RateKind kind);

// Of the loads whose rates are sound.
Baseline figures_of(const Card& card);

// Such as "718 TFLOP/s".
std::string rate_text(double value, std::string_view unit);

} // namespace culimit

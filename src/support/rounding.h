#pragma once

#include <cmath>

namespace culimit {

// A measured figure without the digits that mean nothing.
inline double rounded(double figure, int decimals) {
    const double scale = std::pow(10.0, decimals);
    return std::round(figure * scale) / scale;
}

} // namespace culimit

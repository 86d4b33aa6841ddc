// The kinds of values that are whole numbers, as short C++ for a reproducer.
#pragma once

#include "output/repro/routine/values.h"

namespace culimit {

std::string periodic_text(const Periodic& sequence, const std::string& position);

// What C holds before a product is added to it.
std::string addend_text(const Addend& addend, const Array& array, Draft& draft);

ValueText whole_text(const Ramp& ramp, const Array& array, Draft& draft);
ValueText whole_text(const Peak& peak, const Array& array, Draft& draft);
ValueText whole_text(const Factor& factor, const Array& array, Draft& draft);
ValueText whole_text(const Product& product, const Array& array, Draft& draft);
ValueText whole_text(const SparseColumns& columns, const Array& array, Draft& draft);
ValueText whole_text(const SparseProduct& product, const Array& array, Draft& draft);
ValueText whole_text(const SparseSystem& system, const Array& array, Draft& draft);
ValueText whole_text(const SparseForms& forms, const Array& array, Draft& draft);

} // namespace culimit

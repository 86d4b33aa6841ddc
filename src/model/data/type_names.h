// The names that C++, NumPy and PyTorch give to the types of elements.
#pragma once

#include "model/data/element_type.h"

#include <optional>

namespace culimit {

// By culimit's name or a usual one, such as float, float32 or torch.float32, in any letter case.
std::optional<ElementType> type_named(std::string_view name);

// As `choose`, but a type that is among the choices may go by any of its names.
std::size_t choose_word(std::string_view kind, std::string_view word,
                        const std::vector<std::string_view>& choices);

} // namespace culimit

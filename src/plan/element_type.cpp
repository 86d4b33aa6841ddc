#include "plan/element_type.h"

#include <bit>

namespace culimit {

std::string value_text(ElementType type, u64 bits) {
    const auto as_float = [](u64 word) { return std::bit_cast<float>(static_cast<u32>(word)); };
    switch (type) {
    case ElementType::int32:
        return formatted("{}", static_cast<i32>(bits));
    case ElementType::f32:
        return formatted("{}", as_float(bits));
    case ElementType::f64:
        return formatted("{}", std::bit_cast<double>(bits));
    case ElementType::float2:
        return formatted("({}, {})", as_float(bits), as_float(bits >> 32));
    case ElementType::uint8:
        break;
    }
    return formatted("{}", bits);
}

} // namespace culimit

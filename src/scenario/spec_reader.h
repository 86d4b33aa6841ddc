// The file that --spec names. These throw InputError.
#pragma once

#include "model/result/spec.h"

namespace culimit {

Spec parse_spec(std::string_view text, const std::string& file);
// None where no file is named.
std::optional<Spec> read_spec(const std::string& file);

} // namespace culimit

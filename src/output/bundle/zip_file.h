#pragma once

#include "support/files.h"
#include "support/names.h"

namespace culimit {

// Writes the named contents as a new file, whole or not at all. Throws CannotTest.
void write_zip(const fs::path& file, const Named<std::string>& contents);

} // namespace culimit

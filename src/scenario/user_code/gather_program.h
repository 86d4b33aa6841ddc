// Reads a user's source file, and the files of its own that it includes.
#pragma once

#include "model/user_code/program.h"

#include <functional>
#include <optional>

namespace culimit {

// None where there is no such file.
using SourceReader = std::function<std::optional<std::string>(const std::string& path)>;

// Reads from the disk, with paths taken from that folder. Throws InputError.
SourceReader files_under(const std::string& folder);

// An include that is not found is left to the compiler. Throws ValueError.
Program gather_program(const std::string& source, const std::vector<std::string>& options,
                       const SourceReader& read);

// For PTX or Python. Throws ValueError.
Program single_file_program(const std::string& source, const SourceReader& read);

} // namespace culimit

// Finds what a user's file offers to call, for `init`. None of its code is run.
#pragma once

#include "model/user_code/outline.h"
#include "worker/user_code/compilation.h"

namespace culimit {

struct OutlineRequest {
    // Its kind is kernel_source for any file of C++, and it has no entry.
    CompileRequest code;
    // As the user named the file.
    std::string name;
    // With none, all that it has.
    std::vector<std::string> entries;
    // Empty for a file that needs none.
    Toolkit toolkit;
};

// Adds to `notes` what it leaves out. Throws InputError and CannotTest.
std::vector<CalleeOutline> outline_file(const OutlineRequest& request,
                                        std::vector<std::string>& notes);

// Its part for a file of C++.
std::vector<CalleeOutline> outline_source(const OutlineRequest& request,
                                          std::vector<std::string>& notes);

} // namespace culimit

// A file that a user's code was run with, and that the run does not hold as part of its scenario.
#pragma once

#include <string>

namespace culimit {

struct LoadedFile {
    std::string path;
    // Of one of the user's own Python modules: its path from the folder that it was imported from.
    std::string module;
    // The path of the file that the case names.
    std::string loaded_by;
    // It changes with the file. The Python file that a case names has none, since the run holds it.
    std::string fingerprint;

    static void fields(auto& self, auto&& visit) {
        visit("path", self.path);
        visit("module", self.module);
        visit("loaded_by", self.loaded_by);
        visit("fingerprint", self.fingerprint);
    }
};

} // namespace culimit

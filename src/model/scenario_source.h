// A scenario file as it was read, which a run keeps whole.
#pragma once

#include "model/user_code/program.h"

namespace culimit {

struct ScenarioSource {
    std::string file;
    std::string text;
    bool shipped = false;
    // The lists and source files that it names, and the files that those include, by their paths
    // from its folder.
    std::vector<SourceFile> files;
    // Its absolute path, where it runs code of the user's. Libraries and imports are found from it.
    std::string folder;

    static void fields(auto& self, auto&& visit) {
        visit("file", self.file);
        visit("text", self.text);
        visit("shipped", self.shipped);
        visit("files", self.files);
        visit("folder", self.folder);
    }
};

} // namespace culimit

#include "program.h"

using Layers = ProgramTest;

TEST_F(Layers, TheCheckNamesEachIncludeThatRunsTheWrongWay) {
    const std::string check =
        "'" + std::filesystem::absolute("scripts/check-layers").string() + "' src";
    folder.write("src/runner/a.h",
                 "#include \"worker/a.h\"\n#include \"kernels/a.cuh\"\n#include <vector>\n");
    EXPECT_EQ(shell(check).code, 0);
    folder.write("src/model/deep/b.h", "\n#include \"runner/a.h\"\n");
    folder.write("src/worker/c.cpp",
                 "#  include <scenario/a.h>\n#include \"support/../cli/a.h\"\n");
    folder.write("src/extra/d.h", "");
    const Finished found = shell(check);
    EXPECT_EQ(found.code, 1);
    for (const char* const part :
         {"model/deep/b.h:2: model/ may not include runner/a.h", "worker/c.cpp:1: worker/ may not",
          "worker/c.cpp:2:", "extra: it is not a layer"}) {
        EXPECT_TRUE(has(found.err, part));
    }
}

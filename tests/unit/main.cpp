#include "worker/worker.h"

#include <gtest/gtest.h>

// A supervisor starts its own program as its worker.
int main(int count, char** words) {
    if (count == 2 && words[1] == culimit::kWorkerArgument) {
        return culimit::worker_main();
    }
    testing::InitGoogleTest(&count, words);
    return RUN_ALL_TESTS();
}

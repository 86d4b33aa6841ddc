#include "tests/assertions.h"
#include "worker/checks/checker.h"
#include "worker/load/votes.h"

using namespace culimit;

TEST(Votes, NoSmIsAccusedWithoutAMajority) {
    const std::vector<BlockStamp> stamps{{1, 7}, {1, 8}, {1, 9}, {1, 10}};
    std::vector<Signature> signatures(stamps.size() * kConsensusBlock);
    signatures[kConsensusBlock + 5].hash = 1;
    const std::vector<Dissent> dissents = dissents_among(signatures, stamps);
    ASSERT_EQ(dissents.size(), 1);
    EXPECT_EQ(dissents[0].sm, 8);
    EXPECT_EQ(dissents[0].thread, 5);

    signatures[2 * kConsensusBlock + 5].hash = 1;
    EXPECT_TRUE(has(error_of<CheckerFailed>([&] { dissents_among(signatures, stamps); }),
                    "no result of thread 5 is shared by most SMs"));
}

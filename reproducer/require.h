#pragma once

#define REQUIRE(call, code)                              \
    do {                                                 \
        if (const int status = (call)) {                 \
            printf("error %d from %s\n", status, #call); \
            exit(code);                                  \
        }                                                \
    } while (0)
// A call that only prepares the test, and one that is under test.
#define SETUP(call) REQUIRE(call, 2)
#define TEST(call) REQUIRE(call, 1)

// The plain stand-in GPU, with something wrong in what NVML says of it.
#pragma once

#include "program.h"

class Sensors : public ProgramTest {
protected:
    void SetUp() override { use_fake_driver(); }

    // These readings hold from the kernel's first launch on.
    void befall(const json& readings, const char* kernel = "sweep_memory") {
        use_machine("plain", {{"later", readings}});
        environment["FAKE_KERNEL"] = kernel;
        environment["FAKE_EFFECT"] = "mark";
    }
};

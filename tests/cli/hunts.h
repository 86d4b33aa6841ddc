// Hunts on the stand-in libraries, whose kernels and faults are in fake_toolkit/kernels.cpp.
#pragma once

#include "program.h"

class HuntTest : public ProgramTest {
protected:
    HuntTest() { use_fake_toolkit(); }

    // A hunt that only its count of cases ends, so that it is the same on any machine.
    Words hunt_command(int cases, Words words, const std::string& out = "run") const {
        words.insert(words.begin(), "hunt");
        words.insert(words.end(), {"--max-cases", std::to_string(cases), "--budget", "10m",
                                   "--max-memory", max_memory, "--out", out});
        words.insert(words.end(), device_flags.begin(), device_flags.end());
        return words;
    }

    Finished hunt(const char* library, int cases, const Words& words = {"gemm"},
                  const std::string& out = "run") {
        environment["FAKE_BLAS"] = library;
        return culimit(hunt_command(cases, words, out));
    }

    // The stand-in is then large enough for several lanes, but its net is slow to check.
    void use_lanes() {
        environment["FAKE_MEMORY"] = "16000000000";
        max_memory = "400MiB";
    }

    static json case_named(const json& saved, const json& id) {
        for (const json& one : saved["cases"]) {
            if (one["id"] == id) {
                return one;
            }
        }
        ADD_FAILURE() << id << " is not in the report";
        return {};
    }

    static int count_of(const json& saved, const char* outcome) {
        return static_cast<int>(
            std::count_if(saved["cases"].begin(), saved["cases"].end(),
                          [&](const json& one) { return one["outcome"] == outcome; }));
    }

    std::string max_memory = "128MiB";
};

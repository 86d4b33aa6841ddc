// Users' kernels, compiled by a real NVRTC and run on the CPU behind the fake driver.
#pragma once

#include "program.h"

#include "support/text.h"

inline constexpr const char* kScale = R"(
__global__ void scale(const float* in, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = 2 * in[i];
}
__global__ void stops_at_1000(const float* in, float* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && i < 1000) out[i] = 2 * in[i];
}
)";

class UserKernelTest : public ProgramTest {
protected:
    void SetUp() override {
        use_fake_nvrtc();
        folder.write("k.cu", kScale);
    }

    // A case of kScale. `changes` is a JSON merge patch.
    static json scale_case(const std::string& changes = "{}") {
        json one = json::parse(R"json({"name": "x", "probe": "kernel", "vars": {"n": 1028},
            "params": {"source": "k.cu", "entry": "scale", "grid": "ceil_div(n, block)", "block": 256,
                "args": [{"name": "in", "buffer": "f32", "count": "n", "fill": "hash(i) % 4093"},
                         {"name": "out", "buffer": "f32", "count": "n", "expect": "2 * in(i)"},
                         {"scalar": "i32", "value": "n"}]}})json");
        one.merge_patch(json::parse(changes));
        return one;
    }

    // A case of one block of `threads`, with those arguments.
    static std::string small_case(const std::string& name, const std::string& entry, int threads,
                                  const std::string& arguments) {
        json one = scale_case();
        one["name"] = name;
        one["params"].update({{"entry", entry},
                              {"grid", 1},
                              {"block", threads},
                              {"args", json::parse("[" + arguments + "]")}});
        return one.dump();
    }

    static std::string list_of(const Words& cases) { return culimit::joined(cases, ",\n"); }

    // With the fake driver's library path gone, so as on a machine that has no GPU.
    Finished check(const std::string& cases, const std::string& toolkit = test_toolkits()[0]) {
        environment.erase("LD_LIBRARY_PATH");
        folder.write("s.json", R"({"cases": [)" + cases + "]}");
        return culimit({"check", "s.json", "--toolkit", toolkit});
    }
};

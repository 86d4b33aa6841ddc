#include "output/repro/snippets.h"

#include "support/embedded.h"

#include <sstream>

namespace culimit {
namespace {

constexpr std::string_view kMappedAllocation =
    R"(// The buffer's {} touches an unmapped range, so that a stray access faults.
template <class T> T* allocate(size_t bytes) {{
    CUmemAllocationProp properties{{}};
    properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    size_t granule;
    SETUP(cuMemGetAllocationGranularity(&granule, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    const size_t mapped = (bytes + granule - 1) / granule * granule, reach = sizeof(T) << 32;
    CUdeviceptr range;
    CUmemGenericAllocationHandle memory;
    const CUmemAccessDesc access{{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE}};
    SETUP(cuMemAddressReserve(&range, mapped + 2 * reach, 0, 0, 0));
    SETUP(cuMemCreate(&memory, mapped, &properties, 0));
    SETUP(cuMemMap(range + reach, mapped, 0, memory, 0));
    SETUP(cuMemSetAccess(range + reach, mapped, &access, 1));
    return (T*)(range + reach{});
}}
)";

constexpr std::string_view kPlainAllocation =
    R"(const size_t kMoat = {};  // bytes of canary on each side of a buffer
template <class T> T* allocate(size_t bytes) {{
    char* start;
    SETUP({}(&start, bytes + 2 * kMoat));
    SETUP(cudaMemset(start, 0xa5, bytes + 2 * kMoat));
    return (T*)(start + kMoat);
}}
)";

constexpr std::string_view kChecking = R"(#define EACH_INDEX(i, count) \
    for (size_t i = blockIdx.x * size_t(256) + threadIdx.x; i < count; i += gridDim.x * size_t(256))
template <class T, class F> __global__ void fill(T* data, size_t count, F value) {{
    EACH_INDEX(i, count) data[i] = T(value(i));
}}

__device__ unsigned long long found[2];  // how many are wrong, and the first
template <class T, class F> __global__ void compare(const T* data, size_t count, F value) {{
    EACH_INDEX(i, count) if ({0}) atomicAdd(found, 1), atomicMin(found + 1, i);
}}
template <class T, class F> __global__ void show(const T* data, size_t i, F value) {{
    printf("expected {1}, actual {1}\n", {2}(value(i)), {2}(data[i]));
}}
template <class T, class F> int check(const char* name, const T* data, size_t count, F value) {{
    unsigned long long wrong[2] = {{0, count}};
    SETUP(cudaMemcpyToSymbol(found, wrong, sizeof wrong));
    compare<<<2048, 256>>>(data, count, value);
    SETUP(cudaGetLastError());
    SETUP(cudaMemcpyFromSymbol(wrong, found, sizeof wrong));
    if (wrong[0] == 0) return 0;
    printf("%s: %llu of %zu are wrong, the first at %llu: ", name, wrong[0], count, wrong[1]);
    show<<<1, 1>>>(data, wrong[1], value);
    SETUP(cudaDeviceSynchronize());
    return 1;
}}
)";

constexpr std::string_view kMoatCheck =
    R"(int check_moats(const char* name, const void* data, size_t bytes) {
    const auto canary = [] __device__ (size_t) { return 0xa5; };
    const unsigned char* start = (const unsigned char*)data;
    return check(name, start - kMoat, kMoat, canary) | check(name, start + bytes, kMoat, canary);
}
)";

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos;
         at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

void inline_file(const std::string& name, std::vector<std::string>& done, std::string& text) {
    if (contains(done, name)) {
        return;
    }
    done.push_back(name);
    std::istringstream lines{std::string(embedded_file(name).content)};
    std::string own;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("#include \"")) {
            inline_file(line.substr(line.find('"') + 1, line.rfind('"') - line.find('"') - 1), done,
                        text);
        } else if (line != "#pragma once" && line.find("namespace culimit") == std::string::npos &&
                   !(line.empty() && own.ends_with("\n\n"))) {
            own += line + '\n';
        }
    }
    // The host writes and checks patterns too.
    own = replaced(own, "CULIMIT_FUNCTION",
                   name == "pattern.cuh" || name == "circulant.cuh" ? "__host__ __device__ inline"
                                                                    : "__device__ inline");
    for (const auto& [macro, pragma] : {std::pair("CULIMIT_KEEP_ROLLED", "#pragma unroll 1"),
                                        std::pair("CULIMIT_UNROLL_BY_4", "#pragma unroll 4"),
                                        std::pair("CULIMIT_UNROLL", "#pragma unroll")}) {
        own = replaced(own, macro, pragma);
    }
    text += replaced(own, "CULIMIT_", "DEFINE_");
}

} // namespace

std::string status_macros() {
    return R"(#define REQUIRE(call, code) \
    do if (int status = call) printf("error %d from %s\n", status, #call), exit(code); while (0)
#define SETUP(call) REQUIRE(call, 2)
#define TEST(call) REQUIRE(call, 1)
)";
}

std::string allocation_helper(const Plan& plan) {
    const MemorySpace space = plan.buffers.front().space;
    if (plan.guard == Guard::end || plan.guard == Guard::start) {
        return formatted(kMappedAllocation, name_of(plan.guard),
                         plan.guard == Guard::end ? " + mapped - (bytes + 15) / 16 * 16" : "");
    }
    const std::string text =
        formatted(kPlainAllocation, plan.guard == Guard::canary ? kGuardZoneBytes : 0,
                  space == MemorySpace::managed  ? "cudaMallocManaged"
                  : space == MemorySpace::pinned ? "cudaMallocHost"
                                                 : "cudaMalloc");
    return plan.tests_allocation ? replaced(text, "SETUP(cudaMalloc", "TEST(cudaMalloc") : text;
}

std::string checking_helpers(const Plan& plan) {
    const Content* const content = std::get_if<Content>(&plan.all<Fill>().back()->source);
    const std::string text =
        content == nullptr
            ? formatted(kChecking, "data[i] != T(value(i))", "0x%llx", "(unsigned long long)")
        : is_wave(*content)
            ? formatted(kChecking, "!(fabs(double(data[i]) - value(i)) <= kErrorBound)", "%.17g",
                        "double")
            : formatted(kChecking, "number(data[i]) != value(i)", "%.17g", "number");
    return plan.guard == Guard::canary ? text + std::string(kMoatCheck) : text;
}

std::string kernel_sources(const std::vector<std::string>& files) {
    std::vector<std::string> done{"types.cuh"};
    std::string text = "using u8 = unsigned char;\nusing u16 = unsigned short;\nusing u32 = "
                       "unsigned;\nusing u64 = unsigned "
                       "long;\nusing i32 = int;\nusing i64 = long;\n\n";
    for (const std::string& file : files) {
        inline_file(file, done, text);
    }
    return text;
}

std::string closing_statements() {
    return "    puts(wrong ? \"WRONG\" : \"all right\");\n    return wrong;\n}\n";
}

std::string version_statements(std::string_view library) {
    std::string text = R"(    cudaDeviceProp gpu;
    int driver;
    SETUP(cudaFree(nullptr));
    SETUP(cudaGetDeviceProperties(&gpu, 0));
    SETUP(cudaDriverGetVersion(&driver));
    printf("%s, driver for CUDA %d, nvcc %d.%d.%d\n", gpu.name, driver, __CUDACC_VER_MAJOR__,
           __CUDACC_VER_MINOR__, __CUDACC_VER_BUILD__);
)";
    if (!library.empty()) {
        text += formatted(R"(    int version[3];
    for (int i = 0; i < 3; ++i) SETUP({0}GetProperty(libraryPropertyType(i), version + i));
    printf("{0} %d.%d.%d\n", version[0], version[1], version[2]);
)",
                          library);
    }
    return text + "    fflush(stdout);\n";
}

} // namespace culimit

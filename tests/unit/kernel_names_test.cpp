#include "model/result/kernel_names.h"

#include <gtest/gtest.h>

using namespace culimit;

TEST(KernelFamily, LeavesOutWhatItsInstancesDifferIn) {
    for (const auto& [name, family] : std::initializer_list<std::pair<const char*, const char*>>{
             {"void gemv2T_kernel_val<int, int, float, 128, 16>(Params<float>, float)",
              "gemv2T_kernel_val"},
             {"std::enable_if<!(false), void>::type internal::gemvx::kernel<int, float>(Params)",
              "gemvx"},
             {"void cusparse::(anonymous namespace)::csrmm_kernel<4>(int)", "csrmm_kernel"},
             {"nvjet_tst_128x64_64x8_2x1_v_bz_NNT", "nvjet"},
             {"sm90_xmma_gemm_f32f32_tilesize128x128x32_execute", "xmma"},
             {"void cutlass::Kernel2<cutlass_80_simt_sgemm_64x64_8x5_nn_align1>(Params)",
              "cutlass"},
             {"", ""}}) {
        EXPECT_EQ(kernel_family(name), family) << name;
    }
}

TEST(KernelFamily, AHelperKernelDoesNotMakeAnotherCause) {
    const std::vector<std::string> split = families_in("void product<8>() + void sum<float>()");
    EXPECT_EQ(split, (std::vector<std::string>{"product", "sum"}));
    EXPECT_TRUE(share_families(split, families_in("void product<16>()")));
    EXPECT_FALSE(share_families(split, families_in("void other<8>() + void sum<float>()")));
    EXPECT_FALSE(share_families(split, {}));
}

#include "model/data/product.h"
#include "scenario_text.h"

#include <random>

using namespace culimit;

TEST(DividerProperty, IsExactBelow2To63) {
    std::mt19937_64 random(5);
    for (int turn = 0; turn < 100000; ++turn) {
        const u64 divisor = 1 + (random() >> (1 + random() % 63));
        const u64 dividend =
            turn % 2 == 0 ? random() >> 1
                          : kLargestSize / divisor * divisor - static_cast<u64>(turn % 4 / 2);
        ASSERT_EQ(quotient(dividend, divider(divisor)), dividend / divisor)
            << dividend << " / " << divisor;
    }
}

TEST(ChirpProperty, PhasesAreReducedExactlyPast64Bits) {
    std::mt19937_64 random(6);
    for (int turn = 0; turn < 100000; ++turn) {
        const u64 n = 1 + (random() >> (28 + random() % 36));
        const u64 left = random() % (2 * n);
        const u64 right = random() % (3 * n);
        ASSERT_EQ(product_modulo(left, right, 2 * n),
                  static_cast<u64>(u128{left} * right % (u128{2} * n)));
    }
}

TEST(ProductProperty, TheClosedFormIsTheSumAndFitsItsTypes) {
    std::mt19937_64 random(7);
    const std::array<std::pair<ElementType, ElementType>, 4> types{
        {{ElementType::bf16, ElementType::bf16},
         {ElementType::f16, ElementType::f16},
         {ElementType::int8, ElementType::int32},
         {ElementType::f32, ElementType::f32}}};
    for (int turn = 0; turn < 300; ++turn) {
        const auto [type, out_type] = types.at(random() % types.size());
        const u64 terms = 1 + (random() >> (47 + random() % 17));
        const ExactProduct product = exact_product(
            {5000, 1 + random() % 2, terms, type, out_type, 1 + turn % 3, 0, random()});
        const u64 row = random() % 5000;
        i64 sum = 0;
        u64 present = 0;
        for (u64 term = 0; term < terms; ++term) {
            const i64 left = whole_at(product.left, {true, row, term, 0});
            ASSERT_LE(left, traits_of(type).largest_whole);
            sum += left * whole_at(product.right, {true, term, 0, 0});
            present += left != 0 ? 1 : 0;
        }
        ASSERT_EQ(product.out.alpha * sum, whole_at(product.out, {true, row, 0, 0}));
        ASSERT_LE(product.out.alpha * sum, traits_of(out_type).largest_whole);
        ASSERT_EQ(present, product.out.weights.count);
    }
}

TEST(Product, ATermThatWrapsAt2To32IsNotItsTwin) {
    const ExactProduct product =
        exact_product({1, 1, (1UL << 32) + 1, ElementType::f16, ElementType::f16, 1, 0, 3});
    for (const u64 term : {1UL << 32, 1UL << 31}) {
        EXPECT_NE(weight_of(product.left.terms, term), 0);
        EXPECT_NE(weight_of(product.left.terms, term), weight_of(product.left.terms, 0));
    }
}

TEST(LibraryScenario, ASizeThatDoesNotFitIsAMistakeAndNeverATruncation) {
    for (const auto& [entry, cause] : std::vector<std::pair<std::string, std::string>>{
             {R"("gemm", "params": {"m": "2^31", "n": 1, "k": 1})",
              "'m' is 2,147,483,648, which does not fit the 32-bit integers of cublas"},
             {R"("gemm", "params": {"api": "cublaslt", "m": 1, "n": 1, "k": 1, "batch": "2^31"})",
              "'batch'"},
             {R"("gemv", "params": {"m": 1, "n": 1, "incy": "-2^31 - 1"})", "'incy'"},
             {R"("level1", "params": {"n": "2^31"})", "use cublas64"},
             {R"("spmm", "params": {"m": "2^29", "n": 1, "k": 4})", "use i64"},
             {R"("gemm", "params": {"m": 4, "n": 1, "k": 1, "lda": 3})",
              "'lda' is 3, and must be at least 4"},
             {R"("gemm", "params": {"m": 1, "n": 1, "k": 1, "type": "f64", "out_type": "f32"})",
              "no product of f64 into f32"},
             {R"("gemm", "params": {"m": 2, "n": 2, "k": 9, "type": "bf16", "alpha": 64})",
              "no room"},
             {R"("level1", "params": {"routine": "scal", "n": 4, "alpha": 1})", "alpha"}}) {
        EXPECT_TRUE(has(mistake_of(R"({"probe": )" + entry + "}"), cause));
    }
}

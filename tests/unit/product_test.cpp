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

TEST(ProductProperty, NoTermIsZeroAndTheClosedFormIsTheSumAndFitsItsTypes) {
    std::mt19937_64 random(7);
    const std::array<std::pair<ElementType, ElementType>, 5> types{
        {{ElementType::bf16, ElementType::bf16},
         {ElementType::f16, ElementType::f16},
         {ElementType::e5m2, ElementType::bf16},
         {ElementType::int8, ElementType::int32},
         {ElementType::f32, ElementType::f32}}};
    int balanced = 0;
    for (int turn = 0; turn < 300; ++turn) {
        const auto [type, out_type] = types.at(random() % types.size());
        const ProductSpec spec{5000, 5000,     1 + (random() >> (48 + random() % 16)),
                               type, out_type, 1 + turn % 3,
                               0,    random()};
        const u64 row = random() % 5000;
        const u64 column = random() % 5000;
        const auto check = [&](const auto& a, const auto& b, const auto& out) {
            const auto largest = [](ElementType of) {
                return static_cast<i64>(traits_of(of).largest_whole);
            };
            i64 sum = 0;
            for (u64 term = 0; term < spec.terms; ++term) {
                const i64 left = whole_at(a, {true, row, term, 0});
                const i64 right = whole_at(b, {true, term, column, 0});
                sum += left * right;
                ASSERT_NE(left * right, 0);
                ASSERT_LE(std::max(std::abs(left), std::abs(right)), largest(spec.type));
                ASSERT_LE(std::abs(spec.alpha * sum), largest(spec.out_type));
            }
            ASSERT_EQ(spec.alpha * sum, whole_at(out, {true, row, column, 0}));
        };
        if (const std::optional<PositiveProduct> positive = positive_product(spec)) {
            check(positive->left, positive->right, positive->out);
        } else {
            const Balanced sum = balanced_product(spec).value();
            check(Balanced{ProductPart::left, sum.terms},
                  Balanced{ProductPart::right, sum.terms, true}, sum);
            ++balanced;
        }
    }
    EXPECT_GT(balanced, 60);
    EXPECT_LT(balanced, 240);
}

TEST(Product, ATermThatWrapsAt2To32IsNotItsTwin) {
    const Balanced left{ProductPart::left, richest_balanced((1UL << 32) + 1, 3).terms};
    for (const u64 term : {1UL << 32, 1UL << 31}) {
        EXPECT_NE(whole_at(left, {true, 0, term, 0}), whole_at(left, {true, 0, 0, 0}));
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
             {R"("spmm", "params": {"m": 2, "n": 2, "k": 9, "type": "bf16", "alpha": 63})",
              "no room"},
             {R"("level1", "params": {"routine": "scal", "n": 4, "alpha": 1})", "alpha"}}) {
        EXPECT_TRUE(has(mistake_of(R"({"probe": )" + entry + "}"), cause));
    }
}

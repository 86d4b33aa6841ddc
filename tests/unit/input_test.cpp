// Files as people type and save them, and files past the limits.
#include "model/data/type_names.h"
#include "scenario/json/node.h"
#include "scenario_text.h"

using namespace culimit;
using namespace std::string_literals;

namespace {

std::string with_elements(const std::string& value) {
    return R"({"cases": [{"probe": "vector_add", "params": {"elements": )" + value + "}}]}";
}

std::string mistake_of_file(const std::string& text) {
    return error_of<InputError>([&] { cases_of_file(text); });
}

std::string repeated(const std::string& part, std::size_t times) {
    std::string text;
    for (std::size_t turn = 0; turn < times; ++turn) {
        text += part;
    }
    return text;
}

} // namespace

TEST(Input, ANumberReadsTheSameHoweverItIsWritten) {
    for (const auto& [written, value] : Named<i64>{{"1e9", 1'000'000'000},
                                                   {R"("1000")", 1000},
                                                   {R"("2**31")", 1L << 31},
                                                   {R"("1 << 31")", 1L << 31},
                                                   {R"("4GB")", 4'000'000'000},
                                                   {R"("4 gib")", 1L << 32},
                                                   {"\"4\u00a0GiB\"", 1L << 32}}) {
        EXPECT_EQ(number_in(cases_of_file(with_elements(written)).at(0), "elements"), value);
    }
}

TEST(Input, LetterCaseUsualTypeNamesAndTrailingCommasChangeNothing) {
    const auto read = [](const std::string& text) {
        const Case one = cases_of_file(text).at(0);
        return std::tuple(one.id, one.job.params, one.job.guard, one.spec->may_fault);
    };
    EXPECT_EQ(read(R"({"CASES": [{"Probe": "Index_Width", "Guard": "END", "May_Fault": "True",
                  "Params": {"Type": "float", "INDEX": "uint32_t",}, "where": "type == 'float32'",
                  "Sweep": {"Elements": {"Around": {"List": "Grid_Limits"}}},},],})"),
              read(R"({"cases": [{"probe": "index_width", "guard": "end", "may_fault": true,
                  "params": {"type": "f32", "index": "uint32"},
                  "sweep": {"elements": {"around": {"list": "grid_limits"}}}}]})"));
    EXPECT_EQ(cases_of_file("// old Mac\r" + with_elements("1")).size(), 1);
}

TEST(Input, TheUsualNamesOfTypesAreKnown) {
    for (const auto& [name, own] : Named<std::string>{{"double", "f64"},
                                                      {"half", "f16"},
                                                      {"torch.bfloat16", "bf16"},
                                                      {"Int8", "i8"},
                                                      {"std::uint8_t", "u8"},
                                                      {"size_t", "u64"},
                                                      {"complex64", "c32"},
                                                      {"float2", "float2"}}) {
        EXPECT_EQ(name_of(type_named(name).value_or(ElementType::cbf16)), own);
    }
    EXPECT_TRUE(has(mistake_of(R"({"probe": "fft", "params": {"n": 4, "type": "int8"}})"),
                    "'int8' is the type i8, and here the type is one of"));
}

TEST(Input, AVarKeepsItsLetterCaseBesideAParameter) {
    const Case one = cases_of(R"({"probe": "gemm", "sweep": {"N": [5]},
                                  "params": {"m": 2, "n": "N + 1", "K": 3}})")
                         .at(0);
    EXPECT_EQ(one.id, "s/gemm:m=2,n=N+1,k=3/N=5");
    EXPECT_EQ(number_in(one, "n"), 6);
}

TEST(Input, ASlipGetsItsLineAndItsCause) {
    for (const auto& [text, message] :
         Named<std::string>{{"", "s.json:1: the file is empty"},
                            {"\xef\xbb\xbf// later", "s.json:1: the file is empty"},
                            {"\xff\xfe{\0}\0"s, "s.json:1: the file is UTF-16"},
                            {"{\0}\0"s, "s.json:1: the file is UTF-16"},
                            {"\0{\0}"s, "s.json:1: the file is UTF-16"},
                            {with_elements("1") + "\n\0 more"s, "s.json:2: a NUL byte"},
                            {"{\n\"name\": \"caf\xe9 au lait\"}", "s.json:2: this is not UTF-8"},
                            {"{\r\n“cases”: []}", "s.json:2: smart quotes"},
                            {"{\"cases”: [\n]}", "s.json:1: smart quotes"},
                            {"{\"cases\": [1, // one\n,]}", "s.json:2: not valid JSON at ',]}'"},
                            {R"({"Cases": [], "cases": []})", "duplicate key 'cases'"},
                            {with_elements("1,000"), "no thousands separators"},
                            {with_elements(R"("1,000")"), "without thousands separators"},
                            {with_elements(R"("2.000")"), "write 2 or 2000"},
                            {with_elements("2^31"), "expressions go in quotes"},
                            {"# mine\n{}", "a comment starts with //"},
                            {"{\u00a0}", "no-break space"},
                            {R"({"name": "C:\dir"})", "backslash"},
                            {"{\"name\": \"a\"\n\"cases\": []}", "is a comma missing"},
                            {"{cases: []}", "go in double quotes"},
                            {R"({"cases": [{})", "a bracket is not closed"},
                            {R"({"probe": "grid"})", "holds its cases in a list"}}) {
        EXPECT_TRUE(has(mistake_of_file(text), message));
    }
}

TEST(Input, EachLimitIsNamed) {
    const std::string sweep = R"({"cases": [{"probe": "vector_add", "sweep": )";
    for (const auto& [text, message] : Named<std::string>{
             {repeated("[", kDeepestJson + 1), "nested deeper than the limit of 32"},
             {"[" + repeated("1,", kMostJsonValues) + "1]", "more values than the limit"},
             {'"' + repeated("+", kMostOperators + 1) + '"', "more operators than the limit"},
             {with_elements('"' + repeated("1+", 2048) + "1\""), "limit of 4096 characters"},
             {with_elements('"' + repeated("(", 65) + '"'), "nested deeper than the limit of 64"},
             {sweep + R"({"elements": {"from": 1, "to": "2^40"}}}]})", "more cases than the limit"},
             // The first point is a mistake, which expanding would have met.
             {sweep + R"({"n": [0, "2^40"], "elements": {"from": 0, "to": "n"}}}]})",
              "more cases than the limit"}}) {
        EXPECT_TRUE(has(mistake_of_file(text), message));
    }
}

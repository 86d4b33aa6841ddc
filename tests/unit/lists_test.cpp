#include "scenario_text.h"

using namespace culimit;

namespace {

std::string ids_of(const std::string& text) {
    std::vector<std::string> ids;
    for (const Case& one : cases_of_file(text)) {
        ids.push_back(one.id);
    }
    return joined(ids, " ");
}

std::string with_sweep(const std::string& lists, const std::string& sweep) {
    return R"({"lists": {)" + lists +
           R"(}, "cases": [{"name": "x", "probe": "vector_add", "sweep": {)" + sweep + "}}]}";
}

} // namespace

TEST(Lists, AUseGivesTheIdsOfTheValuesWrittenOut) {
    const std::string lists =
        R"("small": [2, "2^3"], "more": [{"list": "small"}, 20], "types": ["u8", "f64"])";
    EXPECT_EQ(ids_of(with_sweep(
                  lists, R"("elements": [40, {"list": "more"}], "type": {"list": "types"})")),
              ids_of(with_sweep("", R"("elements": [40, 2, "2^3", 20], "type": ["u8", "f64"])")));
    EXPECT_EQ(ids_of(with_sweep(lists, R"("elements": {"around": {"list": "small"}})")),
              "s/x/elements=1 s/x/elements=2 s/x/elements=3 s/x/elements=2^3-1 s/x/elements=2^3 "
              "s/x/elements=2^3+1");
}

TEST(Lists, TheBuiltInOnesNeverChangeAndYieldToAScenariosOwn) {
    const std::string use = R"("elements": {"list": "boundaries"})";
    EXPECT_EQ(
        replaced(ids_of(with_sweep("", use)), "s/x/elements=", ""),
        "65535 65535x8 65535x16 65535x32 65535x64 65535x128 2^23 2^24 2^28 2^29 2^30 2^31 2^32");
    EXPECT_EQ(ids_of(with_sweep(R"("boundaries": [7])", use)), "s/x/elements=7");
}

TEST(Lists, MistakesNameFilePlaceAndCause) {
    std::string doubling = R"("l0": [1, 2])";
    for (int level = 1; level < 60; ++level) {
        doubling +=
            formatted(R"(, "l{0}": [{{"list": "l{1}"}}, {{"list": "l{1}"}}])", level, level - 1);
    }
    const std::string use = R"("elements": {"list": "a"})";
    for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
             {with_sweep("", R"("elements": {"list": "boundries"})"),
              "s.json:1: cases[0].sweep.elements.list: unknown list 'boundries'; did you mean "
              "'boundaries'?"},
             {with_sweep(R"("a": [{"list": "a"}])", use), "lists.a[0].list: unknown list 'a'"},
             {with_sweep(R"("a": [])", use), "lists.a: the list is empty"},
             {with_sweep(R"("a": [[1]])", use), "lists.a[0]: expected a single value"},
             {with_sweep(R"("a b": [1])", use), "a list's name"},
             {with_sweep(R"("a": [1])", R"("elements": {"list": "a", "to": 4})"),
              "unknown key 'to'"},
             {with_sweep(R"("a": [1])", use + R"(, "type": {"list": "a"})"),
              "cases[0].sweep.type: unknown type '1'"},
             {with_sweep(doubling, use), "more than the limit of 1,000,000 characters"},
             {R"({"include": "gone.json", "cases": [{"probe": "grid"}]})",
              "include: there is no file 'gone.json'"}}) {
        EXPECT_TRUE(has(error_of<InputError>([&text = text] { cases_of_file(text); }), message));
    }
}

// Users' host functions, run on the host device.
#pragma once

#include "program.h"

#include "support/text.h"

class UserCallTest : public ProgramTest {
protected:
    // Of tests/user_code/rows.cpp.
    void use_library() { std::filesystem::copy(build_folder() / "librows.so", folder.path()); }
    void use_file(const std::string& name) {
        std::filesystem::copy("tests/user_code/" + name, folder.path());
    }

    // A case of a function (x, y, rows, cols). `changes` is a JSON merge patch, and `of_y` one of
    // y.
    static std::string rows_case(const std::string& function, const std::string& changes = "{}",
                                 const std::string& of_y = "{}") {
        json one = json::parse(R"({"probe": "call", "vars": {"rows": 70000, "cols": 3},
            "params": {"library": "librows.so", "args": [
                {"name": "x", "buffer": "f32", "shape": ["rows", "cols"], "data": "repeats"},
                {"name": "y", "buffer": "f32", "shape": ["rows", "cols"], "check": "repeats"},
                {"scalar": "i64", "value": "rows"}, {"scalar": "i64", "value": "cols"}]}})");
        one["name"] = one["params"]["function"] = function;
        one["params"]["args"][1].merge_patch(json::parse(of_y));
        one.merge_patch(json::parse(changes));
        return one.dump();
    }

    static std::string case_of(const std::string& name, const std::string& function,
                               const std::string& arguments) {
        return rows_case(function,
                         R"({"name": ")" + name + R"(", "params": {"args": [)" + arguments + "]}}");
    }

    json run_all(const Words& cases, const Words& flags = {}) {
        std::filesystem::remove_all(folder.path() / "run");
        last = run_cases(culimit::joined(cases, ",\n"), flags);
        EXPECT_TRUE(folder.holds("run/report.json")) << last.err;
        return report()["cases"];
    }

    std::string mistake_in(const std::string& one) {
        std::filesystem::remove_all(folder.path() / "run");
        const Finished run = run_cases(one);
        EXPECT_EQ(run.code, 2) << one << run.out;
        return run.err;
    }

    static std::string causes_in(const json& result) {
        Words kinds;
        for (const json& cause : result.value("diagnosis", json::array())) {
            kinds.push_back(cause["kind"]);
        }
        return culimit::joined(kinds, " ");
    }

    Finished last;
};

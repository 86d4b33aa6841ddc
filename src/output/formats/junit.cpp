#include "output/formats/junit.h"

#include "support/text.h"

namespace culimit {
namespace {

std::string case_element(const JunitCase& one, const std::string& suite) {
    const std::string start =
        formatted(R"(    <testcase classname="{}" name="{}" time="{:.3f}")", markup_escaped(suite),
                  markup_escaped(one.name), one.seconds);
    if (one.state == JunitState::passed) {
        return start + "/>\n";
    }
    std::string evidence;
    for (const std::string& line : one.evidence) {
        evidence += markup_escaped(line) + '\n';
    }
    constexpr std::array kTags{"", "failure", "error", "skipped"};
    return formatted("{0}><{1} message=\"{2}\"{3}>{4}</{1}></testcase>\n", start,
                     kTags.at(static_cast<std::size_t>(one.state)), markup_escaped(one.message),
                     one.state == JunitState::skipped ? "" : formatted(" type=\"{}\"", one.type),
                     evidence);
}

} // namespace

std::string JunitFile::Counts::attributes(std::string_view name) const {
    const auto [passed, failures, errors, skipped] = by_state;
    return formatted(R"(name="{}" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")",
                     markup_escaped(name), passed + failures + errors + skipped, failures, errors,
                     skipped, seconds);
}

void JunitFile::add_suite(const std::string& name, const std::vector<Row>& properties,
                          const std::vector<JunitCase>& cases) {
    std::string body = "    <properties>\n";
    for (const Row& row : properties) {
        body += formatted("      <property name=\"{}\" value=\"{}\"/>\n", markup_escaped(row[0]),
                          markup_escaped(row[1]));
    }
    body += "    </properties>\n";
    Counts own;
    for (const JunitCase& one : cases) {
        body += case_element(one, name);
        for (Counts* const counts : {&own, &total_}) {
            ++counts->by_state.at(static_cast<std::size_t>(one.state));
            counts->seconds += one.seconds;
        }
    }
    suites_ += formatted("  <testsuite {}>\n{}  </testsuite>\n", own.attributes(name), body);
}

std::string JunitFile::text() const {
    return formatted(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {}>\n{}</testsuites>\n",
        total_.attributes("culimit"), suites_);
}

} // namespace culimit

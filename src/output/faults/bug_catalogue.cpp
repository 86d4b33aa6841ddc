#include "output/faults/bug_catalogue.h"

#include "model/compiler/kernel_source.h"
#include "model/result/failure_groups.h"
#include "output/terminal/result_text.h"
#include "scenario/case.h"
#include "scenario/defaults.h"
#include "scenario/known/known_fault.h"
#include "scenario/selection.h"

namespace culimit {
namespace {

enum class Reach { ordinary, large, wide_stride, inline_ptx };

struct Section {
    Reach reach;
    std::string_view title;
    std::string_view meaning;
};

constexpr u64 kLargeCall = 2 * kGiB;
constexpr u64 kWideSpan = 256 * kMiB;

constexpr std::array<Section, 4> kSections{{
    {Reach::ordinary, "Ordinary code", "It takes under 2 GiB, and no inline PTX."},
    {Reach::large, "Large arrays", "It takes 2 GiB or more, in arrays that have no gaps."},
    {Reach::wide_stride, "Wide strides",
     "It has been seen only where a large array is mostly gaps."},
    {Reach::inline_ptx, "Inline PTX", "It has been seen only in PTX, though C++ may reach it too."},
}};

// A bug as its example shows it.
struct Bug {
    const KnownFault* entry;
    Reach reach = Reach::ordinary;
    std::string call;
    std::vector<std::string> source;
    std::optional<u64> bytes;
};

void describe_routine(const Job& job, const Plan& plan, Bug& bug) {
    u64 bytes = 0;
    bool has_gaps = false;
    for (const Buffer& buffer : plan.operands()) {
        const Shape& shape = buffer.operand.value().shape;
        bytes += buffer.bytes;
        has_gaps |= buffer.bytes >= kWideSpan && shape.elements_in_use() < shape.extent() / 2;
    }
    bug.bytes = bytes;
    bug.reach = has_gaps ? Reach::wide_stride : Reach::ordinary;
    Named<Scalar> params = without_defaults(job.probe, job.params);
    // The function's name says that.
    std::erase_if(params, [](const auto& one) { return one.first == "api"; });
    bug.call = formatted("{} {}", plan.call_under_test()->symbol, assignments(params));
}

void describe_operator(const Job& job, Bug& bug) {
    const auto word = [&](std::string_view name) {
        return scalar_text(parameter_named(job.params, name));
    };
    const bool is_strided = number_named(job.params, "stride") != 0;
    bug.reach = is_strided ? Reach::wide_stride : Reach::ordinary;
    std::vector<std::string> words{word("function"),
                                   number_named(job.params, "length") != 0
                                       ? formatted("{}={}", word("axis"), word("length"))
                                       : formatted("elements={}", word("elements"))};
    for (const auto& [text, applies] : {std::pair(word("sizes"), word("sizes") != "none"),
                                        {"stride=" + word("stride"), is_strided},
                                        {word("type"), true},
                                        {word("layout"), word("layout") != "contiguous"}}) {
        words.insert(words.end(), applies ? 1 : 0, text);
    }
    bug.call = joined(words, " ");
}

void describe_program(const compiler::Program& program, Bug& bug) {
    const bool is_ptx = program.language == compiler::Language::ptx;
    bug.reach = is_ptx ? Reach::inline_ptx : Reach::ordinary;
    bug.call = is_ptx ? "PTX" : "C++";
    bug.source = source_lines(program);
}

class Examples {
public:
    Bug bug_of(const KnownFault& entry) {
        const Job& job = job_of(entry.example);
        const Plan plan = make_plan(job, {});
        Bug bug{&entry};
        if (plan.is_routine()) {
            describe_routine(job, plan, bug);
        } else if (job.probe == kOperatorProbe) {
            describe_operator(job, bug);
        } else {
            describe_program(plan.all<TestProgram>().at(0)->program, bug);
        }
        bug.bytes = entry.memory ? entry.memory : bug.bytes;
        if (bug.reach == Reach::ordinary && bug.bytes >= kLargeCall) {
            bug.reach = Reach::large;
        }
        return bug;
    }

private:
    const Job& job_of(const std::string& id) {
        const std::string name = id.substr(0, id.find('/'));
        std::vector<Case>& cases = entry_named(cases_, name);
        if (cases.empty()) {
            cases = check_without_device(select_scenarios({"builtin:" + name}));
        }
        const auto found = std::ranges::find(cases, id, &Case::id);
        if (found == cases.end()) {
            throw std::logic_error("no built-in case has the id " + id);
        }
        return found->job;
    }

    Named<std::vector<Case>> cases_;
};

// Such as "CUDA 12.6, 13.0".
std::string releases_text(const KnownFault& entry) {
    std::string text;
    for (const std::string& release : entry.releases) {
        text += text.empty() ? release : ", " + release.substr(release.find(' ') + 1);
    }
    return text;
}

std::string memory_text(const Bug& bug) {
    return bug.bytes ? human_bytes(*bug.bytes) : "";
}

Row row_of(const Bug& bug) {
    const KnownFault& entry = *bug.entry;
    return {entry.name,           entry.title,    bug.call,        memory_text(bug),
            releases_text(entry), entry.fixed_in, entry.workaround};
}

Table count_table(const std::vector<Bug>& bugs) {
    Table table{{"Who meets it", "Libraries", "Compiler", "PyTorch", "All", "Meaning"}};
    for (const auto& [reach, title, meaning] : kSections) {
        std::array<u64, 4> counts{};
        for (const Bug& bug : bugs) {
            if (bug.reach == reach) {
                ++counts.at(bug.entry->component == "nvrtc"   ? 1
                            : bug.entry->component == "torch" ? 2
                                                              : 0);
                ++counts.back();
            }
        }
        Row& row = table.rows.emplace_back(Row{std::string(title)});
        std::ranges::transform(counts, std::back_inserter(row), with_commas);
        row.emplace_back(meaning);
    }
    return table;
}

} // namespace

Document bug_catalogue(bool with_details) {
    const std::vector<KnownFault> entries = read_known_faults({});
    Examples examples;
    std::vector<Bug> bugs;
    for (const KnownFault& entry : entries) {
        if (entry.same_as.empty()) {
            bugs.push_back(examples.bug_of(entry));
        }
    }
    // The ordinary ones keep the list's order, which starts with those that most programs meet.
    std::ranges::stable_sort(bugs, {}, [](const Bug& bug) {
        return bug.reach == Reach::ordinary ? std::nullopt : bug.bytes;
    });
    Document page{"Known bugs"};
    page.add(Paragraph{
        formatted("culimit knows {} bugs. 'culimit list NAME' shows one in full.", bugs.size())});
    page.add(count_table(bugs));
    for (const Section& section : kSections) {
        Table table{
            {"Bug", "What goes wrong", "Example", "Memory", "Seen in", "Fixed in", "Workaround"}};
        for (const Bug& bug : bugs) {
            if (bug.reach == section.reach) {
                table.rows.push_back(with_details ? row_of(bug)
                                                  : Row{bug.entry->name, bug.entry->title});
            }
        }
        if (!with_details) {
            table.header.resize(2);
        }
        page.add(Heading{std::string(section.title)});
        page.add(std::move(table));
    }
    return page;
}

std::optional<Document> bug_page(std::string_view name) {
    const std::vector<KnownFault> entries = read_known_faults({});
    const auto named = std::ranges::find(entries, name, &KnownFault::name);
    if (named == entries.end()) {
        return std::nullopt;
    }
    const KnownFault& entry = *std::ranges::find(entries, named->cause(), &KnownFault::name);
    const Bug bug = Examples().bug_of(entry);
    std::vector<std::string_view> probes;
    const bool faults = contains(entry.symptom.outcomes, Outcome::fault) && !entry.caught_by_net;
    for (const KnownFault& way : entries) {
        if (way.cause() == entry.name) {
            for (const Probe* const probe : way.probes) {
                add_missing(probes, {probe->name});
            }
        }
    }
    const Section& section = *std::ranges::find(kSections, bug.reach, &Section::reach);
    Table facts{{"Who meets it", formatted("{}. {}", section.title, section.meaning)},
                {{"Example", bug.call},
                 {"Memory", memory_text(bug)},
                 {"Seen in", formatted("{} on Hopper", releases_text(entry))},
                 {"Fixed in", entry.fixed_in.empty() ? "No known version" : entry.fixed_in},
                 {"Workaround", entry.workaround},
                 {"Probes", joined(probes, ", ")},
                 {"On record", entry.source}}};
    std::erase_if(facts.rows, [](const Row& row) { return row.back().empty(); });
    Document page{formatted("{}: {}", entry.name, entry.title)};
    page.add(Paragraph{named->note});
    page.add(std::move(facts));
    if (!bug.source.empty()) {
        page.add(Heading{"The example"});
        Verbatim source;
        for (const std::string& line : bug.source) {
            source.lines.push_back("  " + line);
        }
        page.add(std::move(source));
    }
    page.add(Heading{"To see whether your stack has it"});
    page.add(Verbatim{{formatted("  culimit run {} --filter {}{}",
                                 entry.example.substr(0, entry.example.find('/')),
                                 sweep_of(entry.example), faults ? " --allow-faults" : "")}});
    return page;
}

std::string unknown_bug(std::string_view name) {
    const std::vector<KnownFault> entries = read_known_faults({});
    return unknown_word("bug", name, names_of_each(entries));
}

} // namespace culimit

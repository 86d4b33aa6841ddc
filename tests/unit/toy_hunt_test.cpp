// The engine of a hunt with a target that has nothing to do with libraries: vector adds on the host
// device, with faults injected where the toy's rules say.
#include "tests/assertions.h"
#include "tests/temporary_folder.h"

#include "runner/hunt/hunt.h"
#include "runner/stop.h"

using namespace culimit;

namespace {

// `spread` stands for a stride: it makes the toy reach far with few elements.
struct Toy {
    i64 elements = 1;
    i64 block = 1;
    i64 spread = 1;
};

constexpr i64 kCostlySpread = 500;

using ToyFlaw = std::function<std::optional<InjectionKind>(const Toy& toy)>;

class ToyRecipe final : public Recipe {
public:
    ToyRecipe(const Toy& toy, const ToyFlaw& flaw) : toy_(toy), flaw_(flaw) {}

    std::optional<Candidate> make(const DeviceFacts& facts) const override {
        Job job{"vector_add",
                {{"elements", toy_.elements},
                 {"type", std::string("f32")},
                 {"memory", std::string("device")},
                 {"block", toy_.block},
                 {"per_thread", toy_.spread},
                 {"bounds_check", true}}};
        if (const std::optional<InjectionKind> kind = flaw_(toy_)) {
            job.injection = {*kind, 0};
        }
        return Candidate{like(toy_), job, make_plan(job, facts)};
    }

    Profile profile(const Candidate& /*candidate*/) const override {
        return {"add",
                formatted("block {}", toy_.block),
                {toy_.spread > 1 ? Trigger::wide_input : Trigger::small_shapes, Scale::small,
                 std::to_string(toy_.elements)},
                {toy_.spread >= kCostlySpread ? 0.2 : 1e-4}};
    }

    std::vector<Recipes> smaller_forms() const override {
        std::vector<Recipes> groups(2);
        for (i64 less = toy_.elements / 2; less != 0; less /= 2) {
            groups[0].push_back(like({toy_.elements - less, toy_.block, toy_.spread}));
        }
        if (toy_.block > 1) {
            groups[1].push_back(like({toy_.elements, 1, toy_.spread}));
        }
        return groups;
    }

    Recipes neighbours() const override {
        return {like({toy_.elements - 1, toy_.block, toy_.spread})};
    }

    std::string title(const Investigation& found, const DeviceFacts& /*facts*/) const override {
        return formatted("{} elements, block {}, spread {} after {}", toy_.elements, toy_.block,
                         toy_.spread, found.last_value_without);
    }

    RecipePtr unstretched() const override {
        return toy_.spread > 1 ? like({toy_.elements, toy_.block}) : nullptr;
    }

    std::optional<Dial> dial(const Candidate& /*candidate*/,
                             const DeviceFacts& /*facts*/) const override {
        const auto at = [toy = toy_, &flaw = flaw_](i64 spread) {
            return std::make_shared<ToyRecipe>(Toy{toy.elements, toy.block, spread}, flaw);
        };
        return toy_.spread > 1 ? std::optional(Dial{toy_.spread, 1, 1, {}, at}) : std::nullopt;
    }

    Recipes dense_forms(const Candidate& /*candidate*/) const override {
        return {like({toy_.elements * toy_.spread, toy_.block})};
    }

private:
    RecipePtr like(const Toy& other) const { return std::make_shared<ToyRecipe>(other, flaw_); }

    Toy toy_;
    const ToyFlaw& flaw_;
};

class ToyTarget final : public Target {
public:
    ToyTarget(ToyFlaw flaw, u64 widest_spread)
        : flaw_(std::move(flaw)), widest_spread_(widest_spread) {}

    std::string_view kind() const override { return "toy"; }
    const Probe& probe() const override { return find_probe("vector_add"); }
    std::string obstacle(const SkipRules& /*rules*/) const override { return {}; }

    std::vector<Candidate> draw(const Order& order, const DeviceFacts& facts) const override {
        Dice dice(order.seed);
        const auto up_to = [&](u64 most) { return static_cast<i64>(1 + dice.below(most)); };
        std::vector<Candidate> drawn;
        while (order.scale == Scale::small && drawn.size() < order.count) {
            drawn.push_back(ToyRecipe({up_to(1000), up_to(64), up_to(widest_spread_)}, flaw_)
                                .make(facts)
                                .value());
        }
        return drawn;
    }

private:
    ToyFlaw flaw_;
    u64 widest_spread_;
};

Report hunt_toy(const ToyFlaw& flaw, u64 widest_spread = 1,
                const std::vector<KnownFault>& listed = {}) {
    const TemporaryFolder folder;
    Report report;
    RunHead& head = report.head;
    head.format = kFormat;
    head.options.hunt = {.max_cases = 60};
    Supervisor supervisor({.device = std::string(kHostDevice)}, [] {});
    const Stack& stack = supervisor.start();
    add_stack(head.environment, stack);
    const KnownFaults known(listed, head.environment);
    const SkipRules rules{stack.devices.at(0), stack.toolkit, head.options.safety, known};
    CodeBuilder kernels(stack.toolkit, 0, head.options, [] {});
    const RunContext context{supervisor, head, rules, kernels, folder.path()};
    Recorder recorder(report, context, Journal::create(folder.path() / kJournalFile, head));
    Targets targets;
    targets.push_back(std::make_unique<ToyTarget>(flaw, widest_spread));
    EXPECT_TRUE(Hunt(std::move(targets), {}, recorder, nullptr)
                    .carry_out({[](const Finding& /*finding*/) {}, [] {}}, kNever));
    EXPECT_EQ(report.ending.stopped, "");
    EXPECT_TRUE(read_journal(folder.path() / kJournalFile).unfiled.empty());
    return report;
}

ToyFlaw wrong_if(const std::function<bool(const Toy&)>& holds,
                 InjectionKind kind = InjectionKind::corrupt) {
    return [=](const Toy& toy) { return holds(toy) ? std::optional(kind) : std::nullopt; };
}

Finding only_finding(const Report& report) {
    EXPECT_EQ(report.hunt.value().findings.size(), 1);
    return report.hunt.value().findings.at(0);
}

} // namespace

TEST(ToyHunt, ItsFailuresAreGroupedAndShrunkToTheirBoundary) {
    const Finding found =
        only_finding(hunt_toy(wrong_if([](const Toy& toy) { return toy.elements >= 777; })));
    EXPECT_EQ(found.title, "777 elements, block 1, spread 1 after 0");
    EXPECT_EQ(found.target, "toy");
    EXPECT_GT(found.count, 3);
    EXPECT_EQ(found.failed_repeats, 2);
    EXPECT_EQ(*find_named(found.nearest_ok.value().params, "elements"), Scalar(i64{776}));
    EXPECT_FALSE(found.dense);
}

TEST(ToyHunt, AStretchIsNarrowedAndItsDenseTwinIsTried) {
    const Finding of_gaps =
        only_finding(hunt_toy(wrong_if([](const Toy& toy) { return toy.spread >= 300; }), 400));
    EXPECT_EQ(of_gaps.title, "1 elements, block 1, spread 300 after 299");
    EXPECT_EQ(of_gaps.dense, DenseTwin::right);

    const Finding of_reach = only_finding(
        hunt_toy(wrong_if([](const Toy& toy) { return toy.elements * toy.spread >= 5000; }), 20));
    EXPECT_EQ(of_reach.dense, DenseTwin::shows_it);
    EXPECT_GE(std::get<i64>(*find_named(of_reach.dense_case.value().params, "elements")), 5000);
}

TEST(ToyHunt, ACostlyFailureIsLookedIntoOnlyIfItIsNew) {
    const ToyFlaw flaw = wrong_if([](const Toy& toy) { return toy.spread >= kCostlySpread; });
    EXPECT_EQ(only_finding(hunt_toy(flaw, 600)).failed_repeats, 2);

    const Finding known =
        only_finding(hunt_toy(flaw, 600, read_known_faults({{"toy.json", R"({"faults": [
        {"name": "toy", "note": "It is wrong.", "probe": "vector_add", "outcome": "wrong_result"}]})"}})));
    EXPECT_EQ(known.known, "toy");
    EXPECT_EQ(known.repeats, 0);
    EXPECT_GE(number_named(known.example.params, "per_thread"), kCostlySpread);
}

TEST(ToyHunt, ACrashIsLaidOnItsOwnCaseAndTheCasesBehindItStillRun) {
    const Report sound = hunt_toy(wrong_if([](const Toy& /*toy*/) { return false; }));
    const Report crashing =
        hunt_toy(wrong_if([](const Toy& toy) { return toy.elements > 900; }, InjectionKind::crash));
    EXPECT_EQ(only_finding(crashing).outcome, Outcome::crash);
    ASSERT_EQ(sound.cases.size(), 60);
    for (std::size_t at = 0; at < 20; ++at) {
        const auto again = std::ranges::find(crashing.cases, sound.cases[at].id, &Result::id);
        ASSERT_NE(again, crashing.cases.end());
        EXPECT_EQ(again->seen.outcome, std::get<i64>(*find_named(again->params, "elements")) > 900
                                           ? Outcome::crash
                                           : Outcome::ok);
    }
}

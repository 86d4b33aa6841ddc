// What the engine of a hunt knows of the things that it tests.
#pragma once

#include "model/result/hunt_record.h"
#include "model/result/preview.h"
#include "probes/job.h"

#include <memory>

namespace culimit {

// Larger candidates cost up to a thousand times as much, so each scale has a share of the time.
enum class Scale { small, past_grid, dense };

struct Aim {
    Trigger trigger = Trigger::small_shapes;
    Scale scale = Scale::small;
    // The boundary that it crosses, or else its kind of shape. Nothing is decided on these words,
    // but that a candidate is new.
    std::string text;
};

// On a large GPU. They depend on the candidate alone, so that a seed always gives the same cases.
struct Cost {
    double seconds = 0;
    double gpu_seconds_at_worst = 0;
};

struct Profile {
    // For its title and its details, such as "cublasSgemm_v2".
    std::string call;
    // The code that it reaches: its kernels, or else its class of shapes.
    std::string identity;
    Aim aim;
    Cost cost;
    // Candidates of each stock get turns as parents, however few kernels they have.
    std::string_view stock;
    // False where its preview shows that a run would tell nothing.
    bool is_worth_running = true;
    // For its case in the report.
    Named<Scalar> details;
};

class Recipe;
using RecipePtr = std::shared_ptr<const Recipe>;
using Recipes = std::vector<RecipePtr>;

struct Candidate {
    // A side search has none, and fills in only the job and the id.
    RecipePtr recipe;
    Job job;
    Plan plan;
    // Whether the worker can name its kernels without running it.
    bool has_preview = false;
    // The engine fills in the rest.
    Preview preview = {};
    Profile profile = {};
    std::string id;
};

// A candidate that has been run.
struct Tested {
    Candidate candidate;
    Result result;
};

// The number by which a candidate was stretched, and the same candidate at other values of it.
struct Dial {
    i64 value;
    i64 unstretched_value;
    // Values this far apart take the same path through the code.
    u64 step;
    // Where a failure is most likely to begin.
    std::vector<i64> likely;
    std::function<RecipePtr(i64 value)> at;
};

// What has been learnt about a failure.
struct Investigation {
    Tested failure;
    u64 repeats = 0;
    u64 failed_repeats = 0;
    bool is_shrunk = false;
    std::optional<Tested> neighbour;
    // The greatest value of its dial that was found not to show it.
    i64 last_value_without = 0;
    // Those of its peculiarities that it needs.
    std::vector<std::string> needs;
    std::optional<DenseTwin> dense;
    std::optional<Tested> dense_twin;
};

// A candidate in a form that its target can vary. A method that takes one is given its own.
class Recipe {
public:
    Recipe() = default;
    Recipe(const Recipe&) = delete;
    Recipe& operator=(const Recipe&) = delete;
    virtual ~Recipe() = default;

    // None where it is not legal.
    virtual std::optional<Candidate> make(const DeviceFacts& facts) const = 0;
    // Once it has its preview.
    virtual Profile profile(const Candidate& candidate) const = 0;
    // In groups, of which the first is the boldest. Each form is smaller or plainer than this one,
    // and the smallest of a group comes first.
    virtual std::vector<Recipes> smaller_forms() const = 0;
    // Those that differ little and may be right, the nearest first.
    virtual Recipes neighbours() const = 0;
    virtual std::string title(const Investigation& found, const DeviceFacts& facts) const = 0;

    // What a title might name, each with the forms that lack it.
    virtual Named<Recipes> peculiarities() const { return {}; }
    // These three are for one that is stretched.
    virtual RecipePtr unstretched() const { return nullptr; }
    virtual std::optional<Dial> dial(const Candidate& /*candidate*/,
                                     const DeviceFacts& /*facts*/) const {
        return std::nullopt;
    }
    // As wide as it is, with no gaps. The most alike comes first.
    virtual Recipes dense_forms(const Candidate& /*candidate*/) const { return {}; }
};

} // namespace culimit

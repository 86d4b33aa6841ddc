#include "scenario/spec_reader.h"

#include "scenario/expression/expression.h"
#include "scenario/json/node.h"
#include "support/files.h"

namespace culimit {
namespace {

// It may have its unit before or after it, as "x16" and "700 W" do.
Number amount_in(const JsonNode& node, std::string_view unit, i64 least, i64 most) {
    std::string text = trimmed(node.scalar());
    if (const std::string plain = lowered(text); !unit.empty() && plain.starts_with(unit)) {
        text.erase(0, unit.size());
    } else if (!unit.empty() && plain.ends_with(unit)) {
        text.resize(text.size() - unit.size());
    }
    return node.place.blame([&] {
        const Number amount = evaluate_constant(text);
        if (amount < Number(least) || Number(most) < amount) {
            throw ValueError(
                formatted("must be from {} to {}", with_commas(least), with_commas(most)));
        }
        return amount;
    });
}

std::optional<u64> count_in(const JsonNode& object, std::string_view key, i64 least, i64 most,
                            std::string_view unit = {}) {
    const JsonNode* const node = object.find(key);
    if (node == nullptr) {
        return std::nullopt;
    }
    const Number amount = amount_in(*node, unit, least, most);
    if (!amount.is_whole()) {
        node->place.fail("must be a whole number");
    }
    return amount.to_integer();
}

u64 memory_in(const JsonNode& node) {
    const auto bytes = static_cast<u64>(amount_in(node, "", 0, kLargestSize).to_integer());
    if (bytes < 256 * kMiB) {
        node.place.fail(formatted(R"(is only {}; give it a unit, as in "80 GB" or "81559 MiB")",
                                  human_bytes(bytes)));
    }
    return bytes;
}

} // namespace

Spec parse_spec(std::string_view text, const std::string& file) {
    constexpr i64 kMany = 100'000;
    const JsonNode root = parse_json(text, file);
    root.allow_only({"gpus", "model", "memory", "multiprocessors", "ecc", "power_limit_w", "pcie",
                     "nvlinks", "infiniband"});
    Spec spec{.gpus = count_in(root, "gpus", 1, kMany),
              .multiprocessors = count_in(root, "multiprocessors", 1, kMany),
              .nvlinks = count_in(root, "nvlinks", 0, kMany)};
    if (const JsonNode* const model = root.find("model")) {
        spec.model = trimmed(model->string());
        if (spec.model.empty()) {
            model->place.fail("is empty; give the name that 'culimit info' shows");
        }
    }
    if (const JsonNode* const memory = root.find("memory")) {
        spec.memory = memory_in(*memory);
    }
    if (const JsonNode* const ecc = root.find("ecc")) {
        spec.ecc = ecc->flag();
    }
    if (const JsonNode* const power = root.find("power_limit_w")) {
        spec.power_limit_w = amount_in(*power, "w", 1, kMany).to_double();
    }
    if (const JsonNode* const pcie = root.find("pcie")) {
        pcie->allow_only({"generation", "width"});
        spec.pcie = {count_in(*pcie, "generation", 1, 9, "gen"),
                     count_in(*pcie, "width", 1, 32, "x")};
    }
    if (const JsonNode* const ports = root.find("infiniband")) {
        ports->allow_only({"ports", "gbit_per_s"});
        OrderedPorts& ordered = spec.infiniband.emplace();
        ordered.ports = count_in(*ports, "ports", 0, kMany).value_or(ordered.ports);
        if (const JsonNode* const rate = ports->find("gbit_per_s")) {
            ordered.gbit_per_s = amount_in(*rate, "", 1, kMany).to_double();
        }
    }
    return spec;
}

std::optional<Spec> read_spec(const std::string& file) {
    return file.empty() ? std::nullopt : std::optional(parse_spec(read_file(file, kMiB), file));
}

} // namespace culimit

// Most changes of bytes only break JSON's syntax. This one drops or replaces a value instead.
#include <nlohmann/json.hpp>

#include <random>
#include <sstream>

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most);

namespace {

using Json = nlohmann::ordered_json;

void gather(Json& parent, std::vector<std::pair<Json*, Json::iterator>>& places) {
    for (auto child = parent.begin(); parent.is_structured() && child != parent.end(); ++child) {
        places.emplace_back(&parent, child);
        gather(*child, places);
    }
}

void change_a_value(Json& document, std::mt19937& random) {
    static const Json odd = Json::parse(R"([0, 1, -1, 2, 0.5, 1e300, 2147483648, 4294967296,
        9223372036854775807, -9223372036854775808, 18446744073709551615, "", [], {}, null, true])");
    std::vector<std::pair<Json*, Json::iterator>> places;
    gather(document, places);
    if (places.empty()) {
        return;
    }
    auto [parent, child] = places[random() % places.size()];
    const Json other = *places[random() % places.size()].second;
    const auto choice = random() % 4;
    if (choice == 0) {
        parent->erase(child);
    } else if (choice == 1 && child->is_string()) {
        std::string text = child->get<std::string>();
        const std::size_t size = text.size();
        text.resize(size + 32);
        text.resize(LLVMFuzzerMutate(text.data(), size, text.size()));
        *child = text;
    } else {
        *child = choice == 2 ? other : odd[random() % odd.size()];
    }
}

// One document, or a journal's lines. Empty where it is neither.
std::string changed(const std::string& text, std::mt19937& random) {
    const auto dump = [](const Json& json, int indent) {
        return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
    };
    if (Json whole = Json::parse(text, nullptr, false, true); !whole.is_discarded()) {
        change_a_value(whole, random);
        return dump(whole, 0);
    }
    Json lines = Json::array();
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(Json::parse(line, nullptr, false));
        if (lines.back().is_discarded()) {
            return {};
        }
    }
    change_a_value(lines, random);
    std::string journal;
    for (const Json& line : lines) {
        journal += dump(line, -1);
    }
    return journal;
}

} // namespace

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
    std::mt19937 random(seed);
    const std::string text = random() % 5 == 0 ? "" : changed({data, size}, random);
    return text.empty() || text.size() > most ? LLVMFuzzerMutate(data, size, most)
                                              : text.copy(data, most);
}

#include "output/bundle/redactor.h"

#include "output/bundle/private_parts.h"
#include "support/cpp_tokens.h"
#include "support/environment_variable.h"
#include "support/json.h"

#include <regex>

namespace culimit {
namespace {

// Their values are culimit's own words, which a host or a user may happen to be called too.
constexpr std::array kFixedKeys{"kind",    "verdict", "outcome", "guard",   "probe", "skip",
                                "kernels", "code",    "params",  "version", "from",  "to"};

bool is_word_letter(char letter) {
    return std::isalnum(static_cast<u8>(letter)) != 0;
}

void replace_words(std::string& text, const std::string& word, const std::string& by) {
    for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
        const bool is_whole =
            (at == 0 || !is_word_letter(word.front()) || !is_word_letter(text[at - 1])) &&
            !is_word_letter(text[at + word.size()]);
        if (is_whole) {
            text.replace(at, word.size(), by);
            at += by.size() - 1;
        }
    }
}

void redact_values(Json& json, const Redactor& redactor) {
    if (json.is_string()) {
        json = redactor(json.get<std::string>());
    } else if (json.is_structured()) {
        for (const auto& member : json.items()) {
            if (!contains(kFixedKeys, member.key())) {
                redact_values(member.value(), redactor);
            }
        }
    }
}

template <class Part> Part redacted(const Part& part, const Redactor& redactor) {
    Json json = encode(part);
    redact_values(json, redactor);
    return from_json_text<Part>(dump(json));
}

} // namespace

Redactor::Redactor(const Report& report, const std::string& log, bool keep_identity)
    : hides_identity_(!keep_identity) {
    if (hides_identity_) {
        const std::string& host = report.head.environment.host.name;
        replacements_ = {{host, "HOST"},
                         {host.substr(0, host.find('.')), "HOST"},
                         {environment_variable("HOME"), "~"},
                         {environment_variable("USER"), "USER"},
                         {environment_variable("LOGNAME"), "USER"},
                         {"/root", "~"}};
        for (const Result& result : report.cases) {
            const std::optional<LoadFigures>& load = result.seen.load;
            for (const std::string& node :
                 load && load->collective ? load->collective->nodes : std::vector<std::string>{}) {
                add_missing(replacements_, {{node, "HOST"}});
            }
        }
        learn_homes(to_json_text(report.head));
        learn_homes(log.substr(0, kMiB));
    }
    // Code may have printed one. A short value or a path, such as a toolkit's, has other uses too.
    constexpr std::size_t kShortestSecret = 12;
    Environment environment = report.head.environment;
    for (const std::string& value : withhold_unknown_variables(environment)) {
        if (value.size() >= kShortestSecret && !value.starts_with('/')) {
            replacements_.emplace_back(value, "WITHHELD");
        }
    }
    std::erase_if(replacements_, [](const auto& entry) {
        return entry.first.size() < 2 || entry.first == "root";
    });
    std::stable_sort(
        replacements_.begin(), replacements_.end(),
        [](const auto& left, const auto& right) { return left.first.size() > right.first.size(); });
}

void Redactor::learn_homes(const std::string& text) {
    const std::regex home(R"(/(?:home[0-9]{0,4}|[Uu]sers)/([\w.@-]{1,64}))");
    for (auto match = std::sregex_iterator(text.begin(), text.end(), home);
         match != std::sregex_iterator(); ++match) {
        if (find_named(replacements_, match->str()) == nullptr) {
            replacements_.insert(replacements_.end(),
                                 {{match->str(), "~"}, {match->str(1), "USER"}});
        }
    }
}

std::string Redactor::operator()(std::string text) const {
    // --device takes the start of one too.
    static const std::regex uuid(R"(\b(?:GPU|MIG)-[0-9a-f]{2,8}(?:-[0-9a-f]{1,12}){0,4}\b)",
                                 std::regex::icase);
    if (const std::string lower = lowered(text);
        hides_identity_ &&
        (lower.find("gpu-") != std::string::npos || lower.find("mig-") != std::string::npos)) {
        text = std::regex_replace(text, uuid, "GPU-UUID");
    }
    for (const auto& [word, by] : replacements_) {
        replace_words(text, word, by);
    }
    return text;
}

std::string Redactor::paths_in(std::string text) const {
    for (const auto& [word, by] : replacements_) {
        if (word.starts_with('/')) {
            replace_words(text, word, by);
        }
    }
    return text;
}

std::string Redactor::in_source(std::string_view source) const {
    std::string text;
    const char* done = source.begin();
    for (const Token& token : tokens_of(source)) {
        const std::string own(token.text);
        text += (*this)(std::string(done, token.text.begin()));
        text += token.kind == Token::Kind::literal     ? (*this)(own)
                : token.kind != Token::Kind::directive ? own
                : own.find("include") != std::string::npos || own.find('#', 1) != std::string::npos
                    ? paths_in(own)
                    : "#" + in_source(own.substr(1));
        done = token.text.end();
    }
    return text + (*this)(std::string(done, source.end()));
}

Report Redactor::operator()(Report report) const {
    report.head = redacted(report.head, *this);
    if (hides_identity_ && report.telemetry && report.telemetry->board) {
        report.telemetry->board->serial.clear();
    }
    report.known_faults = redacted(report.known_faults, *this);
    report.ending.stopped = (*this)(report.ending.stopped);
    for (Result& result : report.cases) {
        result = redacted(result, *this);
        for (auto& [name, value] : result.params) {
            value = name == "source" && std::holds_alternative<std::string>(value)
                        ? (*this)(std::get<std::string>(value))
                        : value;
        }
    }
    return report;
}

} // namespace culimit

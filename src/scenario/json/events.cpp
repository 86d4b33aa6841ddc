#include "scenario/json/events.h"

#include "scenario/json/slips.h"

#include <algorithm>

namespace culimit {

// NOLINTBEGIN(readability-identifier-naming): RapidJSON's own names.
struct JsonEvents::Handler : rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Handler> {
    JsonEvents& events;
    rapidjson::InsituStringStream& input;

    template <class... Arguments>
    bool pass(void (JsonEvents::*event)(Arguments...), std::type_identity_t<Arguments>... values) {
        events.at_ = input.Tell();
        (events.*event)(values...);
        return true;
    }

    bool Null() { return pass(&JsonEvents::add, Kind::null, {}); }
    bool Bool(bool value) {
        return pass(&JsonEvents::add, Kind::boolean, value ? "true" : "false");
    }
    bool RawNumber(const char* digits, rapidjson::SizeType length, bool /*copy*/) {
        events.number_at_ = static_cast<std::size_t>(digits - input.head_);
        return pass(&JsonEvents::add, Kind::number, {digits, length});
    }
    bool String(const char* text, rapidjson::SizeType length, bool /*copy*/) {
        return pass(&JsonEvents::add, Kind::string, {text, length});
    }
    bool Key(const char* text, rapidjson::SizeType length, bool /*copy*/) {
        return pass(&JsonEvents::key, {text, length});
    }
    bool StartObject() { return pass(&JsonEvents::open, Kind::object); }
    bool StartArray() { return pass(&JsonEvents::open, Kind::list); }
    bool EndObject(rapidjson::SizeType /*members*/) { return pass(&JsonEvents::close); }
    bool EndArray(rapidjson::SizeType /*items*/) { return pass(&JsonEvents::close); }
};
// NOLINTEND(readability-identifier-naming)

void JsonEvents::walk() {
    constexpr unsigned kFlags = rapidjson::kParseInsituFlag | rapidjson::kParseCommentsFlag |
                                rapidjson::kParseTrailingCommasFlag |
                                rapidjson::kParseValidateEncodingFlag |
                                rapidjson::kParseNumbersAsStringsFlag;
    std::string copy = padded_for_parsing(text_);
    // RapidJSON ends a comment only at a line feed.
    std::replace(copy.begin(), copy.end(), '\r', '\n');
    rapidjson::InsituStringStream input(copy.data());
    Handler handler{{}, *this, input};
    const rapidjson::ParseResult result = rapidjson::Reader().Parse<kFlags>(input, handler);
    // RapidJSON takes a NUL for the end.
    at_ = std::min(text_.find('\0'), result.IsError() ? result.Offset() : std::string_view::npos);
    if (at_ != std::string_view::npos) {
        at_ = std::min(at_, text_.size());
        here().fail(explain_syntax(text_, at_, result.Code()));
    }
}

bool JsonEvents::number_follows_bare_comma() const {
    return number_at_ >= 2 && text_[number_at_ - 1] == ',' &&
           std::isdigit(static_cast<unsigned char>(text_[number_at_ - 2])) != 0;
}

Place JsonEvents::here() {
    for (; counted_ < at_; ++counted_) {
        line_ += text_[counted_] == '\n' ? 1U : 0U;
    }
    return {file_, line_, {}};
}

} // namespace culimit

// Walks a JSON text by nlohmann's parse events, knowing the line of each. This header is heavy.
#pragma once

#include "scenario/json/node.h"
#include "scenario/json/slips.h"

#include <nlohmann/json.hpp>

#include <sstream>

namespace culimit {

class JsonEvents : public nlohmann::json::json_sax_t {
public:
    using Kind = JsonNode::Kind;

    // The stream holds the text.
    JsonEvents(std::string_view text, std::istringstream& stream, const std::string& file)
        : text_(text), stream_(stream), file_(std::make_shared<const std::string>(file)) {}

    // Throws InputError.
    void walk() {
        stream_.rdbuf()->pubseekpos(0);
        nlohmann::json::sax_parse(stream_, this, nlohmann::json::input_format_t::json,
                                  /*strict=*/true, /*ignore_comments=*/true);
        // The parser takes one for the file's end.
        if (const std::size_t nul = text_.find('\0'); nul != std::string_view::npos) {
            place_at(nul).fail(explain_syntax(text_, nul, {}));
        }
    }

    bool null() override { return add(Kind::null, {}); }
    bool boolean(bool value) override { return add(Kind::boolean, value ? "true" : "false"); }
    bool number_integer(number_integer_t value) override {
        return add(Kind::number, std::to_string(value));
    }
    bool number_unsigned(number_unsigned_t value) override {
        return add(Kind::number, std::to_string(value));
    }
    bool number_float(number_float_t /*rounded*/, const string_t& digits) override {
        return add(Kind::number, digits);
    }
    bool string(string_t& value) override { return add(Kind::string, value); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Kind::object); }
    bool start_array(std::size_t /*size*/) override { return open(Kind::list); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const nlohmann::json::exception& error) override {
        const std::size_t at = std::max<std::size_t>(position, 1) - 1;
        // Without the exception's number, and its own count of lines.
        std::string_view message = error.what();
        const std::size_t dash = message.find(" - ");
        message.remove_prefix(dash == std::string_view::npos ? message.find("] ") + 2 : dash + 3);
        place_at(at).fail(explain_syntax(text_, at, message));
    }

protected:
    // Each returns true.
    virtual bool add(Kind kind, const std::string& text) = 0;
    virtual bool open(Kind kind) = 0;
    virtual bool close() = 0;

    // The parser has read one character past a number, perhaps a newline.
    Place here() {
        return place_at(
            static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in)) -
            1);
    }

private:
    Place place_at(std::size_t at) {
        for (; counted_ < std::min(at, text_.size()); ++counted_) {
            line_ += text_[counted_] == '\n' ? 1U : 0U;
        }
        return {file_, line_, {}};
    }

    std::string_view text_;
    std::istringstream& stream_;
    std::shared_ptr<const std::string> file_;
    std::size_t counted_ = 0;
    std::size_t line_ = 1;
};

} // namespace culimit

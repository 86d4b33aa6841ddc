// Walks a JSON text by RapidJSON's parse events, knowing the line of each.
#pragma once

#include "scenario/json/node.h"

namespace culimit {

class JsonEvents {
public:
    using Kind = JsonNode::Kind;

    JsonEvents(std::string_view text, const std::string& file)
        : text_(text), file_(std::make_shared<const std::string>(file)) {}
    JsonEvents(const JsonEvents&) = delete;
    JsonEvents& operator=(const JsonEvents&) = delete;
    virtual ~JsonEvents() = default;

    // Throws InputError.
    void walk();

protected:
    virtual void key(std::string_view name) = 0;
    virtual void add(Kind kind, std::string_view text) = 0;
    virtual void open(Kind kind) = 0;
    virtual void close() = 0;

    Place here();
    bool number_follows_bare_comma() const;

private:
    struct Handler;

    std::string_view text_;
    std::shared_ptr<const std::string> file_;
    // Where the parser is, and how far lines have been counted.
    std::size_t at_ = 0;
    std::size_t counted_ = 0;
    std::size_t line_ = 1;
    // Where the last number starts.
    std::size_t number_at_ = 0;
};

} // namespace culimit

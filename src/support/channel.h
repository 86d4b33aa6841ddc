// Messages between a supervisor and its worker: JSON text, with raw bytes attached.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace culimit {

// Where a worker finds what its supervisor gave it.
inline constexpr int kChannelDescriptor = 3;
inline constexpr int kBreadcrumbDescriptor = 4;
inline constexpr int kWrapperLogDescriptor = 5;

struct Message {
    std::string text;
    std::string attachment;
};

class Channel {
public:
    explicit Channel(int socket) : socket_(socket) {}

    // Both return false once the other side has gone.
    bool send(std::string_view text, std::string_view attachment = {}) const;
    // Reads once, and so blocks only where nothing has arrived.
    bool pull();

    // Whether `pull` would not block.
    bool has_news_within(int milliseconds) const;
    // Looks out for bytes for a moment without sleeping. In a virtual machine, being woken costs as
    // much as a small case does.
    void linger() const;

    // The next message, if all of it has been pulled.
    std::optional<Message> take();

    // Waits for a message; none once the other side has gone.
    std::optional<Message> receive(bool lingers = true);

private:
    int socket_;
    std::string pulled_;
};

} // namespace culimit

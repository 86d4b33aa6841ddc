#include "support/channel.h"

#include "support/clock.h"
#include "support/files.h"

#include <poll.h>
#include <sched.h>
#include <unistd.h>

#include <array>
#include <cstring>

namespace culimit {
namespace {

struct Header {
    u64 text_bytes;
    u64 attachment_bytes;
};

} // namespace

bool Channel::send(std::string_view text, std::string_view attachment) const {
    const Header header{text.size(), attachment.size()};
    std::string frame(reinterpret_cast<const char*>(&header), sizeof header);
    return write_all(socket_, frame.append(text).append(attachment));
}

bool Channel::pull() {
    std::array<char, 64 * kKiB> block;
    const ssize_t got = TEMP_FAILURE_RETRY(read(socket_, block.data(), block.size()));
    if (got <= 0) {
        return false;
    }
    pulled_.append(block.data(), static_cast<std::size_t>(got));
    return true;
}

bool Channel::has_news_within(int milliseconds) const {
    pollfd watched{socket_, POLLIN};
    return poll(&watched, 1, milliseconds) > 0;
}

void Channel::linger() const {
    constexpr double kSeconds = 2e-3;
    const double deadline = monotonic_seconds() + kSeconds;
    while (!has_news_within(0) && monotonic_seconds() < deadline) {
        sched_yield();
    }
}

std::optional<Message> Channel::take() {
    Header header{};
    if (pulled_.size() < sizeof header) {
        return std::nullopt;
    }
    std::memcpy(&header, pulled_.data(), sizeof header);
    if (pulled_.size() < u128{sizeof header} + header.text_bytes + header.attachment_bytes) {
        return std::nullopt;
    }
    Message message{pulled_.substr(sizeof header, header.text_bytes),
                    pulled_.substr(sizeof header + header.text_bytes, header.attachment_bytes)};
    pulled_.erase(0, sizeof header + header.text_bytes + header.attachment_bytes);
    return message;
}

std::optional<Message> Channel::receive(bool lingers) {
    std::optional<Message> message = take();
    if (!message && lingers) {
        linger();
    }
    while (!message && pull()) {
        message = take();
    }
    return message;
}

} // namespace culimit

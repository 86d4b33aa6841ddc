#include "worker/nvml/watcher.h"

#include "support/clock.h"
#include "worker/nvml/nvml.h"
#include "worker/protocol.h"

namespace culimit {

void watch_card(const std::string& uuid, Channel& channel) {
    constexpr int kIntervalMilliseconds = 200;
    constexpr double kCountIntervalSeconds = 1;
    try {
        const Nvml nvml(uuid);
        u64 requests = 0;
        double counts_due_s = 0;
        for (bool connected = true, is_first = true; connected; is_first = false) {
            // The first request may have come in with the setup.
            for (; channel.take(); ++requests) {
                counts_due_s = 0;
            }
            const bool with_counts = monotonic_seconds() >= counts_due_s;
            Reading reading = nvml.read(with_counts);
            if (is_first) {
                nvml.add_board(reading);
                reading.node = nvml.count_gpus();
            }
            reading.requests = requests;
            counts_due_s = with_counts ? monotonic_seconds() + kCountIntervalSeconds : counts_due_s;
            connected = channel.send(to_json_text(reading)) &&
                        (!channel.has_news_within(kIntervalMilliseconds) || channel.pull());
        }
    } catch (const CannotTest& error) {
        channel.send(to_json_text(Reading{.error = error.what()}));
    }
}

} // namespace culimit

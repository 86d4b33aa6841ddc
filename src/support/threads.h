// Independent pieces of work, done side by side.
#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace culimit {

// Calls work(0) to work(count - 1), on at most that many threads. It throws what they throw.
template <class Work> void in_threads(std::size_t count, unsigned most_threads, const Work& work) {
    std::atomic<std::size_t> next = 0;
    std::vector<std::future<void>> threads(
        std::clamp(std::thread::hardware_concurrency(), 1U, most_threads));
    for (std::future<void>& thread : threads) {
        thread = std::async(std::launch::async, [&] {
            for (std::size_t at = next++; at < count; at = next++) {
                work(at);
            }
        });
    }
    for (std::future<void>& thread : threads) {
        thread.get();
    }
}

} // namespace culimit

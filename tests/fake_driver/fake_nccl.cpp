// A libnccl.so.2 for the fake driver's GPUs. Ranks pass their data through files in
// FAKE_NCCL_FOLDER, and a call takes the time of the slowest rank's "nccl_gb_per_s".
#include "fake.h"

#include "kernels/encoding.cuh"

#include <algorithm>
#include <array>
#include <cstring>
#include <dlfcn.h>
#include <fstream>
#include <thread>
#include <unistd.h>
#include <vector>

namespace {

struct NcclId {
    std::array<char, 128> text;
};

struct Communicator {
    std::string id;
    int ranks = 0;
    int rank = 0;
    long calls = 0;
};

constexpr auto kEncodings = std::to_array<culimit::Encoding>(
    {{1, 0}, {1, 0}, {4, 0}, {4, 0}, {8, 0}, {8, 0}, {2, 5}, {4, 8}, {8, 11}, {2, 8}});

Communicator world;
std::string outgoing;
std::vector<char*> incoming;

template <class Value> Value& of_driver(const char* name) {
    return *reinterpret_cast<Value* (*)()>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), name))();
}

fake::Gpu own_gpu() {
    return {of_driver<int>("fakeOwnDevice")};
}

// Gives what each rank has sent.
std::vector<std::string> exchange(const void* sent, std::size_t bytes) {
    const auto file_of = [](long call, int rank) {
        return culimit::environment_variable("FAKE_NCCL_FOLDER") + "/" + world.id + "-" +
               std::to_string(call) + "-" + std::to_string(rank);
    };
    const std::string own = file_of(++world.calls, world.rank);
    double gb_per_s = own_gpu().number("nccl_gb_per_s").value_or(100);
    std::ofstream(own + ".part")
        .write(reinterpret_cast<const char*>(&gb_per_s), sizeof gb_per_s)
        .write(static_cast<const char*>(sent), static_cast<long>(bytes));
    std::filesystem::rename(own + ".part", own);
    std::vector<std::string> all;
    for (int rank = 0; rank < world.ranks; ++rank) {
        while (!std::filesystem::exists(file_of(world.calls, rank))) {
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
        double its_rate = 0;
        std::ifstream(file_of(world.calls, rank))
            .read(reinterpret_cast<char*>(&its_rate), sizeof its_rate)
            .read(all.emplace_back(bytes, '\0').data(), static_cast<long>(bytes));
        gb_per_s = std::min(gb_per_s, its_rate);
    }
    std::filesystem::remove(file_of(world.calls - 1, world.rank));
    of_driver<double>("fakeLinkSeconds") += static_cast<double>(bytes) / gb_per_s / 1e9;
    return all;
}

// The ranks' own votes are short, and are left alone.
int deliver(void* to, const std::string& data) {
    constexpr int kSystemError = 2;
    constexpr std::size_t kLongestVote = 8;
    const std::string defect =
        data.size() > kLongestVote ? own_gpu().text("nccl_defect").value_or("") : "";
    std::memcpy(to, data.data(), data.size() - (defect == "loses_tail" ? 8 : 0));
    if (defect == "crashes") {
        std::abort();
    }
    return defect == "fails" ? kSystemError : 0;
}

// In the type itself, and so with its rounding.
std::string sum_of(const std::vector<std::string>& all, culimit::Encoding type) {
    std::string sums(all.front().size(), '\0');
    for (std::size_t at = 0; at < sums.size(); at += type.bytes) {
        culimit::u64 sum = 0;
        for (const std::string& data : all) {
            culimit::u64 term = 0;
            std::memcpy(&term, &data[at], type.bytes);
            sum = type.exponent_bits == 0
                      ? sum + term
                      : encode_real(decode_real(sum, type) + decode_real(term, type), type);
        }
        std::memcpy(&sums[at], &sum, type.bytes);
    }
    return sums;
}

std::string part_of(const std::string& data) {
    const std::size_t bytes = data.size() / static_cast<std::size_t>(world.ranks);
    return data.substr(bytes * static_cast<std::size_t>(world.rank), bytes);
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): NCCL's own names.
extern "C" {

int ncclGetVersion(int* version) {
    *version = 29901;
    return 0;
}

int ncclGetUniqueId(NcclId* id) {
    std::snprintf(id->text.data(), id->text.size(), "nccl-%d", getpid());
    return 0;
}

// As the real one, it refuses two ranks that it takes to be on one GPU of one host.
int ncclCommInitRank(void** communicator, int ranks, NcclId id, int rank) {
    constexpr int kInvalidUsage = 5;
    *communicator = &(world = {id.text.data(), ranks, rank});
    std::string place = std::to_string(own_gpu().index) +
                        culimit::environment_variable("NCCL_HOSTID") +
                        culimit::environment_variable("FAKE_MACHINE");
    place.resize(512);
    return std::ranges::count(exchange(place.data(), place.size()), place) == 1 ? 0 : kInvalidUsage;
}

int ncclAllReduce(const void* sent, void* received, std::size_t count, unsigned type) {
    const culimit::Encoding encoding = kEncodings.at(type);
    return deliver(received, sum_of(exchange(sent, count * encoding.bytes), encoding));
}

int ncclReduceScatter(const void* sent, void* received, std::size_t count, unsigned type) {
    const culimit::Encoding encoding = kEncodings.at(type);
    const std::size_t bytes = count * encoding.bytes * static_cast<std::size_t>(world.ranks);
    return deliver(received, part_of(sum_of(exchange(sent, bytes), encoding)));
}

int ncclAllGather(const void* sent, void* received, std::size_t count, unsigned type) {
    std::string whole;
    for (const std::string& part : exchange(sent, count * kEncodings.at(type).bytes)) {
        whole += part;
    }
    return deliver(received, whole);
}

int ncclBroadcast(const void* sent, void* received, std::size_t count, unsigned type,
                  unsigned root) {
    return deliver(received, exchange(sent, count * kEncodings.at(type).bytes).at(root));
}

// A group has one send to each rank, and one receive from each, all of one size.
int ncclGroupStart() {
    outgoing.clear();
    incoming.assign(static_cast<std::size_t>(world.ranks), {});
    return 0;
}

int ncclSend(const char* sent, std::size_t count, unsigned type, unsigned peer) {
    const std::size_t bytes = count * kEncodings.at(type).bytes;
    outgoing.resize(bytes * incoming.size());
    std::memcpy(&outgoing[peer * bytes], sent, bytes);
    return 0;
}

int ncclRecv(char* received, std::size_t /*count*/, unsigned /*type*/, unsigned peer) {
    incoming.at(peer) = received;
    return 0;
}

int ncclGroupEnd() {
    const std::vector<std::string> all = exchange(outgoing.data(), outgoing.size());
    int status = 0;
    for (std::size_t peer = 0; peer < all.size(); ++peer) {
        status |= deliver(incoming[peer], part_of(all[peer]));
    }
    return status;
}
}
// NOLINTEND(readability-identifier-naming)

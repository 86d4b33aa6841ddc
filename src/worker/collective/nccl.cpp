#include "worker/collective/nccl.h"

#include "support/files.h"
#include "worker/device.h"

#include <thread>

namespace culimit {
namespace {

constexpr int kNcclSum = 0;
constexpr void* kNcclStream = nullptr;

struct UniqueId {
    std::array<char, 128> bytes{};
};

SharedLibrary open_nccl(const Toolkit& toolkit) {
    std::string name = "libnccl.so.2";
    for (const std::string_view folder : {"targets/*-linux/lib", "lib64", "lib/*-linux-gnu", "lib",
                                          ".", "nccl/lib", "../nccl/lib"}) {
        const std::vector<fs::path> found =
            toolkit.root.empty() ? std::vector<fs::path>{}
                                 : glob_in(toolkit.root, formatted("{}/{}", folder, name));
        if (!found.empty()) {
            name = found.front();
            break;
        }
    }
    try {
        return SharedLibrary(name);
    } catch (const CannotTest& error) {
        throw NeedsToolkit(formatted("there is no NCCL to test: {}", error.what()));
    }
}

// In the order of ncclDataType_t.
int nccl_type_of(ElementType type) {
    using enum ElementType;
    constexpr std::array kTypes{int8, uint8, int32, uint32, int64, uint64, f16, f32, f64, bf16};
    return static_cast<int>(std::ranges::find(kTypes, type) - kTypes.begin());
}

UniqueId await_id(const fs::path& file) {
    // Listing the folder makes a network file system look again.
    while (glob_in(file.parent_path(), file.filename().string() + "*") != std::vector{file}) {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    UniqueId id;
    read_file(file, sizeof id).copy(id.bytes.data(), sizeof id);
    return id;
}

} // namespace

Nccl::Nccl(const Toolkit& toolkit) : library_(open_nccl(toolkit)) {}

std::string Nccl::version() const {
    int code = 0;
    call("ncclGetVersion", &code);
    // Before 2.9, the minor version had one digit.
    const int major_unit = code < 10000 ? 1000 : 10000;
    return formatted("{}.{}.{}", code / major_unit, code % major_unit / 100, code % 100);
}

void Nccl::join(const Seat& seat, u32 ranks) {
    if (seat.id_file == id_file_) {
        return;
    }
    UniqueId id;
    if (seat.rank == 0) {
        call("ncclGetUniqueId", &id);
        replace_file(seat.id_file, {id.bytes.data(), sizeof id});
    } else {
        id = await_id(seat.id_file);
    }
    call("ncclCommInitRank", &communicator_, static_cast<int>(ranks), id,
         static_cast<int>(seat.rank));
    id_file_ = seat.id_file;
}

void Nccl::queue(const Collective& collective, u64 round, const u8* sent, u8* received) const {
    const int type = nccl_type_of(collective.type);
    const u64 count = collective.count;
    switch (collective.op) {
    case CollectiveOp::all_reduce:
        return call("ncclAllReduce", sent, received, count, type, kNcclSum, communicator_,
                    kNcclStream);
    case CollectiveOp::all_gather:
        return call("ncclAllGather", sent, received, count, type, communicator_, kNcclStream);
    case CollectiveOp::reduce_scatter:
        return call("ncclReduceScatter", sent, received, count, type, kNcclSum, communicator_,
                    kNcclStream);
    case CollectiveOp::broadcast:
        return call("ncclBroadcast", sent, received, count, type,
                    static_cast<int>(collective.root_of(round)), communicator_, kNcclStream);
    case CollectiveOp::all_to_all:
        call("ncclGroupStart");
        for (u32 peer = 0; peer < collective.ranks; ++peer) {
            const u64 offset = peer * count * size_of(collective.type);
            call("ncclSend", sent + offset, count, type, static_cast<int>(peer), communicator_,
                 kNcclStream);
            call("ncclRecv", received + offset, count, type, static_cast<int>(peer), communicator_,
                 kNcclStream);
        }
        return call("ncclGroupEnd");
    }
}

void Nccl::queue_sum_of_counts(u8* counts, u64 number) const {
    call("ncclAllReduce", counts, counts, number, nccl_type_of(ElementType::uint32), kNcclSum,
         communicator_, kNcclStream);
}

void Nccl::fail(const char* symbol, int status) const {
    constexpr auto kStatuses = std::to_array<std::string_view>(
        {"ncclSuccess", "ncclUnhandledCudaError", "ncclSystemError", "ncclInternalError",
         "ncclInvalidArgument", "ncclInvalidUsage", "ncclRemoteError", "ncclInProgress"});
    const auto index = static_cast<std::size_t>(status);
    const std::string name =
        index < kStatuses.size() ? std::string(kStatuses.at(index)) : formatted("error {}", status);
    const auto last_error = library_.optional<const char* (*)(void*)>("ncclGetLastError");
    const std::string words = last_error != nullptr ? trimmed(last_error(communicator_)) : "";
    throw DeviceError::described(
        DeviceError::Kind::refused, name,
        formatted("{} returned {}{}", symbol, name, words.empty() ? "" : " (" + words + ")"));
}

} // namespace culimit

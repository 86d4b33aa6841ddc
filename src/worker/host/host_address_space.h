// The host's memory, mapped by hand.
#pragma once

#include "worker/net_allocator.h"

namespace culimit {

class HostAddressSpace final : public AddressSpace {
public:
    // An address range with no access. Throws NoAddresses.
    static std::shared_ptr<void> reserve(u64 bytes);
    static void require(bool succeeded, std::string_view call);

    Piece create(u64 bytes) override;
    std::shared_ptr<void> map(const std::vector<Piece>& pieces, u64 margin) override;
};

} // namespace culimit

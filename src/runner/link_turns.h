// The runs of one `--device all` work side by side, but each tests its links alone: the others
// would take a share of the links, and hold the memory that it needs on their GPUs.
#pragma once

#include "support/files.h"

#include <functional>

namespace culimit {

// A run that awaits the others for a collective must not keep them from their turns.
enum class Company { beside, alone, awaited };

Company company_for(std::string_view probe);

class LinkTurns {
public:
    // Each run opens the same file. Throws CannotTest.
    explicit LinkTurns(const fs::path& lock_file);

    // To be alone, it waits until all other runs have ended or are waiting too. To be beside them,
    // it waits until none is alone.
    void take(Company company, const std::function<void()>& while_waiting);
    Company company() const { return company_; }

private:
    FileDescriptor lock_;
    Company company_ = Company::awaited;
};

} // namespace culimit

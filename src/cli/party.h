// Who takes part in the collectives of one `culimit run`.
#pragma once

#include "cli/run_request.h"
#include "runner/collective/meeting.h"
#include "support/programs.h"

namespace culimit {

class NodeParty {
public:
    // `gpus` are as --device names them. Throws InputError.
    NodeParty(const RunArguments& arguments, const RunRequest& first,
              std::vector<std::string> gpus);

    // None where there is no collective, or no other GPU.
    std::optional<Party> of_gpu(u64 gpu) const;

private:
    std::optional<WorkFolder> own_folder_;
    std::optional<Party> party_;
};

// Finds the mistakes in --nodes and --meet. Throws InputError.
void check_nodes(const RunArguments& arguments);

} // namespace culimit

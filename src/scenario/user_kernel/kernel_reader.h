// Reads what the `kernel` probe has that others lack: a source file, options and arguments.
#pragma once

#include "scenario/scenario.h"

#include <map>

namespace culimit {

// Its params without the lists, and with "grid": [x, y] as "grid": x and "grid_y": y.
std::vector<JsonNode> plain_params(const std::vector<JsonNode>& params);

class KernelReader {
public:
    explicit KernelReader(const SourceReader& read_file) : read_file_(read_file) {}

    // `spec` has the case's other settings. Throws InputError.
    KernelSpec read(const JsonNode& params, const CaseSpec& spec,
                    const Named<Setting>& scenario_vars);

private:
    const SourceReader& read_file_;
    // By options and source.
    std::map<std::pair<std::vector<std::string>, std::string>, std::shared_ptr<const Program>>
        programs_;
};

} // namespace culimit

// Reads what the probes `kernel` and `call` have that others lack: a file, options and arguments.
#pragma once

#include "scenario/scenario.h"

#include <map>

namespace culimit {

// Their params without those that are read apart, and with "grid": [x, y] as "grid": x and
// "grid_y": y.
std::vector<JsonNode> plain_params(const Probe& probe, const std::vector<JsonNode>& params);

// By the file's ending, where the key leaves a choice.
CodeKind kind_of_code(std::string_view probe, std::string_view key, const std::string& file);

class CallReader {
public:
    // `folder` is the scenario's.
    CallReader(const SourceReader& read_file, std::string folder)
        : read_file_(read_file), folder_(std::move(folder)) {}

    // `spec` has the case's other settings. Throws InputError.
    CallSpec read(const JsonNode& params, const CaseSpec& spec,
                  const Named<Setting>& scenario_vars);

private:
    std::shared_ptr<const Program> program_of(const UserCall& call,
                                              const std::vector<std::string>& options);

    const SourceReader& read_file_;
    std::string folder_;
    // By options and file.
    std::map<std::pair<std::vector<std::string>, std::string>, std::shared_ptr<const Program>>
        programs_;
};

} // namespace culimit

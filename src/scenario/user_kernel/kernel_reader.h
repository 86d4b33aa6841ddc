// Reads what the `kernel` probe has that others lack: a source file, options and arguments.
#pragma once

#include "scenario/scenario.h"

#include <map>

namespace culimit {

// Its params without the lists, and with "grid": [x, y] as "grid": x and "grid_y": y.
std::vector<JsonNode> plain_params(const std::vector<JsonNode>& params);

class KernelReader {
public:
    // A file that is not among `files` is added to them, if `read_more` finds it.
    KernelReader(std::vector<SourceFile>& files, const SourceReader& read_more)
        : files_(files), read_more_(read_more) {}

    // `spec` has the case's other settings. Throws InputError.
    KernelSpec read(const JsonNode& params, const CaseSpec& spec,
                    const Named<Setting>& scenario_vars);

private:
    std::optional<std::string> text_of(const std::string& path);

    std::vector<SourceFile>& files_;
    const SourceReader& read_more_;
    // By options and source.
    std::map<std::pair<std::vector<std::string>, std::string>, std::shared_ptr<const Program>>
        programs_;
};

} // namespace culimit

#include "worker/user_code/compilation.h"

#include "worker/user_code/by_nvcc.h"
#include "worker/user_code/by_nvrtc.h"
#include "worker/user_code/entries.h"
#include "worker/user_code/python_outline.h"

namespace culimit {

std::string shortened_log(const std::string& log) {
    constexpr std::size_t kLongestLog = 4000;
    return log.size() > kLongestLog
               ? cut_to(log.substr(0, log.rfind('\n', kLongestLog)), kLongestLog) + "\n..."
               : trimmed(log);
}

Compilation compile(const CompileRequest& request, const Toolkit& toolkit) {
    try {
        if (request.entry.empty()) {
            return request.architecture != 0 ? formulas_by_nvrtc(request, toolkit)
                                             : formulas_for_host(request);
        }
        switch (request.kind) {
        case CodeKind::kernel_source:
            return kernel_by_nvrtc(request, toolkit);
        case CodeKind::function_source:
            return build_function(request, toolkit);
        case CodeKind::python:
            return find_in_python(request);
        default:
            return find_in_compiled(request);
        }
    } catch (const CannotTest& error) {
        return {Compilation::Blame::toolkit, error.what()};
    }
}

} // namespace culimit

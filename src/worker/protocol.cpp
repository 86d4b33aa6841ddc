#include "worker/protocol.h"

#include "support/json.h"

namespace culimit {

CULIMIT_JSON_TEXT(WorkerSetup);
CULIMIT_JSON_TEXT(Stack);
CULIMIT_JSON_TEXT(CaseRequest);
CULIMIT_JSON_TEXT(Execution);
CULIMIT_JSON_TEXT(Preview);
CULIMIT_JSON_TEXT(OperatorFile);
CULIMIT_JSON_TEXT(QueueAnswer);
CULIMIT_JSON_TEXT(Compilation);
CULIMIT_JSON_TEXT(CompileRequest);
CULIMIT_JSON_TEXT(Reading);

std::string attach_code(const CallCode& code, CaseRequest& request) {
    request.symbols = {code.subject.symbol, code.reference.symbol};
    request.code_bytes = {code.subject.code.size(), code.reference.code.size()};
    return code.subject.code + code.reference.code + code.formulas;
}

CallCode attached_code(const CaseRequest& request, const std::string& attachment) {
    const std::vector<u64>& bytes = request.code_bytes;
    return {{request.symbols.at(0), attachment.substr(0, bytes.at(0))},
            {request.symbols.at(1), attachment.substr(bytes.at(0), bytes.at(1))},
            attachment.substr(bytes.at(0) + bytes.at(1))};
}

void add_stack(Environment& environment, const Stack& stack) {
    environment.driver = stack.driver;
    environment.visible_gpus = stack.visible_gpus;
    environment.device_number = stack.device_number;
    environment.start_error = stack.start_error;
    if (!stack.devices.empty()) {
        environment.device = stack.devices.front();
    }
    if (!stack.built.compiler.empty()) {
        environment.toolkit = stack.built;
    }
}

} // namespace culimit

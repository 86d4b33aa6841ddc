#include "runner/protocol.h"

#include "support/json.h"

namespace culimit {

CULIMIT_JSON_TEXT(Opening);
CULIMIT_JSON_TEXT(Stack);
CULIMIT_JSON_TEXT(Order);
CULIMIT_JSON_TEXT(Execution);

} // namespace culimit

// Changes where a loaded shared object's calls to other objects lead.
#pragma once

#include <string_view>

namespace culimit {

// `inside` is any address in that object. An object that does not import the function is left
// alone.
void redirect_import(const void* inside, std::string_view function, void* replacement);

} // namespace culimit

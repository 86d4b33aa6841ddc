// The process that loads CUDA and runs plans, and that may die of them.
#pragma once

#include <string_view>

namespace culimit {

// The argument with which a supervisor starts this binary as its worker.
inline constexpr std::string_view kWorkerArgument = "--as-worker";

// With it, an interpreter of Python is the worker. The binary and that argument follow it.
inline constexpr std::string_view kPythonLoader = R"(import sys
sys.path[:] = filter(None, sys.path)
import ctypes, types
culimit = ctypes.CDLL(sys.argv[1])
culimit.culimit_embedded_text.restype = ctypes.c_char_p
for part in "", "_dlpack", "_heap", "_imports", "_operators", "_source", "_worker":
    name = "culimit" + part
    module = sys.modules[name] = types.ModuleType(name)
    exec(compile(culimit.culimit_embedded_text(f"{name}.py".encode()), f"<{name}>", "exec"), vars(module))
module.serve(culimit))";

// `python` is a PythonCallback.
int worker_main(const char* (*python)(const char*) = nullptr);

} // namespace culimit

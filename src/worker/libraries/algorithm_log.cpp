#include "worker/libraries/algorithm_log.h"

#include "model/lt_algorithm.h"

namespace culimit {
namespace {

constexpr u64 kTraceMask = 2;
thread_local std::string last_algorithm;

void hear_message(int /*level*/, const char* /*function*/, const char* message) {
    if (std::string algorithm = algorithm_in(message); !algorithm.empty()) {
        last_algorithm = std::move(algorithm);
    }
}

void set_logger(Library& library, std::string_view what, PassedValue value) {
    library.call(formatted("cublasLtLoggerSet{}", what), {&value, 1});
}

} // namespace

AlgorithmLog::AlgorithmLog(Library& cublas_lt) : library_(cublas_lt) {
    last_algorithm.clear();
    set_logger(library_, "Callback", {reinterpret_cast<u64>(&hear_message), sizeof(void*)});
    // Otherwise it prints each message too.
    set_logger(library_, "File", {0, sizeof(void*)});
    set_logger(library_, "Mask", {kTraceMask, sizeof(int)});
}

AlgorithmLog::~AlgorithmLog() {
    try {
        set_logger(library_, "Mask", {0, sizeof(int)});
    } catch (const std::exception&) {
        // It has worked before, so the device has faulted.
    }
}

const std::string& AlgorithmLog::last() {
    return last_algorithm;
}

} // namespace culimit

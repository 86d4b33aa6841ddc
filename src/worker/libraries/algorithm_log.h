// Listens to cuBLASLt's log. Only that tells which algorithm a call through cuBLAS itself got.
#pragma once

#include "worker/libraries/library.h"

namespace culimit {

class AlgorithmLog {
public:
    // Throws as Library::call does. The library must outlive it.
    explicit AlgorithmLog(Library& cublas_lt);
    AlgorithmLog(const AlgorithmLog&) = delete;
    AlgorithmLog& operator=(const AlgorithmLog&) = delete;
    ~AlgorithmLog();

    // That of this thread's last product. It is empty where none was logged.
    static const std::string& last();

private:
    Library& library_;
};

} // namespace culimit

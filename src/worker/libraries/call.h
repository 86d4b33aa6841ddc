// Turns a plan's routine into work that can be queued on the device, once or for timing,
// and into source.
#pragma once

#include "model/plan/routines.h"
#include "worker/libraries/library.h"

namespace culimit {

struct CallSite {
    Library& library;
    const std::vector<Allocation>& buffers;
    // Scratch memory that lasts as long as the buffers do.
    std::function<void*(u64 bytes)> workspace;
    // For the report: what is called, and what the library chose.
    Named<Scalar>& details;

    void* address(BufferId buffer) const { return buffers.at(buffer).data; }

    // Notes the symbol under test, and passes it on.
    std::string under_test(const std::string& symbol) const {
        details.emplace_back("call", symbol);
        return symbol;
    }
};

// The site must outlive the work.
using Work = std::function<void()>;

Work prepare(const Gemm& gemm, const CallSite& site);
Work prepare(const LtMatmul& matmul, const CallSite& site);
Work prepare(const Gemv& gemv, const CallSite& site);
Work prepare(const Level1& routine, const CallSite& site);
Work prepare(const Spmm& spmm, const CallSite& site);
Work prepare(const Fft& fft, const CallSite& site);

// The same calls as statements of a reproducer, where `handle` is the library's.
using BufferNames = std::vector<std::string>;
using Statements = std::vector<std::string>;

Statements print(const Gemm& gemm, const BufferNames& names);
Statements print(const LtMatmul& matmul, const BufferNames& names);
Statements print(const Gemv& gemv, const BufferNames& names);
Statements print(const Level1& routine, const BufferNames& names);
Statements print(const Spmm& spmm, const BufferNames& names);
Statements print(const Fft& fft, const BufferNames& names);

} // namespace culimit

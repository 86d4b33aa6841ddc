// How a function ended that was called through reproducer/function_thunk.h.
#pragma once

struct ThunkEnding {
    int status;
    bool is_cuda_error;
    bool lacks_memory;
    // What it threw; empty where it returned.
    char thrown[512];
};

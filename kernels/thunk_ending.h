// How a user's function ended. culimit shares this with the shared objects that it builds.
#pragma once

#include <cstdio>
#include <exception>
#include <new>

namespace culimit_thunk {

struct Ending {
    int status;
    bool is_cuda_error;
    bool lacks_memory;
    // Of an array, which was below 0 or too large to count in bytes.
    bool has_bad_length;
    // What it threw; empty where it returned.
    char thrown[512];
};

// `call` gives the function's status.
template <class Call> void note_ending(Ending& ending, const Call& call) {
    try {
        ending.status = call();
    } catch (const std::bad_array_new_length& error) {
        ending.has_bad_length = true;
        snprintf(ending.thrown, sizeof ending.thrown, "\"%s\"", error.what());
    } catch (const std::bad_alloc& error) {
        ending.lacks_memory = true;
        snprintf(ending.thrown, sizeof ending.thrown, "\"%s\"", error.what());
    } catch (const std::exception& error) {
        snprintf(ending.thrown, sizeof ending.thrown, "\"%s\"", error.what());
    } catch (...) {
        snprintf(ending.thrown, sizeof ending.thrown, "something other than a std::exception");
    }
}

} // namespace culimit_thunk

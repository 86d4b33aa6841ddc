// All that this binary exports. An interpreter of Python loads it, and so becomes a worker.
#include "support/embedded.h"
#include "worker/worker.h"

extern "C" [[gnu::visibility("default")]] const char* culimit_embedded_text(const char* name) {
    return culimit::embedded_file(name).content.data();
}

extern "C" [[gnu::visibility("default")]] int
culimit_serve_in_python(const char* (*python)(const char*)) {
    return culimit::worker_main(python);
}

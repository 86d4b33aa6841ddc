#include "cli/commands.h"
#include "output/terminal/console.h"
#include "worker/worker.h"

#include <fcntl.h>
#include <unistd.h>

namespace {

// Otherwise a journal or a socket would take the number of one that is closed, and be printed into.
void occupy_standard_streams() {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", O_RDONLY);
        }
    }
}

} // namespace

int main(int count, char** words) {
    using namespace culimit;
    occupy_standard_streams();
    try {
        if (count == 2 && words[1] == kWorkerArgument) {
            return worker_main();
        }
        return std::visit([](const auto& arguments) { return perform(arguments); },
                          parse_arguments(count, words));
    } catch (const InputError& error) {
        complain(error);
        return kExitBadInput;
    } catch (const std::exception& error) {
        complain(error.what());
        return kExitCouldNotTest;
    }
}

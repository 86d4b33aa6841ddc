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

// The files of such a command stand without what it prints.
bool writes_files(const culimit::Arguments& command) {
    using namespace culimit;
    return std::holds_alternative<RunArguments>(command) ||
           std::holds_alternative<BisectArguments>(command) ||
           std::holds_alternative<BundleArguments>(command) ||
           std::holds_alternative<InitArguments>(command) ||
           std::holds_alternative<RecordArguments>(command);
}

} // namespace

int main(int count, char** words) {
    using namespace culimit;
    occupy_standard_streams();
    try {
        if (count == 2 && words[1] == kWorkerArgument) {
            return worker_main();
        }
        const Arguments command = parse_arguments(count, words);
        const int code =
            std::visit([](const auto& arguments) { return perform(arguments); }, command);
        if (!writes_files(command)) {
            require_whole_output();
        }
        return code;
    } catch (const InputError& error) {
        complain(error);
        return kExitBadInput;
    } catch (const std::exception& error) {
        complain(error.what());
        return kExitCouldNotTest;
    }
}

#include "cli/commands.h"
#include "runner/worker.h"
#include "terminal/console.h"

int main(int count, char** words) {
    using namespace culimit;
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

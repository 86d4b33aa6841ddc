#include "cli/help_examples.h"

#include "support/names.h"

namespace culimit {
namespace {

struct HelpExample {
    std::string_view words;
    std::string_view purpose;
};

constexpr auto kHelpExamples = std::to_array<HelpExample>({
    {"info", "Show the GPUs, the driver, the toolkits and the node's records"},
    {"info --json", "The same, for a script"},
    {"info --write-spec order.json", "Describe this node, to hold others against it"},
    {"run quick", "Test GPU 0 in a few seconds"},
    {"run stress --duration 1h", "Burn the card in, and judge its health"},
    {"run stress --device all", "Accept a whole node"},
    {"run mine.json --out r1", "Run your own scenario"},
    {"run quick --device host", "Try culimit on the CPU, with no GPU"},
    {"run --resume r1", "Finish a run that was interrupted"},
    {"hunt", "Search the libraries and the compiler for 60 s"},
    {"hunt compiler", "Search for miscompiles alone"},
    {"hunt torch", "Search the operators of PyTorch at large sizes"},
    {"hunt gemm --budget 5m", "Search one routine for longer"},
    {"hunt workload.json", "Search around the calls that were recorded"},
    {"record -- python train.py", "Write its matrix multiplies to workload.json"},
    {"record --log lt.log --out w.json", "The same from a log of cuBLASLt"},
    {"init scale.cu", "Write scale.json, which tests its kernels"},
    {"init ops.py --function softmax", "The same for one Python function"},
    {"check mine.json", "Find a scenario's mistakes without running it"},
    {"check standard --cases", "Show each case's id and size"},
    {"list", "Show what can be run"},
    {"list gemm", "Show the parameters of one routine"},
    {"list bugs", "Show the known bugs, by who will meet them"},
    {"list cublaslt-lost-tail", "Show one bug, with its fix and a workaround"},
    {"compare old new", "Show what changed between two runs"},
    {"compare old new --max-slowdown 10%", "Count a slowdown as a regression too"},
    {"fleet runs --gpus-per-node 8", "Find the bad GPUs of a cluster"},
    {"fleet runs --spec order.json", "Hold each node against what was ordered"},
    {"fleet runs --format html", "Print the same as a web page"},
    {"bisect r1 mine/spmm --out pair", "Find the size at which a case starts to fail"},
    {"report r1 --format junit", "Print a run for a CI system"},
    {"bundle r1 --verify", "Pack a bug filing, and try its reproducers"},
});

const Named<std::string_view>& exit_code_texts() {
    constexpr std::string_view kOfRun =
        "0 cases ran and none failed, 1 a case failed or the GPU is bad,\n"
        "2 bad usage or input, 3 could not test, 128 + N ended by signal N.";
    static const Named<std::string_view> texts{
        {"", kOfRun},
        {"run", kOfRun},
        {"hunt", kOfRun},
        {"record", "that of the command. With --log, 0 written, 2 bad usage or input."},
        {"compare", "0 no regression, 1 a regression, 2 bad usage or input, 3 nothing to compare."},
        {"fleet",
         "0 all are good, 1 some are watch or bad, 2 bad usage or input, 3 some are untested."},
        {"bisect", "0 it found the two sizes, 2 bad usage or input, 3 it did not."}};
    return texts;
}

} // namespace

std::string help_examples(std::string_view command) {
    std::string text = "Examples:";
    std::string_view previous;
    for (const auto& [words, purpose] : kHelpExamples) {
        const std::string_view name = words.substr(0, words.find(' '));
        if (command.empty() ? std::exchange(previous, name) != name : name == command) {
            text += formatted("\n  culimit {:35} {}", words, purpose);
        }
    }
    const std::string_view* const codes = find_named(exit_code_texts(), command);
    return codes != nullptr ? formatted("{}\n\nExit codes: {}", text, *codes) : text;
}

} // namespace culimit

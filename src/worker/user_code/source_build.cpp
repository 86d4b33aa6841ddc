#include "worker/user_code/source_build.h"

#include "support/embedded.h"

#include <regex>

namespace culimit {
namespace {

constexpr u64 kLargestPtx = kGiB;
constexpr int kExitOfPtxasError = 255;

// So that messages do not name the temporary folder.
std::string with_its_name(const SourceFile& file) {
    return file.text.starts_with("#line 1 ")
               ? file.text
               : formatted("#line 1 \"{}\"\n{}", file.path, file.text);
}

bool has_crashed(const ProgramEnd& end) {
    static const std::regex sign(
        "died due to signal|died with status|terminated by signal|^Segmentation fault|"
        "internal compiler error|^.{0,200}: internal error",
        std::regex::icase | std::regex::multiline);
    return (end.code > kExitSignalBase && end.code != kExitOfPtxasError) ||
           std::regex_search(cut_to(end.output, kMiB), sign);
}

std::vector<std::string> each_after(std::string_view prefix, std::vector<std::string> options) {
    for (std::string& option : options) {
        option.insert(0, prefix);
    }
    return options;
}

} // namespace

SourceBuild::SourceBuild(const CompileRequest& request, std::optional<std::string> nvcc)
    : request_(request), nvcc_(std::move(nvcc)) {
    for (const SourceFile& file : request.program.files) {
        // A report may come from anyone.
        folder_.write(fs::path(file.path).filename().string(), with_its_name(file));
    }
    for (const EmbeddedFile& file : embedded_files()) {
        if (file.name.ends_with(".h") || file.name.ends_with(".cuh")) {
            folder_.write(formatted("culimit/{}", file.name), file.content);
        }
    }
}

bool SourceBuild::run(std::string_view before, std::string_view after,
                      std::vector<std::string> options) {
    const std::vector<std::string>& own = request_.program.options;
    const auto is_given = [&](std::initializer_list<std::string_view> starts) {
        return std::ranges::any_of(starts, [&](std::string_view start) {
            return std::ranges::any_of(
                own, [&](const std::string& one) { return one.starts_with(start); });
        });
    };
    if (!is_given({"-std", "--std"})) {
        options.emplace(options.begin(), "-std=c++17");
    }
    options.insert(options.begin(), nvcc_.value_or(std::string(kHostCompiler)));
    if (nvcc_ && request_.architecture != 0 &&
        !is_given({"-arch", "--gpu-architecture", "-gencode", "--generate-code"})) {
        options.push_back(formatted("-arch=sm_{}", request_.architecture));
    }
    const std::string unit =
        folder_.write(nvcc_ ? "culimit_unit.cu" : "culimit_unit.cpp",
                      formatted("{}{}\n#line 1 \"{}\"\n{}\n", before,
                                with_its_name(request_.program.files.front()), kAddedFile, after));
    options.insert(options.end(), {"-w", "-o", output(), unit});
    // Libraries must follow the code that needs them.
    options.insert(options.end(), own.begin(), own.end());
    std::error_code ignored;
    const ProgramEnd end =
        run_program(options, fs::is_directory(request_.folder, ignored) ? request_.folder : "/");
    log_ = replaced(end.output, folder_.path() + "/", "");
    if (end.code == kExitOfNotFound) {
        throw CannotTest(formatted("cannot run {}: {}", options.front(), trimmed(log_)));
    }
    if (end.code != 0 && has_crashed(end)) {
        throw CannotTest(formatted("the compiler crashed: {} ended with {} on {}. That is a fault "
                                   "of the compiler's, so try another version. It said: {}",
                                   compiler(), end.code, request_.program.files.front().path,
                                   shortened_log(log_)));
    }
    return end.code == 0;
}

std::vector<std::string> SourceBuild::for_host_compiler(std::vector<std::string> options) const {
    return each_after(nvcc_ ? "-Xcompiler=" : "", std::move(options));
}

std::vector<std::string> SourceBuild::for_linker(std::vector<std::string> options) const {
    return each_after(nvcc_ ? "-Xlinker=" : "-Wl,", std::move(options));
}

std::string SourceBuild::compiler() const {
    const std::string said =
        run_program({nvcc_.value_or(std::string(kHostCompiler)), "--version"}).output;
    std::smatch version;
    std::regex_search(said, version, std::regex(R"(\d+\.\d+\.\d+)"));
    return trimmed(formatted("{} {}", nvcc_ ? "nvcc" : kHostCompiler, version.str()));
}

std::string SourceBuild::ptx() const {
    const std::vector<fs::path> kept = glob_in(folder_.path(), "culimit_unit*.ptx");
    return kept.empty() ? "" : read_file(kept.front(), kLargestPtx);
}

std::string SourceBuild::pointed_to(const std::string& ptx, const std::string& pointer) {
    const std::size_t at = ptx.find(pointer + " = ");
    const std::size_t start = at + pointer.size() + 3;
    return at != std::string::npos ? ptx.substr(start, ptx.find(';', start) - start) : "";
}

bool SourceBuild::blames_added_text() const {
    const std::string_view before = std::string_view(log_).substr(0, log_.find("error"));
    return before.substr(before.rfind('\n') + 1).starts_with(kAddedFile);
}

std::vector<std::size_t> SourceBuild::added_lines_in_log() const {
    static const std::regex place(formatted(R"({0}[(:](\d+)|line (\d+) of {0})", kAddedFile));
    std::vector<std::size_t> lines;
    for (auto match = std::sregex_iterator(log_.begin(), log_.end(), place);
         match != std::sregex_iterator(); ++match) {
        lines.push_back(std::stoul(match->str(1) + match->str(2)));
    }
    return lines;
}

Compilation SourceBuild::refusal() const {
    return {Compilation::Blame::source, formatted("{} does not compile it:", compiler()),
            shortened_log(log_)};
}

} // namespace culimit

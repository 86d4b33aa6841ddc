#include "scenario/workload/log_reader.h"

#include "support/text.h"

#include <zlib.h>

#include <cstring>
#include <memory>

namespace culimit {
namespace {

constexpr std::string_view kLibraryTag = "[cublasLt][";
constexpr std::string_view kTraceTag = "][Trace][";
// No line of the library's comes near it.
constexpr std::size_t kLongestLogLine = 4096;

// The last digit says how it is aligned, up to the 16 bytes by which a kernel is chosen.
std::string_view alignment_in(std::string_view digits) {
    constexpr std::array<std::string_view, 4> kBelow16{"1", "2", "4", "8"};
    if (digits.empty() || digits.back() == '0') {
        return digits.size() <= 1 ? "0" : "10";
    }
    const auto last =
        static_cast<unsigned>(digits.back() <= '9' ? digits.back() : digits.back() + 9);
    return kBelow16.at(static_cast<std::size_t>(std::countr_zero(last | 8)));
}

// Matrices have their addresses after "0X", and the operation's after "0x".
void cut_addresses(std::string_view text, std::string& key) {
    key.clear();
    std::size_t copied = 0;
    for (std::size_t at = text.find('0'); at != std::string_view::npos && at + 1 < text.size();
         at = text.find('0', at + 1)) {
        if ((text[at + 1] | 0x20) == 'x' && at != 0 && text[at - 1] == '=') {
            const std::size_t first = at + 2;
            at = first;
            while (at < text.size() && text[at] != ' ' && text[at] != ']') {
                ++at;
            }
            key.append(text.substr(copied, first - copied))
                .append(alignment_in(text.substr(first, at - first)));
            copied = at;
        }
    }
    key.append(text.substr(copied));
}

void count_at(LoggedCalls& calls, const std::string& file, u64 line) {
    if (calls.count++ == 0) {
        calls.first_place = formatted("{}:{}", file, line);
    }
}

} // namespace

void LogReader::take_line(std::string_view line, const std::string& file, u64 number) {
    // A launcher may put the rank before each line.
    const std::size_t library = line.find(kLibraryTag);
    if (library == std::string_view::npos) {
        return;
    }
    ++lines_of_library;
    line.remove_prefix(std::min(line.size(), line.find(']', library + kLibraryTag.size())));
    if (!line.starts_with(kTraceTag) ||
        !line.substr(0, line.find(']', kTraceTag.size())).ends_with("Matmul")) {
        return;
    }
    cut_addresses(line.substr(kTraceTag.size(), kLongestLogLine), key_);
    const auto found = calls.find(key_);
    count_at(found != calls.end()              ? found->second
             : calls.size() < kMostLoggedCalls ? calls[key_]
                                               : beyond_limit,
             file, number);
}

void LogReader::read(const fs::path& file) {
    const std::string name = file.string();
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> log(gzopen(name.c_str(), "rbe"), gzclose);
    if (!log) {
        throw InputError(formatted("{}: cannot read: {}", name, system_error_text()));
    }
    gzbuffer(log.get(), 64 * kKiB);
    std::vector<char> block(256 * kKiB);
    std::size_t held = 0;
    u64 number = 0;
    for (int got = 0;
         (got = gzread(log.get(), &block[held], static_cast<unsigned>(block.size() - held))) > 0;) {
        std::string_view rest(block.data(), held + static_cast<std::size_t>(got));
        for (std::size_t end = 0; (end = rest.find('\n')) != std::string_view::npos;
             rest.remove_prefix(end + 1)) {
            take_line(rest.substr(0, end), name, ++number);
        }
        // A progress bar may have filled the start of a line.
        held = std::min(rest.size(), kLongestLogLine);
        std::memmove(block.data(), rest.data() + rest.size() - held, held);
    }
    // The stream of a program that was killed ends early, as its last line does.
    int error = Z_OK;
    if (const char* const cause = gzerror(log.get(), &error);
        error != Z_OK && error != Z_BUF_ERROR) {
        throw InputError(formatted("{}, after line {}", cause, with_commas(number)));
    }
    if (const std::string_view last(block.data(), held);
        last.find(" stream=0") != std::string_view::npos) {
        take_line(last, name, number + 1);
    }
}

} // namespace culimit

#include "cli/commands.h"
#include "output/terminal/console.h"
#include "scenario/workload/workload.h"
#include "support/foreground.h"
#include "support/programs.h"
#include "support/text.h"

namespace culimit {
namespace {

// Gives what there is to tell.
std::vector<std::string> save_workload(const LogReader& logs, const RecordArguments& arguments) {
    Workload workload = workload_of(logs, arguments.pins);
    if (workload.scenario.empty()) {
        throw InputError("no call can be replayed, so no scenario was written",
                         joined(workload.left_out, "\n"));
    }
    replace_file(arguments.out, workload.scenario);
    std::vector<std::string> lines = std::move(workload.left_out);
    lines.push_back(formatted("Wrote {}: {} as {}.", arguments.out, counted(workload.calls, "call"),
                              counted(workload.cases, "case")));
    lines.push_back(
        formatted("Then: culimit run {0}, and culimit hunt {0}", shell_quoted(arguments.out)));
    return lines;
}

// A folder stands for the files in it.
std::vector<fs::path> log_files(const std::vector<std::string>& names) {
    std::vector<fs::path> files;
    for (const std::string& name : names) {
        std::error_code ignored;
        for (const fs::path& file :
             fs::is_directory(name, ignored) ? glob_in(name, "*") : std::vector<fs::path>{name}) {
            add_missing(files, {file.lexically_normal()});
        }
    }
    return files;
}

int record_logs(const RecordArguments& arguments) {
    LogReader logs;
    for (const fs::path& file : log_files(arguments.logs)) {
        const u64 lines_before = logs.lines_of_library;
        logs.read(file);
        // A process that made no call leaves an empty file.
        if (std::error_code ignored;
            logs.lines_of_library == lines_before && fs::file_size(file, ignored) != 0) {
            throw InputError(
                formatted("{}: is no log of cuBLASLt, since no line has '[cublasLt]'. Run the "
                          "program with CUBLASLT_LOG_MASK=2 and CUBLASLT_LOG_FILE set",
                          file.string()));
        }
    }
    if (logs.calls.empty()) {
        throw InputError(formatted("{}: no matrix multiply is traced there, which needs a "
                                   "CUBLASLT_LOG_LEVEL of 2 or more, or CUBLASLT_LOG_MASK=2",
                                   joined(arguments.logs, ", ")));
    }
    Console console;
    for (const std::string& line : save_workload(logs, arguments)) {
        console.line(line);
    }
    return kExitPassed;
}

// Standard output and the exit code are the program's, whatever becomes of its logs.
int record_command(const RecordArguments& arguments) {
    const WorkFolder folder;
    const int code =
        run_in_foreground(arguments.command, {{"CUBLASLT_LOG_LEVEL", ""},
                                              {"CUBLASLT_LOG_MASK", "2"},
                                              {"CUBLASLT_LOG_FILE", folder.file("%i.log")}});
    try {
        LogReader logs;
        for (const fs::path& file : glob_in(folder.path(), "*")) {
            logs.read(file);
        }
        if (logs.calls.empty()) {
            throw InputError("the program made no matrix multiply by cuBLAS or cuBLASLt, so no "
                             "scenario was written");
        }
        for (const std::string& line : save_workload(logs, arguments)) {
            complain(replaced(line, folder.path() + "/", ""));
        }
    } catch (const InputError& error) {
        complain(error);
    } catch (const CannotTest& error) {
        complain(error.what());
    }
    return code;
}

} // namespace

int perform(const RecordArguments& arguments) {
    if (arguments.logs.empty() == arguments.command.empty()) {
        throw InputError("record takes either a command, as in 'culimit record -- python "
                         "train.py', or --log FILE");
    }
    require_new_file(arguments.out);
    return arguments.logs.empty() ? record_command(arguments) : record_logs(arguments);
}

} // namespace culimit

// A reproducer as it is being written: what it includes, what it declares, and its statements.
#pragma once

#include "model/plan/plan.h"

#include <functional>

namespace culimit {

// A statement at that depth of indentation, broken into lines of about 100 columns.
std::string broken_lines(std::string_view statement, std::size_t depth);

class Listing {
public:
    explicit Listing(const Plan& printed) : plan(printed) {}

    // A file of kernels/ or reproducer/, and a header such as "cublas_v2.h".
    void use(const std::string& file) { add_missing(files, {file}); }
    void include(const std::string& header) { add_missing(headers, {header}); }

    void line(std::string_view statement);
    // SETUP(call), or TEST(call) in a step that is under test.
    void require(std::string_view call);
    // A block after a line such as "if (...)".
    void open_block(std::string_view head);
    void close_block();

    // The names of a user's buffers could be those of anything else.
    std::string buffer_name(BufferId buffer) const;

    const Plan& plan;
    // Of the GPU that it is for; 0 where that is not known.
    int architecture = 0;
    // Then it calls a function on the CPU, and needs no CUDA.
    bool is_for_host = false;
    // How the integers of library calls are written, where that is not as plain numbers.
    std::function<std::string(const Quantity& formula, i64 value)> number_text;
    bool is_in_small_run = false;
    bool is_under_test = false;
    std::vector<std::string> headers;
    std::vector<std::string> files;
    std::vector<std::string_view> libraries;
    std::string declarations;
    std::string statements;
    // Those of the plan's slots that have been declared.
    std::vector<SlotId> declared_slots;
    // The name of each piece of data, by its initializer.
    Named<std::string> declared_data;

private:
    std::size_t depth_ = 1;
};

} // namespace culimit

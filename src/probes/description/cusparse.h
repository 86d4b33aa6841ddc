// How cuSPARSE names its routines, and the descriptors that the generic ones take.
#pragma once

#include "probes/description/routine.h"

namespace culimit::routines {

// A generic routine, which gets the parameter "type", and "index" from its sparse matrix. Every
// size must fit the index type, since cuSPARSE holds the dense matrices' sizes in it too.
Routine cusparse(std::string_view name, std::string_view suffix = {},
                 std::vector<std::string_view> types = blas_types());
// cusparseNAME with 32-bit integers. A <t> in the name stands for the letter of "type", which it
// then gets.
Routine cusparse_32_bit(std::string_view name);

inline constexpr Constant kIndexBaseZero{"CUSPARSE_INDEX_BASE_ZERO", 0};
inline constexpr i64 kMostPerRow = 64;
// Of a matrix that is only multiplied.
inline constexpr i64 kMostPerProductRow = 1 << 20;

// A flag, passed as a cusparseOperation_t.
Argument sparse_operation(std::string_view flag_name, std::string_view help);

// A sparse matrix is stored line by line: by rows, or in CSC form by columns. Each line has
// "per_row" entries. Its operands are "values", "columns" with the position of each entry in its
// line, and "row_offsets", which in COO form has the row of each entry.
struct SparseMatrix {
    Quantity rows;
    Quantity columns;
    std::vector<std::string_view> formats = {"csr", "csc", "coo"};
    Access of_structure = Access::in;
    Access of_values = Access::in;
    int most_per_row = kMostPerRow;

    Quantity lines() const;
    // Those of one line.
    Quantity positions() const;
    Operand values() const;
    Operand offsets(TypeRule index) const;
    Operand indices(TypeRule index) const;
    Parameter per_row() const;
};

// Such as "csr". A routine that has only that form has no parameter "format".
std::string_view format_of(const ProbeInput& input);
// Throws ValueError where they do not fit 32 bits and must.
SizedInteger entry_count(CallBuilder& call, bool is_narrow);

// It adds the parameters "format", "per_row" and "index". Where its structure is an output, the
// descriptor starts with no entries.
Argument sparse_matrix(const SparseMatrix& matrix);
// No argument. It gives such a descriptor its arrays.
void set_sparse_pointers(CallBuilder& call, const CallArgument& descriptor);

Argument dense_matrix(const Operand& matrix);
Argument dense_vector(const Operand& vector);

// Of the size that the function with that suffix gives for the arguments before it.
Argument queried_workspace(std::string_view suffix = "_bufferSize");
// For a routine such as cusparseSpSV_solve: gives that workspace to NAME_analysis, and adds it to
// the arguments only with `is_passed`.
Argument analysis(bool is_passed);

} // namespace culimit::routines

// cuSPARSE's generic routines, and the descriptors that they take.
#pragma once

#include "probes/description/exact.h"

namespace culimit::routines {

// cusparseNAME, which gets the parameters "type" and "index". Every size must fit the index type,
// since cuSPARSE holds the dense matrices' sizes in it too.
Routine cusparse(std::string_view name, std::vector<std::string_view> types);

inline constexpr Constant kNotTransposed{"CUSPARSE_OPERATION_NON_TRANSPOSE", 0};

// A flag, passed as a cusparseOperation_t.
Argument sparse_operation(std::string_view flag, std::string_view help);

// The sparse input A in CSR form, as the operands "values", "row_offsets" and "columns". It has
// "per_row" entries in each row.
Argument csr_matrix(Quantity rows, Quantity columns);

Argument dense_matrix(const Operand& matrix);

// Of the size that cusparseNAME_bufferSize gives for the arguments before it.
Argument queried_workspace();

} // namespace culimit::routines

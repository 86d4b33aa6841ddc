// The sparse matrix of sparse.cuh in the forms that a conversion takes or gives.
#pragma once

#include "cell_hash.cuh"
#include "sparse.cuh"

namespace culimit {

// The last three are the arrays of the same matrix, compressed along its other axis.
enum class SparseForm {
    values,
    dense_by_rows,
    dense_by_columns,
    crossed_offsets,
    crossed_indices,
    crossed_values
};

struct SparseForms {
    SparseForm form;
    SparseColumns columns;
    u64 lines;
    u64 salt;
};

// Every type holds it, and none is 0.
CULIMIT_FUNCTION i64 entry_value(const SparseForms& forms, u64 line, u64 entry) {
    return static_cast<i64>(small_number(forms.salt, line, entry, 127));
}

CULIMIT_FUNCTION i64 dense_value(const SparseForms& forms, u64 line, u64 position) {
    const BandPlace place = band_place(forms.columns, position);
    return position >= forms.columns.first_column &&
                   residue(line, forms.columns.band) == place.first_row
               ? entry_value(forms, line, place.entry)
               : 0;
}

CULIMIT_FUNCTION i64 whole_at(const SparseForms& forms, const Cell& cell) {
    if (forms.form == SparseForm::values) {
        return entry_value(forms, cell.row, cell.column);
    }
    if (forms.form == SparseForm::dense_by_rows || forms.form == SparseForm::dense_by_columns) {
        const bool by_rows = forms.form == SparseForm::dense_by_rows;
        return dense_value(forms, by_rows ? cell.row : cell.column,
                           by_rows ? cell.column : cell.row);
    }
    // A band's first columns have `fewest` entries each, and the others one more.
    const u64 band = forms.columns.band.divisor;
    u64 longer_columns = forms.lines;
    const u64 fewest = take_multiples(longer_columns, forms.columns.band);
    const u64 shorter_columns = band - longer_columns;
    if (forms.form == SparseForm::crossed_offsets) {
        u64 column =
            cell.row > forms.columns.first_column ? cell.row - forms.columns.first_column : 0;
        const u64 entry = take_multiples(column, forms.columns.band);
        return static_cast<i64>(entry * forms.lines + column * fewest +
                                (column > shorter_columns ? column - shorter_columns : 0));
    }
    // These arrays have a row for each band, and a column for each of its entries.
    const bool is_shorter = cell.column < shorter_columns * fewest;
    const u64 rest = is_shorter ? cell.column : cell.column - shorter_columns * fewest;
    const u64 length = is_shorter ? fewest : fewest + 1;
    const u64 column = (is_shorter ? 0 : shorter_columns) + rest / length;
    const u64 line = band - 1 - column + rest % length * band;
    return forms.form == SparseForm::crossed_indices ? static_cast<i64>(line)
                                                     : entry_value(forms, line, cell.row);
}

} // namespace culimit

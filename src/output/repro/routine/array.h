// An operand of a library call as its reproducer indexes it.
#pragma once

#include "output/repro/routine/sizes.h"

namespace culimit {

// A row, a column and a matrix of the batch, as C++.
struct CellText {
    std::string row = "i";
    std::string column = "j";
    std::string batch = "b";
};

// Every text here is C++, in the names of the case's sizes.
class Array {
public:
    Array(const Buffer& buffer, const View& view, const Sizes& sizes);

    // How many rows, columns and matrices it has.
    const CellText& counts() const { return counts_; }
    const std::string& batch_stride() const { return batch_stride_; }
    // The variables of FOR_EACH, with 0 for those that cannot vary.
    CellText own_cell() const;

    // Into the buffer, in which a complex element takes two places.
    std::string index(const CellText& cell, std::string_view part = "part") const;
    // The places of the buffer.
    std::string length() const;

    // The element at that index, in a type that converts to a double.
    std::string read(const std::string& index) const;
    std::string write(const std::string& index, const std::string& value) const;

    // Runs the statements for each element that is stored, and each of its parts.
    std::string for_each(const std::vector<std::string>& statements) const;

    const Buffer& buffer;
    const View view;

private:
    std::string place_in_matrix(const CellText& cell) const;

    CellText counts_;
    // From one run to the next, and for cuFFT from one element and one plane to the next.
    std::string stride_;
    std::string step_ = "1";
    std::string plane_stride_;
    std::string runs_in_plane_;
    std::string batch_stride_;
};

} // namespace culimit

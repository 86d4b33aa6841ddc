// An operand of a library call as its reproducer indexes it.
#pragma once

#include "output/repro/routine/sizes.h"

namespace culimit {

// A row, a column and a matrix of the batch, or how many there are of each.
struct Axes {
    Quantity row = 0;
    Quantity column = 0;
    Quantity batch = 0;
};

// Every text here is C++, in the names of the case's sizes.
class Array {
public:
    Array(const Buffer& buffer, const View& view, Sizes& sizes);

    const Axes& counts() const { return counts_; }
    // The variables of FOR_EACH, with 0 for those that cannot vary.
    Axes own_cell() const;

    // Into the buffer, in which a complex element takes two places.
    Quantity index(const Axes& cell, const Quantity& part = "part") const;
    // Of matrix b.
    Quantity start() const;
    // The places of the buffer.
    Quantity length() const;

    // The element at that index, in a type that converts to a double.
    std::string read(const Quantity& index) const;
    // At its own cell.
    std::string write(const std::string& value) const;

    // Runs the statements for each element that is stored, and each of its parts.
    std::string for_each(const std::vector<std::string>& statements) const;

    const Buffer& buffer;
    const View view;

private:
    Quantity place_in_matrix(const Axes& cell) const;
    Quantity in_places(const Quantity& elements) const;

    Sizes& sizes_;
    Axes counts_;
    // From one run to the next, and for cuFFT from one element and one plane to the next.
    Quantity stride_ = 0;
    Quantity step_ = 1;
    Quantity plane_stride_ = 0;
    std::optional<Quantity> runs_in_plane_;
    Quantity batch_stride_ = 0;
};

} // namespace culimit

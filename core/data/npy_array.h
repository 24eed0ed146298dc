#pragma once

#include "core/data/data_source.h"

#include <span>

namespace lrlab {

/// An array in NumPy's .npy format, as its header describes it.
struct NpyArray {
    std::string name;
    /// NumPy's letter for the type: `b`, `i`, `u` or `f` for numbers, `S` or `U` for text, `O` for objects;
    /// `V` for any other.
    char kind = 'V';
    std::size_t itemBytes = 0;
    bool isBigEndian = false;
    bool isFortranOrder = false;
    Shape shape;

    bool isNumeric() const { return std::string_view("biuf").find(kind) != std::string_view::npos; }
    bool isText() const { return kind == 'S' || kind == 'U'; }
    /// Such as `float32`.
    std::string typeName() const;
    /// How many items it holds, which a false header can put beyond any integer.
    double size() const;
    std::int64_t rows() const { return shape.empty() ? 0 : shape[0]; }
    Shape rowShape() const { return {shape.begin() + 1, shape.end()}; }
};

/// From the Python dictionary in the header; empty when that is malformed.
std::optional<NpyArray> parseNpyHeader(std::string_view header);

void decodeNumbers(const NpyArray& array, std::string_view items, std::vector<double>& numbers);

/// As UTF-8, without the padding.
std::string decodeTextItem(const NpyArray& array, std::string_view item);

} // namespace lrlab

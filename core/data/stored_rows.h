#pragma once

#include "core/data/data_source.h"

#include <span>

// From rows in files to an inspection or a loaded data set, for any format that can list its targets first.
namespace lrlab {

inline constexpr std::int64_t mostClasses = 50'000;

/// Where each row's inputs are to be written; null for a row that is not wanted.
using Places = std::span<std::uint8_t* const>;

/// A data set whose targets are read and whose inputs are still in its files.
struct StoredRows {
    Shape input;
    /// Else the inputs are bytes.
    bool ofFloats = false;
    /// Empty when the targets are numbers.
    Strings classNames;
    std::vector<std::int64_t> labels;
    std::int64_t valuesPerRow = 0;
    std::vector<float> values;
    /// So many of the last rows are the format's own test part, which `testPart` names.
    std::int64_t testRows = 0;
    std::string testPart;
    /// For each row. A format may leave it empty, for its test part or else random rows.
    std::vector<bool> validates;
    Strings format;
    Strings notices;
    /// As an inspection has them.
    Strings files;
    Strings unreadable;
    std::function<void(Places, const Watch&)> readInputs;
};

/// Throws an InputError unless this machine can hold so many rows, with their labels and places.
void requireRoomForRows(double rows, double bytesPerRow);

/// Makes a class of each distinct label, in rising order.
void numberClasses(const std::vector<double>& labels, StoredRows& rows);

using RowOpener = std::function<StoredRows(const Spec&, const Watch&)>;

/// Holds the inputs of the samples only.
Inspection inspectRows(const Spec& data, const Watch& watch, const RowOpener& open);

/// Reads each row straight to its place in the result.
LoadedData loadRows(const Spec& data, const Watch& watch, const RowOpener& open);

} // namespace lrlab

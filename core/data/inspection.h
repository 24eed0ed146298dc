#pragma once

#include "core/base/json_fwd.h"
#include "core/data/data_source.h"

namespace lrlab {

struct ColumnReport {
    std::string name;
    /// `number` or `category`.
    std::string type;
    /// `input`, `target` or `ignored`.
    std::string role;
    std::int64_t missing = 0;
    /// Of a number column's cells that are not missing, in all rows.
    double mean = 0;
    double deviation = 0;
    /// Of a category column.
    std::int64_t categories = 0;
    /// Its first few cells.
    Strings examples;
};

struct ClassReport {
    std::string name;
    std::int64_t rows = 0;
};

/// A row as a picture, at most 96 pixels a side.
struct SampleImage {
    std::string label;
    /// Channels (1 or 3), height and width.
    Shape shape;
    /// One channel after another.
    std::string pixels;
};

/// How the user's own data was read.
struct Inspection {
    /// The source's name.
    std::string source;
    DataInfo info;
    /// In a few words each, such as `semicolons` and `UTF-16`.
    Strings format;
    /// The column or array that is predicted; empty for a source with no such choice.
    std::string target;
    /// Of a table, or the arrays of an archive.
    std::vector<ColumnReport> columns;
    std::vector<ClassReport> classes;
    std::vector<SampleImage> samples;
    /// How a text begins.
    std::string excerpt;
    /// Whatever was left out, filled in or guessed.
    Strings notices;
    /// Why the data cannot be used as it is read. There are then only `columns`, from its first rows.
    std::string refusal;
};

/// What `lrlab-cli inspect` prints. The protocol's also has the samples' pixels and the edition.
Json inspectionJson(const Inspection& inspection, bool forProtocol);
/// Throws an InputError or a JSON error for anything but the protocol's form.
Inspection parseInspection(const Json& json);

/// Adds the keys `training_rows`, `validation_rows`, `input`, `outputs`, `targets` and `edition`.
void writeDataInfo(const DataInfo& info, Json& object);
DataInfo readDataInfo(const Json& object);

} // namespace lrlab

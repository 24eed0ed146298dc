#pragma once

#include "core/base/json_fwd.h"
#include "core/data/data_source.h"

#include <algorithm>
#include <memory>

namespace lrlab {

struct ColumnReport {
    std::string name;
    /// `number`, `category` or `date`.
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
    /// What a date becomes: the time passed, and any cycles.
    Strings parts;

    /// The inputs that it gives.
    std::int64_t width() const { return std::max<std::int64_t>({categories, 2 * std::ssize(parts) - 1, 1}); }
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

struct TableReading;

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
    bool scalesTarget = false;
    /// Images that could not be decoded, and are left out.
    Strings unreadable;

    // The rest stays in the engine.
    /// All that were read, where there are several.
    Strings files;
    std::shared_ptr<const TableReading> table;
};

/// What `lrlab-cli inspect` prints. The protocol's also has the samples' pixels and the editions.
Json inspectionJson(const Inspection& inspection, bool forProtocol);
/// Throws an InputError or a JSON error for anything but the protocol's form.
Inspection parseInspection(const Json& json);

/// Adds the keys `training_rows`, `validation_rows`, `input`, `outputs`, `targets` and the editions.
void writeDataInfo(const DataInfo& info, Json& object);
DataInfo readDataInfo(const Json& object);

} // namespace lrlab

#pragma once

#include "core/schema/spec.h"

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>

namespace lrlab {

using Shape = std::vector<std::int64_t>;

/// A double, because a shape that is to be refused can overflow an integer.
double valueCount(const Shape& shape);

/// A target of whole numbers with no more values than this is taken for classes, however they are spaced.
inline constexpr std::size_t fewClasses = 20;

/// What a model is to predict of a row.
enum class Targets : std::uint8_t {
    Classes,
    Numbers,
    /// At each place of a text, the byte that follows.
    NextBytes
};

/// The size of a data set.
struct DataInfo {
    std::int64_t trainingRows = 0;
    std::int64_t validationRows = 0;
    /// Of one row: features; or channels, height and width; or a text's context.
    Shape input;
    /// The classes, the numbers or the kinds of byte: a model has an output for each.
    std::int64_t classes = 0;
    Targets targets = Targets::Classes;
    /// Changes when the user's files do; empty when that is not known.
    std::string edition;
    /// These change only with what the inputs and the outputs stand for: the columns, and the classes.
    std::string inputsEdition;
    std::string outputsEdition;

    bool operator==(const DataInfo&) const = default;
};

/// As files and messages name them.
inline constexpr std::array editionKeys{std::pair("edition", &DataInfo::edition),
                                        std::pair("inputs_edition", &DataInfo::inputsEdition),
                                        std::pair("outputs_edition", &DataInfo::outputsEdition)};

/// Rows of raw inputs, one after another, and their targets. A text's row has one byte more than its context,
/// and no other targets.
struct Rows {
    std::variant<std::vector<std::uint8_t>, std::vector<float>> inputs;
    /// For `Targets::Classes`.
    std::vector<std::int64_t> labels;
    /// For `Targets::Numbers`, row after row.
    std::vector<float> values;
};

struct LoadedData {
    Rows training;
    Rows validation;
    /// For each number that is predicted, what 1 stands for in the data's own units.
    Numbers targetUnits;
};

/// Is told, many times a second, what share of the reading is done. It cancels the reading by throwing.
using Watch = std::function<void(double share)>;

inline void unwatched(double /*share*/) {}

struct ColumnReport;
struct Inspection;

/// Errors name fields relative to the spec, whose paths are absolute.
struct DataSource : Kind {
    DataInfo (*describe)(const Spec&) = nullptr;
    LoadedData (*load)(const Spec&, const Watch&) = nullptr;
    /// Reads the files through. Only a source of the user's own files has this and `recognises`.
    Inspection (*inspect)(const Spec&, const Watch&) = nullptr;
    /// From a quick look, whether the file or folder is of this source.
    bool (*recognises)(const std::filesystem::path&) = nullptr;
    /// The first rows' columns, for correcting a table that was refused. May be null.
    std::vector<ColumnReport> (*preview)(const Spec&) = nullptr;
    /// For a source that reads many files, from its folder or beside the one that is named: whether it would
    /// take one of that name.
    bool (*takesName)(const std::filesystem::path&) = nullptr;

    bool isOwn() const { return inspect != nullptr; }
};

const Registry& dataSources();

inline const DataSource& dataSource(const Spec& data) { return static_cast<const DataSource&>(data.kind()); }

/// `own`, after the fields that every source has.
std::vector<Field> dataFields(const std::vector<Field>& own);

/// The spec without what only concerns batching, so that equal results mean the same rows.
Spec rowsOf(const Spec& data);

} // namespace lrlab

#pragma once

#include "core/schema/spec.h"

#include <cstdint>

namespace lrlab {

using Shape = std::vector<std::int64_t>;

/// The size of a data set, known without loading it.
struct DataInfo {
    std::int64_t trainingRows = 0;
    std::int64_t validationRows = 0;
    /// Of one row: features, or channels, height and width.
    Shape input;
    std::int64_t classes = 0;
};

/// Rows of raw inputs, one after another, and their classes.
struct Rows {
    std::variant<std::vector<std::uint8_t>, std::vector<float>> inputs;
    std::vector<std::int64_t> labels;
};

struct LoadedData {
    Rows training;
    Rows validation;
};

/// Errors name fields relative to the spec, whose paths are absolute.
struct DataSource : Kind {
    DataInfo (*describe)(const Spec&) = nullptr;
    LoadedData (*load)(const Spec&) = nullptr;
};

const Registry& dataSources();

inline const DataSource& dataSource(const Spec& data) { return static_cast<const DataSource&>(data.kind()); }

/// `own`, after the fields that every source has.
std::vector<Field> dataFields(const std::vector<Field>& own);

/// The spec without what only concerns batching, so that equal results mean the same rows.
Spec rowsOf(const Spec& data);

} // namespace lrlab

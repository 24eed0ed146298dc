#pragma once

#include "core/data/npz_file.h"
#include "core/data/stored_rows.h"

namespace lrlab {

/// An array that trains, and after it the one that validates, if there is one.
using ArrayParts = std::vector<const NpyArray*>;

struct NpzRoles {
    ArrayParts inputs;
    ArrayParts targets;
};

/// The arrays that the spec names, or else those with the usual names. They are readable and their shapes
/// agree.
NpzRoles chooseArrays(const Spec& data, const NpzFile& file, Strings& notices);

/// Gives `rows` their classes or numbers, as `predict` asks.
void readTargets(const Spec& data, NpzFile& file, const ArrayParts& targets, StoredRows& rows,
                 const Watch& watch);

/// Calls `read(array, firstRow, watch)` for each part.
void forEachPart(const ArrayParts& parts, const Watch& watch,
                 const std::function<void(const NpyArray&, std::int64_t, const Watch&)>& read);

} // namespace lrlab

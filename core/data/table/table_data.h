#pragma once

#include "core/data/inspection.h"

// A table as a data set. A fault in the file is an InputError at its line, or at no field.
namespace lrlab {

/// One pass, which decides what each column is.
Inspection scanTable(const Spec& data, const Watch& watch);

/// The columns as the first rows show them, whatever their cells hold.
std::vector<ColumnReport> previewColumns(const Spec& data);

/// Whether the file's first lines are rows of cells.
bool holdsTable(const std::filesystem::path& path);

/// Another pass, which makes the rows that the scan describes.
LoadedData loadTable(const Spec& data, const Inspection& scanned, const Watch& watch);

} // namespace lrlab

#pragma once

#include "core/import/series.h"
#include "core/tables/table.h"

// Numbers that would pass for a schedule and are none.
namespace lrlab::importing {

/// Throws an InputError when each row is a run of its own with its result, as in a search.
void refuseSearchResults(const Table& table);

/// For values that no name calls rates. Throws an ImportQuestion, whose one choice is `column`, when the
/// file's name or the values show something else.
void requireRatelike(const CurveSamples& samples, const std::filesystem::path& file,
                     const std::string& column);

} // namespace lrlab::importing

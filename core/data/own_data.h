#pragma once

#include "core/data/data_source.h"
#include "core/data/running_moments.h"

#include <memory>
#include <span>

// What the sources of the user's own files share.
namespace lrlab {

/// The sources that read the user's own files.
Registry ownSources();

/// `own`, after the fields that every such source has: those of any source, `path` and `validation`.
std::vector<Field> ownDataFields(const char* pathHelp, const std::vector<Field>& own);

/// For a source whose file is text.
Field encodingField();
/// Empty when the user has named none.
std::string namedEncoding(const Spec& data);

/// The source's inspection, without the pass over its files that gives its edition.
Inspection inspectAfresh(const Spec& data, const Watch& watch = unwatched);
/// The same with its edition. The last few are remembered until their files change. Any thread may call it.
std::shared_ptr<const Inspection> inspectionOf(const Spec& data, const Watch& watch = unwatched);
/// For a source whose loading goes by its inspection, which is half of the work unless it is remembered.
LoadedData loadAsInspected(const Spec& data, const Watch& watch,
                           const std::function<LoadedData(const Inspection&, const Watch&)>& load);
/// What can still be shown of data that was refused; null when nothing can.
std::shared_ptr<const Inspection> previewOf(const Spec& data, std::string refusal);

/// For a source whose rows may have copies.
Field equalRowsField();

/// For a source whose target may be numbers.
Field scaleTargetField();
/// Unless the spec says, a target is standardised when it lies so far from a mean of 0 and a deviation of 1
/// that the usual rates do not suit it.
bool scalesTarget(const Spec& data, const RunningMoments& target);

/// A `DataSource::describe` for any source that has `inspect`.
DataInfo describeByInspecting(const Spec& data);

/// The spec that reads this file or folder with no field but `path`; empty when no source recognises it.
std::optional<Spec> recogniseData(const std::filesystem::path& path);

/// How many of the rows validate. Throws an InputError when none would be left to train on.
std::int64_t heldOutCount(const Spec& data, std::int64_t rows);

/// True for each row that validates: `heldOutCount` of them, at random, and the same under every seed.
std::vector<bool> heldOutRows(const Spec& data, std::int64_t rows);

/// Throws an InputError when this machine has less memory than that.
void requireRoom(double bytes);

} // namespace lrlab

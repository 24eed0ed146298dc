#pragma once

#include "core/analysis/deviation.h"
#include "core/base/input_error.h"
#include "core/configs/compromise.h"

#include <iosfwd>

namespace lrlab {

/// A run that is to go on under the design, from a checkpoint of its own.
struct ResumePoint {
    /// Where the design leaves the course that the run is on.
    Step step = 0;
    /// The folder of the last checkpoint up to there; empty when none is known.
    std::string checkpoint;
};

/// What differs between the design and the run that it is exported for.
struct ExportOptions {
    std::optional<Step> steps;
    std::optional<Step> stepsPerEpoch;
    std::optional<Step> accumulate;
    /// The user's loop steps the scheduler once an epoch.
    bool perEpoch = false;
    /// By group name.
    std::map<std::string, Strings> patterns;
    /// Take the nearest that the target can do in place of a refusal.
    bool approximate = false;
    /// As if the project had `spare_norms`.
    bool spareNorms = false;
    /// A design whose rate has a past is for one anyway.
    std::optional<ResumePoint> resumption;
    /// What a trainer asks about, such as its `processes`.
    Answers answers;

    /// Stepping by epochs needs their length, and the design's says nothing of a run of another length.
    bool lacksEpoch(const Timeline& design) const {
        return perEpoch && !stepsPerEpoch && (steps || !design.stepsPerEpoch);
    }
};

struct Export {
    std::string fileName;
    /// The few lines that load a config or a table; empty when the file shows its own.
    std::string usage;
    Strings notices;
    /// Owns what it needs, so it may run on another thread.
    std::function<void(std::ostream&)> write;
    /// How a run goes on with it from a checkpoint; empty for a design that starts afresh.
    std::string resuming;
    /// For a target that has only some schedules.
    std::optional<Approximation> approximation;
};

/// The target cannot express a valid design.
class ExportRefusal : public InputError {
public:
    using InputError::InputError;

    /// The name of the nearest target that can; empty when there is none.
    std::string nearest;
    /// `ExportOptions::approximate` would allow it.
    bool approximable = false;
    /// What that would give, for a target that has only some schedules; else null.
    std::shared_ptr<const Approximation> approximation;
};

struct Draft;

struct ExportTarget : Kind {
    /// Notes in the draft what it gives up, and throws an ExportRefusal when it has nothing near.
    std::function<Export(Draft&)> prepare;
    /// The targets to offer in its place, nearest first.
    Strings relatives;
    /// How a run takes up the export, as the end of a sentence.
    std::function<std::string(const ResumePoint&)> resuming;
};

const Registry& exportTargets();

/// An InputError at `path` when there is none of that name.
const ExportTarget& findExportTarget(std::string_view name, const std::string& path = {});

/// Throws an ExportRefusal for the compromises unless `approximate`, and else gives a notice of each.
Strings settleCompromises(const std::vector<Compromise>& compromises, bool approximate);

/// Throws an ExportRefusal, or an InputError for options that do not suit the design. Tables are only worked
/// out as they are written.
Export prepareExport(const ExportTarget& target, const PlanPtr& plan, const ExportOptions& options);

struct ExportText {
    std::string text;
    bool complete = true;
};

/// The export, or its first whole lines within `maxBytes`. The cost does not grow with what is cut off.
ExportText exportText(const Export& prepared, std::size_t maxBytes);

} // namespace lrlab

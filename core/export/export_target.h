#pragma once

#include "core/base/input_error.h"
#include "core/project/plan.h"

#include <iosfwd>

namespace lrlab {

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
};

/// The target cannot express a valid design.
class ExportRefusal : public InputError {
public:
    using InputError::InputError;

    /// The name of the nearest target that can; empty when there is none.
    std::string nearest;
    /// `ExportOptions::approximate` would allow it.
    bool approximable = false;
};

struct Draft;

struct ExportTarget : Kind {
    /// Notes in the draft what it gives up, and throws an ExportRefusal when it has nothing near.
    Export (*prepare)(Draft&) = nullptr;
    /// The targets to offer in its place, nearest first.
    Strings relatives;
};

const Registry& exportTargets();

/// An InputError at `path` when there is none of that name.
const ExportTarget& findExportTarget(std::string_view name, const std::string& path = {});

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

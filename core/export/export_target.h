#pragma once

#include "core/project/plan.h"

#include <iosfwd>

namespace lrlab {

struct ExportTarget : Kind {
    std::string fileName;
    void (*write)(const Plan&, std::ostream&) = nullptr;
    /// What of the design the target cannot hold, for the user to see. This and `write` throw an InputError
    /// for a design that it must refuse.
    Strings (*omissions)(const Plan&) = nullptr;
};

const Registry& exportTargets();

/// An InputError at `path` when there is none of that name.
const ExportTarget& findExportTarget(std::string_view name, const std::string& path = {});

struct ExportText {
    std::string text;
    bool complete = true;
};

/// The export, or its first whole lines within `maxBytes`. The cost does not grow with what is cut off.
ExportText exportText(const ExportTarget& target, const Plan& plan, std::size_t maxBytes);

} // namespace lrlab

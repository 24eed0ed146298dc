#pragma once

#include "core/logs/log_format.h"

#include <optional>

namespace lrlab {

/// How the files of a format of text are known.
struct TextLogKind {
    Strings extensions;
    /// The names that trainers give the log of a whole folder.
    Strings usualNames;
    /// The columns or keys in a file's first lines; empty when it is not of this format.
    std::optional<Strings> (*namesIn)(const std::string& start) = nullptr;
};

/// A file of a usual name is its folder's only run, since the trainer's other logs there say the same.
std::vector<FoundRun> findTextLogs(FolderListing& folder, const TextLogKind& kind);

} // namespace lrlab

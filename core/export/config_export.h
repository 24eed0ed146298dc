#pragma once

#include "core/configs/rewrite.h"
#include "core/export/export_target.h"

namespace lrlab {

/// A config as it was read.
struct ConfigSource {
    /// Empty for a text that was pasted. With no bytes either, the result is a snippet.
    std::filesystem::path file;
    std::string bytes;
};

ConfigSource readConfigSource(const std::filesystem::path& file);

struct ConfigExport {
    const TrainerFormat* trainer = nullptr;
    std::string oldText;
    Rewrite rewrite;
    /// The new text, in the encoding of the old.
    std::string bytes;
    /// The design as it was written, which may be stretched.
    PlanPtr design;
    Strings notices;
    /// What a project keeps to write there again.
    ConfigLink link;

    bool isExact() const { return rewrite.gaps.compromises.empty(); }
    Approximation approximation() const;
};

/// The config with the design in it, or with the nearest that its trainer can do. A design that is tied to it
/// brings its answers along. Throws an ImportQuestion for what is still open.
ConfigExport exportInto(const Plan& design, const ConfigSource& source, ExportOptions options,
                        ImportOptions answers);

/// The design on its own task, with the length, optimizer and curves of what was read from a config.
Project withSettingsOf(const Plan& design, const Project& read);

/// The design, with what the trainer will apply where that differs. It must not have been stretched.
Project withApplied(const Plan& design, const ConfigExport& exported);

/// Writes atomically. False, with nothing written, when the file no longer holds what was read.
bool saveConfig(const ConfigSource& source, const std::string& bytes);

/// One for each trainer that has a snippet.
const std::vector<ExportTarget>& trainerTargets();

/// Null for a target that is no trainer's snippet.
const TrainerFormat* trainerOfTarget(std::string_view target);

} // namespace lrlab

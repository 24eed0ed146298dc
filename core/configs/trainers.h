#pragma once

#include "core/configs/trainer_format.h"

namespace lrlab {

const Registry& trainers();

/// An InputError at `path` when there is none of that name.
const TrainerFormat& findTrainer(std::string_view name, const std::string& path = {});

/// Asks unless the options say or the config shows it. Null when it is none of these.
const TrainerFormat* trainerOf(const Config& config, const ImportOptions& options);

/// The trainer whose keys the config has, if it is one that is not read; else empty.
std::string otherTrainerOf(const Config& config);

/// With the changes made, and the answers filled in.
ConfigReading readingOf(const Config& config, const TrainerFormat& trainer, const ImportOptions& options,
                        const Changes& changes = {});

/// What the trainer does under a reading, without the screening of its keys.
Imported readSettings(const TrainerFormat& trainer, const ConfigReading& reading);

/// Its project is tied to the config.
Imported importConfig(const Config& config, const TrainerFormat& trainer, const ImportOptions& options);

/// All that was answered in the options, for a project to keep.
Answers answersIn(const ImportOptions& options);
/// The options, with those answers for what they lack.
ImportOptions withAnswers(ImportOptions options, Answers answers);

} // namespace lrlab

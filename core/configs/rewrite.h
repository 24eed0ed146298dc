#pragma once

#include "core/configs/gaps.h"

namespace lrlab {

/// A config with a design in it.
struct Rewrite {
    std::string text;
    /// Each as `learning_rate: 3e-5 → 7e-4`.
    Strings edits;
    /// What the trainer does under the new text, and how that differs from the design.
    PlanPtr applied;
    Gaps gaps;
    /// What it did under the old one; null when that could not be read.
    PlanPtr old;
};

/// Changes only the keys that must change. With `isWhole`, what the design does not give is at its default;
/// otherwise it stays as the config has it.
Rewrite rewriteConfig(const Plan& design, const Config& config, const TrainerFormat& trainer,
                      ImportOptions options, bool isWhole);

/// The same for no file: all of the trainer's settings that the design has a word on.
Rewrite writeSnippet(const Plan& design, const TrainerFormat& trainer, ImportOptions options);

} // namespace lrlab

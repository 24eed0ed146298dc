#pragma once

#include "core/store/run_folder.h"

namespace lrlab {

/// The project with the reading of its data that the checkpoint had, if that is format 1's.
Project readingAsCheckpoint(Project project, const CheckpointHeader& saved);

/// Whether the run was stopped inside a validation that the plan has after its last step.
bool owesValidation(const Plan& plan, const SavedRun& saved);

struct ResumingNotes {
    /// What of the stopped run the plan does not carry on, each with the path that it concerns.
    Strings notices;
    /// Why it will differ from an unbroken run; empty when nothing says that it will.
    std::string inexact;
};

/// Throws an InputError when the plan cannot go on from the run.
ResumingNotes checkResuming(const Plan& plan, const SavedRun& run);

} // namespace lrlab

#pragma once

#include "core/project/project.h"

namespace lrlab {

bool isOfLoss(const TensorInfo& parameter);

/// The project with that description. Parameters of a script's loss that are new to it get a group of their
/// own, and patterns lose the prefixes of wrappers that the parameters' names no longer have.
Project followingScript(Project project, Description described);

} // namespace lrlab

#pragma once

#include "core/project/project.h"

namespace lrlab {

/// A group and the parameters that it is to have, whatever its patterns say now.
struct FilledGroup {
    Group group;
    Strings parameters;
};

/// The groups that have any parameter, with patterns that give each just its own. A group keeps those of its
/// patterns that still can serve, in their order, and gets layers' and parameters' names for the rest.
std::vector<Group> withFittingPatterns(std::vector<FilledGroup> groups, const ModelLayout& model);

} // namespace lrlab

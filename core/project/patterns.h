#pragma once

#include "core/project/plan.h"

// Writing groups for a given division of the parameters.
namespace lrlab {

/// A group and the parameters that it is to have, whatever its patterns say now.
struct FilledGroup {
    Group group;
    Strings parameters;
};

/// The patterns of a list with commas between them. A comma within brackets is one of a pattern's letters.
Strings splitPatterns(std::string_view text);

/// Throws an InputError when there is no model.
const std::vector<TensorInfo>& modelParameters(const Plan& plan);

/// `wish`, numbered if a group has that name already.
std::string unusedName(const std::vector<Group>& groups, const std::string& wish);

/// For groups that have been joined until none has a depth, which planning would otherwise split again.
Project withoutIdleLayerDecay(Project project);

/// The project with those of the groups that have any parameter, and patterns that give each just its own. A
/// group keeps those of its patterns that still can serve, and gets layers' and parameters' names for the
/// rest.
Project regrouped(const Plan& plan, std::vector<FilledGroup> filled);

} // namespace lrlab

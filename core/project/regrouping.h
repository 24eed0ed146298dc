#pragma once

#include "core/project/plan.h"

// Changes to which parameters are in which group. Each returns the changed project, with patterns that are as
// short as they can be. Those that need a model's layers throw an InputError without one.
namespace lrlab {

/// Moves parameters into a group. Groups that are left with nothing are dropped.
Project moveParameters(const Plan& plan, const Strings& parameters, std::size_t group);
/// Moves parameters into a new group, which is trained as the first of them was. It comes before that one's
/// group, or after it if they lie deeper than all that stays.
Project moveToNewGroup(const Plan& plan, const Strings& parameters);
/// A new group, placed before `group`, that takes that group's first layer.
Project addGroup(const Plan& plan, std::size_t group);

/// The first of the groups takes the others' parameters.
Project mergeGroups(const Plan& plan, const GroupIndices& groups);
/// Hands each group's parameters to the next one that stays, or else to the last.
Project removeGroups(const Plan& plan, const GroupIndices& groups);

/// Gives the group other patterns. Parameters that it lets go of get a group of their own, and it takes
/// from earlier groups the layers that it now names.
Project withPatterns(const Plan& plan, std::size_t group, const Strings& patterns);

/// The groups without what fits nothing in `model`, and with a last one that takes what is left over.
std::vector<Group> fittedGroups(std::vector<Group> groups, const ModelLayout& model);

} // namespace lrlab

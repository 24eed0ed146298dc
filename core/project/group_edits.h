#pragma once

#include "core/project/plan.h"

// Changes to a project's groups. Those that need a model's layers throw an InputError without one.
namespace lrlab {

/// A group for each layer, trained as that layer was.
Project splitByLayer(const Plan& plan);

/// The last layer as `head` and the others as `body`.
Project splitBodyAndHead(const Plan& plan);

/// A new group, placed before `group`, that takes that group's first layer.
Project addGroup(const Plan& plan, std::size_t group);

/// Hands the group's parameters to its neighbour.
Project removeGroup(const Plan& plan, std::size_t group);

/// Gives the group other patterns. Parameters that it lets go of get a group of their own, and it takes
/// from earlier groups the layers that it now names.
Project withPatterns(const Plan& plan, std::size_t group, const Strings& patterns);

/// Gives the group a rate curve of its own, a copy of the one it follows, or returns it to the project's.
Project withOwnRate(const Plan& plan, std::size_t group, bool own);

/// Scales the group's rate to peak at `peak`.
Project withGroupPeak(const Plan& plan, std::size_t group, double peak);

/// The groups without what fits nothing in `model`, and with a last one that takes what is left over.
std::vector<Group> fittedGroups(std::vector<Group> groups, const ModelLayout& model);

/// The project with its groups written out, so that one of them can be changed.
Project withExplicitGroups(Project project);

} // namespace lrlab

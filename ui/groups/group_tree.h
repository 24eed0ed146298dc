#pragma once

#include "core/project/plan.h"

namespace lrlab::ui {

/// A row of the group table: a group, a layer of it, or a parameter.
struct GroupNode {
    std::size_t group = 0;
    /// Of the layer or the parameter; empty for a group, whose name the plan has.
    std::string name;
    /// All that lie under it.
    Strings parameters;
    /// A group's layers, or the shapes of anything else.
    std::string contents;
    double size = 0;
    /// Indices into the tree.
    std::optional<std::size_t> parent;
    std::vector<std::size_t> children;
    int row = 0;

    bool operator==(const GroupNode&) const = default;
};

/// The plan's groups come first, in order. Under each are its whole layers and its other parameters, and
/// under a layer its parameters. A group of one layer has the parameters directly.
std::vector<GroupNode> groupTree(const Plan& plan);

} // namespace lrlab::ui

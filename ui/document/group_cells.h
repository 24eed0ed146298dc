#pragma once

#include "core/project/plan.h"

// What the cells of a group's row show, and what typing in them does.
namespace lrlab::ui {

enum class GroupColumn : std::uint8_t {
    Name,
    Layers,
    Size,
    Depth,
    Optimizer,
    Curve,
    Scale,
    Peak,
    Momentum,
    Beta2,
    Decay,
    Frozen
};

inline constexpr int groupColumnCount = static_cast<int>(GroupColumn::Frozen) + 1;

/// Where a cell's value comes from.
enum class Source : std::uint8_t { Plain, Inherited, Own, Lacking };

struct GroupCell {
    std::string text;
    std::string editText;
    Source source = Source::Plain;
    /// Says where the value comes from, or why there is none.
    std::string note;
};

const char* columnTitle(GroupColumn column);
const char* columnHelp(GroupColumn column);
/// The texts that a cell can be set to; empty when it takes any.
Strings columnChoices(GroupColumn column);

/// Layers and Size, which the tree knows, have no text here when there is a model.
GroupCell groupCell(const Plan& plan, std::size_t group, GroupColumn column);

/// The project with the column set from `text` for each of the groups. Empty text returns to what is
/// inherited.
Project withCellText(const Plan& plan, const GroupIndices& groups, GroupColumn column,
                     const std::string& text);
Project withFrozen(const Plan& plan, const GroupIndices& groups, bool frozen);

/// Such as `Adam → SGD`.
std::string optimizersText(const Stages& stages);
/// Why the group's optimizers make nothing of the channel; empty when they use it.
std::string whyUnused(const GroupPlan& group, Channel channel);

} // namespace lrlab::ui

#pragma once

#include "core/curves/channel.h"
#include "core/models/task.h"
#include "core/optimizers/optimizer_kind.h"
#include "core/project/config_link.h"

#include <filesystem>

namespace lrlab {

/// A curve for each channel that is given.
using ChannelCurves = PerChannel<std::optional<Spec>>;

/// One optimizer, or several that take over from each other: each after the first has an `at`.
using Optimizers = std::vector<Spec>;

/// Parameters that are trained alike. What a group does not give, it inherits from the project.
struct Group {
    std::string name;
    Strings match;
    Optimizers optimizers;
    ChannelCurves curves;
    double lrScale = 1;
    /// How many blocks lie between it and the output. Each multiplies its rate by the project's
    /// `layer_decay`.
    Step depth = 0;
    bool frozen = false;
    /// When a frozen group starts to train; empty for never.
    std::optional<Duration> thaw;
    std::optional<bool> sparesNorms;

    bool operator==(const Group&) const = default;
};

/// How a model is trained: all of a project but its task and length.
struct Recipe {
    Optimizers optimizers;
    ChannelCurves curves;
    std::vector<Group> groups;

    bool operator==(const Recipe&) const = default;
};

/// One of those that race over a surface.
struct Racer {
    /// Empty for one that is named after its optimizer.
    std::string name;
    /// Empty for the lead, whose recipe is the project's own.
    std::optional<Recipe> recipe;

    bool operator==(const Racer&) const = default;
};

/// The top-level fields of a project file that are plain values.
const Kind& settingsKind();

/// What a group's `depth` may be.
Field depthField();

/// A project file as a value. It may be wrong: `makePlan` checks it.
struct Project {
    std::optional<Spec> data;
    std::optional<Spec> model;
    /// In steps or epochs.
    Duration length = Duration::ofSteps(1);
    Spec settings{settingsKind()};
    Optimizers optimizers{Spec(findKind(optimizerKinds(), "sgd"))};
    ChannelCurves curves;
    /// With none, there is one named `all`.
    std::vector<Group> groups;
    /// Where relative paths start.
    std::filesystem::path folder;
    /// Just one of them is the lead. Only the landscape looks at the others.
    std::vector<Racer> race{{}};
    /// The last word on its own data or script. With it, planning reads and runs nothing.
    std::optional<Description> described;
    std::optional<ConfigLink> config;

    bool operator==(const Project&) const = default;
};

/// `settings` is of `settingsKind`.
Task makeTask(std::optional<Spec> data, Spec model, const Spec& settings);

Recipe recipeOf(const Project& project);
Project withRecipe(Project project, Recipe recipe);

/// `steps` or `epochs`, whichever the project gives its length in.
const char* lengthKey(const Project& project);

/// The project's groups, or the one that it has when it names none.
std::vector<Group> effectiveGroups(const Project& project);

/// The project with its groups written out, so that one of them can be changed.
Project withExplicitGroups(Project project);

bool sparesNorms(const Project& project, const Group& group);

/// What layer decay multiplies the group's rate by.
double layerShare(const Project& project, const Group& group);
bool hasDepths(const Project& project);
/// For another model, whose blocks are then found anew.
Project withoutDepths(Project project);

/// The group's own optimizers, or else the project's.
const Optimizers& optimizersOf(const Project& project, std::size_t group);

/// The same project with its relative paths starting at `folder`; with an empty one they become absolute.
Project relocated(Project project, const std::filesystem::path& folder);

} // namespace lrlab

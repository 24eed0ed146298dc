#include "ui/document/group_cells.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/project/group_edits.h"
#include "core/project/patterns.h"
#include "core/project/regrouping.h"
#include "core/schema/field_text.h"

namespace lrlab::ui {
namespace {

using enum GroupColumn;

struct ColumnText {
    const char* title;
    const char* help;
};

constexpr std::array<ColumnText, groupColumnCount> columns{{
    {"Group", "Select a group to put its curves under the handles. With Ctrl or Shift, select several to "
              "edit at once."},
    {"Layers", "Drag layers between groups, or type patterns such as fc1, *.bias. The first group that fits "
               "takes a parameter."},
    {"Size", "How many weights it holds."},
    {"Depth", "How many blocks lie between it and the output. Each multiplies its rate by the layer decay."},
    {"Optimizer", "The project's optimizer, or one for this group alone."},
    {"Curve", "Whether the group follows the shared rate curve or has its own."},
    {"Rate ×", "Multiplies the group's whole rate curve."},
    {"Peak", "The group's highest rate."},
    {"Momentum", "Type a number, or choose a curve on the left."},
    {"β₂", "Type a number, or choose a curve on the left."},
    {"Decay", "Weight decay. Type a number, or choose a curve on the left."},
    {"Frozen",
     "A frozen group gets no update and no decay. Double-click to type when it thaws, such as 30%."},
}};

constexpr const char* shared = "Shared";
constexpr const char* own = "Own";
constexpr int allDigits = 12;

Channel channelOf(GroupColumn column) {
    return column == Momentum ? Channel::Momentum : (column == Beta2 ? Channel::Beta2 : Channel::WeightDecay);
}

GroupCell sourced(const std::string& text, const std::string& editText, bool overrides,
                  bool fromDefault = false) {
    if (overrides) {
        return {text, editText, Source::Own, "This group's own. Press Delete to inherit again."};
    }
    return {text, editText, Source::Inherited,
            fromDefault ? "The optimizer's default." : "Inherited from the project."};
}

GroupCell channelCell(const Plan& plan, std::size_t group, Channel channel, bool overrides) {
    const PlannedCurve* planned = plan.curve(group, channel);
    if (!planned) {
        return {"—", "", Source::Lacking, whyUnused(plan.groups[group], channel)};
    }
    const double lowest = planned->curve.at(planned->curve.lowestStep());
    const double highest = planned->peak();
    return sourced(lowest == highest ? brief(highest, 4) : cat(brief(lowest, 2), "–", brief(highest, 2)),
                   lowest == highest ? brief(highest, allDigits) : "", overrides, !planned->given);
}

/// The cell shows layers by name, so people type them that way: `fc1` stands for `fc1.*`.
Strings typedPatterns(const Plan& plan, const std::string& text) {
    const auto& parameters = plan.taskInfo.model.parameters;
    Strings patterns = splitPatterns(text);
    for (std::string& pattern : patterns) {
        const bool isLayer = std::ranges::any_of(
            parameters, [&](const TensorInfo& one) { return one.name.starts_with(pattern + "."); });
        pattern += isLayer ? ".*" : "";
    }
    return patterns;
}

Project withOptimizerLabel(const Plan& plan, const GroupIndices& groups, const std::string& label) {
    const auto kind = std::ranges::find(optimizerKinds(), label, &Kind::label);
    return kind == optimizerKinds().end() ? withOwnOptimizers(plan, groups, false)
                                          : withOptimizerKind(plan, groups, 0, **kind, true);
}

Step typedDepth(const std::string& text) {
    const double depth = text.empty() ? 0 : typedNumber(text, {});
    checkValue(depthField(), depth, "");
    return static_cast<Step>(depth);
}

void setThaw(Group& group, std::string_view text) {
    for (const std::string_view word : {"until ", "to ", "step "}) {
        text.remove_prefix(text.starts_with(word) ? word.size() : 0);
    }
    group.thaw = Duration::parse(text);
    if (!text.empty() && !group.thaw) {
        throw InputError("", cat("expected when it thaws: a step, 30% or 1ep, got ", quote(text)));
    }
    group.frozen = group.frozen || group.thaw;
}

} // namespace

const char* columnTitle(GroupColumn column) { return columns.at(static_cast<std::size_t>(column)).title; }
const char* columnHelp(GroupColumn column) { return columns.at(static_cast<std::size_t>(column)).help; }

Strings columnChoices(GroupColumn column) {
    if (column != Optimizer) {
        return column == Curve ? Strings{shared, own} : Strings();
    }
    Strings labels{shared};
    std::ranges::transform(optimizerKinds(), std::back_inserter(labels), &Kind::label);
    return labels;
}

std::string optimizersText(const Stages& stages) {
    Strings labels;
    for (const Stage& stage : stages) {
        const Step interval = stage.optimizer.whole("interval");
        labels.push_back(stage.kind().label + (isCautious(stage.optimizer) ? ", cautious" : "") +
                         (interval > 1 ? cat(", 1 in ", interval) : ""));
    }
    return join(labels, " → ");
}

std::string whyUnused(const GroupPlan& group, Channel channel) {
    Strings labels;
    for (const Stage& stage : group.stages) {
        if (channel == Channel::Lr ? stage.heedsRate() : stage.kind().fallback(channel).has_value()) {
            return {};
        }
        if (std::ranges::count(labels, stage.kind().label) == 0) {
            labels.push_back(stage.kind().label);
        }
    }
    const char* lack = channel == Channel::Lr         ? "no use for a rate: it sets its own step."
                       : channel == Channel::Momentum ? "no momentum."
                                                      : "no β₂ to set.";
    return cat(join(labels, " and "), labels.size() > 1 ? " have " : " has ", lack);
}

GroupCell groupCell(const Plan& plan, std::size_t index, GroupColumn column) {
    const GroupPlan& planned = plan.groups[index];
    const Group blank;
    const Group& group = plan.project.groups.empty() ? blank : plan.project.groups[index];
    const std::string noRate = whyUnused(planned, Channel::Lr);
    if (!noRate.empty() && (column == Curve || column == Scale || column == Peak)) {
        return {"—", "", Source::Lacking, noRate};
    }
    const bool ownRate = group.curves[Channel::Lr].has_value();
    switch (column) {
    case Name: return {planned.name, planned.name};
    case Layers:
        return {planned.parameters.empty() ? join(planned.match, ", ") : "", join(planned.match, ", ")};
    case Size: return {};
    case Depth: return {cat(group.depth), cat(group.depth)};
    case Optimizer:
        return sourced(optimizersText(planned.stages),
                       group.optimizers.empty() ? shared : planned.stages.front().kind().label,
                       !group.optimizers.empty());
    case Curve: return sourced(ownRate ? own : shared, ownRate ? own : shared, ownRate);
    case Scale: return sourced(brief(planned.lrScale), brief(planned.lrScale, allDigits), group.lrScale != 1);
    case Peak: return {brief(plan.peakRate(index)), brief(plan.peakRate(index), allDigits)};
    case Frozen: return {group.thaw ? "to " + group.thaw->text() : "", group.thaw ? group.thaw->text() : ""};
    default: break;
    }
    GroupCell cell = channelCell(plan, index, channelOf(column), group.curves[channelOf(column)].has_value());
    if (column == Decay && planned.sparesNorms && cell.source != Source::Lacking && cell.text != "0") {
        cell.text += '*';
        cell.note += " * Its biases and norms get none.";
    }
    return cell;
}

Project withCellText(const Plan& plan, const GroupIndices& groups, GroupColumn column,
                     const std::string& text) {
    const std::string typed(trim(text));
    std::map<std::size_t, double> peaks;
    Project project = withExplicitGroups(plan.project);
    for (const std::size_t index : groups) {
        Group& group = project.groups[index];
        switch (column) {
        case Name: group.name = typed; break;
        case Layers: return withPatterns(plan, index, typedPatterns(plan, typed));
        case Size: break;
        case Depth: group.depth = typedDepth(typed); break;
        case Optimizer: return withOptimizerLabel(plan, groups, typed);
        case Curve: return withOwnCurve(plan, groups, Channel::Lr, typed == own);
        case Scale:
            group.lrScale =
                typed.empty() ? 1 : typedNumber(typed, Bounds::atLeast(0)) / layerShare(project, group);
            break;
        case Peak: peaks[index] = typedNumber(typed, Bounds::atLeast(0)); break;
        case Frozen: setThaw(group, typed); break;
        default:
            group.curves[channelOf(column)] =
                typed.empty()
                    ? std::nullopt
                    : std::optional(constantCurve(typedNumber(typed, channelBounds(channelOf(column)))));
        }
    }
    return column == Peak ? withGroupPeaks(plan, peaks) : project;
}

Project withFrozen(const Plan& plan, const GroupIndices& groups, bool frozen) {
    Project project = withExplicitGroups(plan.project);
    for (const std::size_t group : groups) {
        project.groups[group].frozen = frozen;
        project.groups[group].thaw.reset();
    }
    return project;
}

} // namespace lrlab::ui

#include "core/project/variables.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/project/edits.h"
#include "core/project/group_edits.h"
#include "core/project/resizing.h"
#include "core/schema/field_text.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

/// The groups that train, and on which the channel has an effect.
GroupIndices usersOf(const Plan& plan, Channel channel) {
    GroupIndices users;
    for (std::size_t i = 0; i < plan.groups.size(); ++i) {
        const GroupPlan& group = plan.groups[i];
        const bool hasRate = std::ranges::any_of(group.stages, usesRate, &Stage::optimizer);
        if (group.thawsAt != never && group.curves[channel] && (channel != Channel::Lr || hasRate)) {
            users.push_back(i);
        }
    }
    return users;
}

/// Those of the channel's users that follow the project's curve.
GroupIndices heirsOf(const Plan& plan, Channel channel) {
    GroupIndices heirs = usersOf(plan, channel);
    std::erase_if(heirs, [&](std::size_t group) {
        return !plan.project.groups.empty() && plan.project.groups[group].curves[channel];
    });
    return heirs;
}

Variable rateVariable(std::string name, std::string label, double peak,
                      std::function<Project(const Plan&, double)> set) {
    const double middle = peak > 0 ? std::pow(10.0, std::round(std::log10(peak))) : 1e-2;
    return {.name = std::move(name),
            .label = std::move(label),
            .channel = Channel::Lr,
            .value = peak,
            .bounds = channelBounds(Channel::Lr),
            .byRatio = true,
            .spacing = Spacing::Log,
            .low = roundToDigits(middle / 100, 1),
            .high = roundToDigits(middle * 100, 1),
            .set = std::move(set)};
}

/// Decay keeps its shape, and the others become constant. Groups with a curve of their own keep it, unless
/// all have one; even then, those without decay stay so.
Project withChannel(const Plan& plan, Channel channel, double value) {
    Project project = plan.project;
    const auto changed = [&](std::size_t group) {
        const PlannedCurve& old = *plan.curve(group, channel);
        const bool keepsShape = channel == Channel::WeightDecay && old.given && old.peak() > 0;
        return keepsShape ? scaledCurve(old.spec, old.peak(), value) : constantCurve(value);
    };
    if (const GroupIndices heirs = heirsOf(plan, channel); !heirs.empty()) {
        project.curves[channel] = changed(heirs.front());
        return project;
    }
    const GroupIndices users = usersOf(plan, channel);
    const auto isExempt = [&](std::size_t group) {
        return channel == Channel::WeightDecay && plan.curve(group, channel)->peak() == 0;
    };
    for (const std::size_t group : users) {
        if (!isExempt(group) || std::ranges::all_of(users, isExempt)) {
            project.groups[group].curves[channel] = changed(group);
        }
    }
    return project;
}

Variable channelVariable(const Plan& plan, Channel channel) {
    const GroupIndices heirs = heirsOf(plan, channel);
    const auto [low, high] =
        PerChannel<std::pair<double, double>>{{{{}, {0, 0.99}, {0.9, 0.9999}, {1e-5, 1}}}}[channel];
    return {
        .name = channelName(channel),
        .label = channelLabel(channel),
        .channel = channel,
        .value = plan.curve((heirs.empty() ? usersOf(plan, channel) : heirs).front(), channel)->peak(),
        .bounds = channelBounds(channel),
        .byRatio = channel == Channel::WeightDecay,
        .spacing = channel == Channel::WeightDecay ? Spacing::Log : Spacing::NearOne,
        .low = low,
        .high = high,
        .set = [channel](const Plan& design, double value) { return withChannel(design, channel, value); }};
}

Variable batchVariable(const Spec& data) {
    return {.name = "batch_size",
            .label = "Batch size",
            .value = data.number("batch_size"),
            .bounds = data.kind().findField("batch_size")->bounds,
            .type = FieldType::Whole,
            .spacing = Spacing::Log,
            .low = 16,
            .high = 256,
            .set = [](const Plan& plan, double rows) {
                Project project = plan.project;
                project.data = project.data->with("batch_size", rows);
                return keepingShape(plan, std::move(project));
            }};
}

Variable seedVariable(const Plan& plan) {
    return {.name = "seed",
            .label = "Seed",
            .value = plan.project.settings.number("seed"),
            .bounds = settingsKind().findField("seed")->bounds,
            .type = FieldType::Whole,
            .high = 4,
            .set = [](const Plan& design, double seed) {
                return withSeed(design.project, static_cast<std::int64_t>(seed));
            }};
}

Variable layerDecayVariable(const Plan& plan) {
    return {.name = "layer_decay",
            .label = "Layer decay",
            .value = layerDecayOf(plan.project).value_or(1),
            .bounds = settingsKind().findField("layer_decay")->bounds,
            .low = 0.5,
            .high = 1,
            .set = [](const Plan& design, double factor) { return withLayerDecay(design.project, factor); }};
}

Variable emaVariable(const Plan& plan) {
    const Field& field = *settingsKind().findField("ema");
    return {.name = field.name,
            .label = field.label,
            .value = plan.project.settings.number("ema"),
            .bounds = field.bounds,
            .spacing = Spacing::NearOne,
            .low = 0.9,
            .high = 0.999,
            .set = [](const Plan& design, double decay) {
                Project project = design.project;
                project.settings = project.settings.with("ema", decay);
                return project;
            }};
}

void suggestRange(Variable& variable, const Field& field, const Timeline& timeline) {
    const Bounds& bounds = variable.bounds;
    if (field.type == FieldType::Duration) {
        variable.low = std::max(0.0, bounds.low);
        variable.high = std::max(variable.low + 1, std::floor(static_cast<double>(timeline.steps) / 2));
    } else if (bounds.high <= 1) {
        const double margin = (bounds.high - bounds.low) / 100;
        variable.low = bounds.low + (bounds.lowExcluded ? 10 * margin : 0);
        variable.high = bounds.high - (bounds.highExcluded ? margin : 0);
    } else if (variable.value > 0) {
        variable.spacing = field.type == FieldType::Whole ? Spacing::Linear : Spacing::Log;
        variable.low = std::max(bounds.low, roundToDigits(variable.value / 10, 1));
        variable.high = std::min(bounds.high, roundToDigits(variable.value * 10, 1));
    } else {
        variable.spacing = field.isLevel ? Spacing::Log : Spacing::Linear;
        variable.low = field.isLevel ? 1e-7 : 0;
        variable.high = field.isLevel ? 1e-3 : 1;
    }
}

/// A form may show a field as a percentage or as what it makes of the peak; a variable is the number itself.
std::string labelOf(const Field& field) {
    if (field.shownAs == ShownAs::PeakDividedByIt) {
        return "Peak ÷ " + field.label;
    }
    return field.shownAs == ShownAs::Percent ? field.label + ", 0 to 1" : field.label;
}

void addFields(std::vector<Variable>& all, const Plan& plan, Channel channel) {
    const std::optional<Spec>& curve = plan.project.curves[channel];
    if (!curve || isConstant(*curve) || heirsOf(plan, channel).empty()) {
        return;
    }
    for (const Field& field : curve->kind().fields) {
        const bool inSteps = field.type == FieldType::Duration;
        if ((field.type != FieldType::Number && field.type != FieldType::Whole && !inSteps) ||
            !curve->find(field.name)) {
            continue;
        }
        Variable variable{
            .name = cat(channelName(channel), ".", field.name),
            .label = cat(channelLabel(channel), ": ", labelOf(field)),
            .value = inSteps ? static_cast<double>(curve->steps(field.name, plan.timeline))
                             : curve->number(field.name),
            .bounds = field.isLevel && channelBounds(channel).high == 1 ? Bounds::fraction() : field.bounds,
            .type = field.type,
            .byRatio = field.isLevel && channelBounds(channel).high != 1,
            .set = [channel, inSteps, name = field.name](const Plan& design, double value) {
                Project project = design.project;
                project.curves[channel] = project.curves[channel]->with(
                    name, inSteps ? Value(Duration::ofSteps(static_cast<Step>(value))) : Value(value));
                return project;
            }};
        variable.bounds.low = inSteps ? std::max(0.0, variable.bounds.low) : variable.bounds.low;
        suggestRange(variable, field, plan.timeline);
        if (field.name == "phase_ratio" || field.name == "fall_ratio") {
            const char* other = field.name == "fall_ratio" ? "phase_ratio" : "fall_ratio";
            variable.high = curve->find(other) ? roundToDigits(1 - curve->number(other), 12) : 0.5;
        }
        all.push_back(std::move(variable));
    }
}

} // namespace

std::vector<Variable> variablesOf(const Plan& plan) {
    std::vector<Variable> all;
    const GroupIndices withRate = usersOf(plan, Channel::Lr);
    if (!withRate.empty()) {
        all.push_back(rateVariable("lr", "Peak rate", designPeak(plan), withDesignPeak));
    }
    for (const Channel channel : {Channel::Momentum, Channel::Beta2, Channel::WeightDecay}) {
        if (!usersOf(plan, channel).empty()) {
            all.push_back(channelVariable(plan, channel));
        }
    }
    if (plan.project.data) {
        all.push_back(batchVariable(*plan.project.data));
    }
    if (plan.project.settings.find("ema") && learnsFromData(plan.project.model)) {
        all.push_back(emaVariable(plan));
    }
    if (!withRate.empty() && takesLayerDecay(plan)) {
        all.push_back(layerDecayVariable(plan));
    }
    for (const std::size_t group : plan.project.groups.empty() ? GroupIndices() : withRate) {
        const std::string& name = plan.groups[group].name;
        all.push_back(rateVariable(
            "lr/" + name, "Peak rate of " + name, plan.peakRate(group),
            [group](const Plan& design, double peak) { return withGroupPeaks(design, {{group, peak}}); }));
    }
    for (const Channel channel : allChannels) {
        addFields(all, plan, channel);
    }
    all.push_back(seedVariable(plan));
    return all;
}

std::optional<Variable> variableNamed(const Plan& plan, std::string_view name) {
    std::vector<Variable> all = variablesOf(plan);
    const auto found = std::ranges::find(all, name, &Variable::name);
    return found == all.end() ? std::nullopt : std::optional(std::move(*found));
}

Variable findVariable(const Plan& plan, std::string_view name) {
    if (std::optional<Variable> variable = variableNamed(plan, name)) {
        return std::move(*variable);
    }
    if (std::ranges::count(allChannels, name, channelName) > 0) {
        throw InputError("", cat("no group that trains has an optimizer that uses ", name));
    }
    Strings names;
    std::ranges::transform(variablesOf(plan), std::back_inserter(names), &Variable::name);
    throw InputError("", unknownName("variable", name, names));
}

double typedValue(const Variable& variable, const Plan& plan, std::string_view text) {
    const double value = variable.type == FieldType::Duration
                             ? static_cast<double>(typedDuration(text).steps(plan.timeline, ""))
                             : typedNumber(text, variable.bounds);
    checkValue({.type = variable.isWhole() ? FieldType::Whole : FieldType::Number, .bounds = variable.bounds},
               value, "");
    return value;
}

Numbers typedValues(const Variable& variable, const Plan& plan, std::string_view text) {
    Numbers values;
    for (const std::string& part : split(text, ",; ")) {
        values.push_back(typedValue(variable, plan, part));
    }
    return values;
}

Numbers valuesToTry(const Variable& variable, Spacing spacing, double first, double last, Step count) {
    if (variable.type != FieldType::Whole) {
        return roundValues(spacing, first, last, count);
    }
    // Between 16 and 256, 64 is rounder than 60.
    Numbers values = spacedValues(spacing, first, last, count);
    std::ranges::transform(values, values.begin(), [](double value) { return std::round(value); });
    return values;
}

std::int64_t seedOf(const Plan& plan) { return plan.project.settings.whole("seed"); }

Project withSeed(Project project, std::int64_t seed) {
    project.settings = project.settings.with("seed", static_cast<double>(seed));
    return project;
}

std::int64_t laterSeed(const Plan& plan, std::int64_t count) {
    return (seedOf(plan) + count) % (static_cast<std::int64_t>(limits::wholeNumber) + 1);
}

} // namespace lrlab

#pragma once

#include "core/curves/spacing.h"
#include "core/project/plan.h"

// The numbers of a design that an experiment can vary.
namespace lrlab {

struct Variable {
    /// As `--vary` spells it: `lr`, `momentum`, `batch_size`, `lr/GROUP`, `lr.warmup`.
    std::string name;
    std::string label;
    /// Set when it stands for a channel as a whole, of all groups or of one.
    std::optional<Channel> channel;
    /// What the design has now.
    double value = 0;
    Bounds bounds;
    /// Whole for counts; Duration for those that are steps.
    FieldType type = FieldType::Number;
    /// It is a rate or a decay, of which only ratios matter.
    bool byRatio = false;
    /// A range worth exploring, and the axis for it.
    Spacing spacing = Spacing::Linear;
    double low = 0;
    double high = 1;
    /// The project with the variable at another value. It may throw an InputError.
    std::function<Project(const Plan&, double)> set;

    /// True for a field of a curve, whose `set` reads nothing of the plan but its project.
    bool isField() const { return !channel && name.find('.') != std::string::npos; }
    bool isWhole() const { return type != FieldType::Number; }
};

/// Those that change how the plan trains.
std::vector<Variable> variablesOf(const Plan& plan);

/// Throws an InputError that offers the nearest name, or says why the plan has no use for this one.
Variable findVariable(const Plan& plan, std::string_view name);
/// The same, but empty when the plan has no use for it.
std::optional<Variable> variableNamed(const Plan& plan, std::string_view name);

/// Reads a value as typed, which for a number of steps may be `10%` or `2ep`. Throws an InputError.
double typedValue(const Variable& variable, const Plan& plan, std::string_view text);

/// Several values, separated by commas, semicolons or spaces.
Numbers typedValues(const Variable& variable, const Plan& plan, std::string_view text);

/// Round values from `first` to `last`, about evenly spaced.
Numbers valuesToTry(const Variable& variable, Spacing spacing, double first, double last, Step count);

std::int64_t seedOf(const Plan& plan);
Project withSeed(Project project, std::int64_t seed);

/// The seed `count` after the plan's, which comes round to 0 past the largest.
std::int64_t laterSeed(const Plan& plan, std::int64_t count);

} // namespace lrlab

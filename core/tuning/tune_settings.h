#pragma once

#include "core/project/plan.h"

namespace lrlab {

/// Something that Tune refines in the leading design.
struct TuneSetting {
    /// As `tune --vary` spells it.
    std::string name;
    std::string label;
    std::string help;
    /// Empty when the plan has no use for it.
    std::optional<double> (*valueIn)(const Plan&) = nullptr;
    /// The values worth trying, in rising order.
    Numbers (*ladder)(const Plan&) = nullptr;
    /// May throw an InputError.
    Project (*set)(const Plan&, double) = nullptr;
    /// For a design's name.
    std::string (*describe)(double) = nullptr;
    /// What the peak is multiplied by for steps to keep their size at that value.
    double (*peakFactor)(const Plan&, double) = [](const Plan&, double) { return 1.0; };
    /// It varies unless the user says otherwise.
    bool isUsual = true;
};

/// In the order in which they are refined and applied.
const std::vector<TuneSetting>& tuneSettings();

} // namespace lrlab

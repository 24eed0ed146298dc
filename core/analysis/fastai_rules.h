#pragma once

#include "core/analysis/suggestion.h"

namespace lrlab {

/// The rates that fastai's four suggestion rules give; empty where a rule is undefined.
struct FastaiRules {
    std::optional<double> minimum;
    std::optional<double> steep;
    std::optional<double> valley;
    std::optional<double> slide;
};

FastaiRules fastaiRules(const Sweep& sweep);

} // namespace lrlab

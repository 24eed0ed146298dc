#pragma once

#include "core/analysis/sweep.h"

#include <array>

namespace lrlab {

/// The rates that fastai's four suggestion rules give; empty where a rule is undefined.
struct FastaiRules {
    std::optional<double> minimum;
    std::optional<double> steep;
    std::optional<double> valley;
    std::optional<double> slide;

    std::array<std::pair<const char*, std::optional<double>>, 4> named() const {
        return {{{"minimum", minimum}, {"steep", steep}, {"valley", valley}, {"slide", slide}}};
    }
};

FastaiRules fastaiRules(const Sweep& sweep);

} // namespace lrlab

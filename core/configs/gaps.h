#pragma once

#include "core/analysis/deviation.h"
#include "core/configs/compromise.h"
#include "core/configs/wish.h"

namespace lrlab {

/// How what a trainer would do differs from a design.
struct Gaps {
    /// In what the design says.
    std::vector<Compromise> compromises;
    /// In what it is silent on, or no trainer lets a config decide.
    Strings notices;
    /// Of the main rate.
    Deviation rate;
};

/// `who` is the trainer's label.
Gaps gapsOf(const Wish& wish, const Plan& applied, const std::string& who);

/// Whether two readings of a config train alike.
bool trainAlike(const Wish& wish, const Plan& a, const Plan& b);

} // namespace lrlab

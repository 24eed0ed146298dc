#pragma once

#include "core/forecast/law_fit.h"

// Which runs a forecast may stand on. Each throws an InputError that says why there is none, and what would
// help.
namespace lrlab {

struct FitBasis {
    /// They point into the runs.
    std::vector<FitPart> parts;
    bool isValidated = false;
    /// Of the runs that are left out.
    Strings notices;
};

/// The validation loss where the runs have enough of it, and else the training loss. A run that is too short
/// is left out, unless all are.
FitBasis basisIn(const std::vector<SeenRun>& runs);

/// `errors` has each part's when it was left out.
void requireGoodFit(const FitBasis& basis, const FitUnits& units, const LawFit& fit, const Numbers& errors);

} // namespace lrlab

#pragma once

#include "core/forecast/loss_law.h"
#include "core/forecast/seen_run.h"

namespace lrlab {

/// What one run gives a fit.
struct FitPart {
    const SeenRun* run = nullptr;
    const SeenLoss* loss = nullptr;
    /// How many of its first points count.
    Step count = 0;
};

/// The units in which the law's constants are about the same for any model.
struct FitUnits {
    double rate = 1;
    double steps = 1;
    /// The lowest loss seen, and the size of a loss there.
    double lowest = 1;
    double size = 1;

    /// Errors are taken as shares of this.
    double sizeAt(double loss) const { return size + std::max(0.0, loss - lowest); }
};

FitUnits unitsOf(const std::vector<FitPart>& parts);

/// The law's constants, and how sure they are.
struct LawFit {
    LossLaw law;
    /// Each a small step from `law` in a direction of its own. Their changes to a loss, over `nudge`, are
    /// independent deviations of it.
    std::vector<LossLaw> neighbours;
    /// How far the runs lie from it beyond their noise, as a share of their losses.
    double misfit = 0;
    /// The same, with what their noise could hide.
    double roughness = 0;
    /// The constants as the fit varies them.
    Numbers solution;

    static constexpr double nudge = 1e-3;
};

/// The likeliest constants given the points and what is usual for language models. With no points, the usual
/// ones. `like` gives the start and the trust in the points, and saves most of the time.
LawFit fitLaw(const std::vector<FitPart>& parts, const FitUnits& units, const LawFit* like = nullptr);

/// For each bin, the change in its loss under each neighbour, as a deviation.
std::vector<Numbers> swaysOf(const LawFit& fit, const RateBins& bins, const std::vector<LawState>& states);

} // namespace lrlab

#include "core/forecast/run_checks.h"

#include "core/analysis/smoothing.h"
#include "core/base/input_error.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

constexpr Step fewestPoints = 6;
constexpr std::size_t mostRuns = 16;

Numbers smoothLossesOf(const SeenLoss& seen) {
    Numbers losses;
    std::ranges::transform(seen.points, std::back_inserter(losses), &SeenLoss::Point::loss);
    return runningMean(losses, losses.size() / 16);
}

/// Of a smoothed point, with a little for the ways in which a loss wanders.
double doubtOf(const SeenLoss& seen) {
    const Step averaged = 2 * (seen.size() / 16) + 1;
    return 4 * seen.noise / std::sqrt(static_cast<double>(averaged)) +
           0.003 * std::abs(seen.points.back().loss);
}

bool isRaisedAfter(const SeenRun& run, Step step) {
    const std::span later = std::span(run.bins).subspan(run.binOf(step));
    return std::ranges::any_of(
        later, [&](const RateBin& bin) { return bin.last > later.front().last + 0.1 * run.peak; });
}

/// The step from which it has risen, although the rate has not.
std::optional<Step> riseOf(const SeenRun& run, const SeenLoss& seen) {
    if (seen.size() < 3) {
        return std::nullopt;
    }
    const Numbers smooth = smoothLossesOf(seen);
    const auto lowest = std::ranges::min_element(smooth);
    const Step step = seen.points[static_cast<std::size_t>(lowest - smooth.begin())].step;
    const std::span late = std::span(smooth).last(smooth.size() / 5 + 1);
    const bool rose = std::ranges::min(late) > *lowest + doubtOf(seen);
    return rose && !isRaisedAfter(run, step) ? std::optional(step) : std::nullopt;
}

/// A spike that has not passed yet cannot be told from the start of a divergence.
bool endsInJump(const SeenRun& run, const SeenLoss& seen) {
    if (seen.size() < fewestPoints) {
        return false;
    }
    const auto lowest = std::ranges::min_element(seen.points, {}, &SeenLoss::Point::loss);
    const double fall = seen.points.front().loss - lowest->loss;
    return seen.points.back().loss >
               lowest->loss + 10 * seen.noise + 0.3 * fall + 0.01 * std::abs(lowest->loss) &&
           !isRaisedAfter(run, lowest->step);
}

void requireSound(const SeenRun& run) {
    if (!run.flaw.empty()) {
        throw InputError("", cat(run.name, " ", run.flaw));
    }
    if (const std::optional<Step> step = riseOf(run, run.training)) {
        throw InputError("",
                         cat("the training loss of ", run.name, " rises after step ", grouped(*step),
                             ", and the law has only losses that fall. A run at a lower rate would help"));
    }
    if (const std::optional<Step> step = riseOf(run, run.validation)) {
        throw InputError("", cat(run.name, " overfits: its validation loss rises after step ", grouped(*step),
                                 ", and the law has only losses that fall. A run that ends before then, or "
                                 "has more data, would help"));
    }
    if (endsInJump(run, run.training) || endsInJump(run, run.validation)) {
        throw InputError(
            "", cat("the loss of ", run.name,
                    " has jumped at its end, and may be diverging. Wait until it is back, or leave it out"));
    }
}

/// Empty when it is long enough.
std::string whyTooShort(const SeenRun& run, const SeenLoss& seen) {
    if (seen.size() < fewestPoints) {
        return cat("has ", counted(seen.size(), "loss value"), " after its first twentieth, of the ",
                   fewestPoints, " that are needed. A longer run, or one that logs more often, would help");
    }
    if (run.peak == 0 || 5 * run.warmup() > 3 * run.steps) {
        return "is hardly past its warm-up. A run of twice its warm-up or more would help";
    }
    const Numbers smooth = smoothLossesOf(seen);
    if (smooth.front() - smooth.back() < doubtOf(seen)) {
        return "has a loss that has not fallen by more than its noise. A longer run would help";
    }
    return {};
}

} // namespace

FitBasis basisIn(const std::vector<SeenRun>& runs) {
    if (runs.size() > mostRuns) {
        throw InputError("", cat("a fit takes at most ", mostRuns, " runs, and there are ", runs.size()));
    }
    std::ranges::for_each(runs, requireSound);
    const auto usable = [&](bool validated) {
        return std::ranges::count_if(
            runs, [=](const SeenRun& run) { return whyTooShort(run, run.loss(validated)).empty(); });
    };
    FitBasis basis{.isValidated = usable(true) > 0 ? 2 * usable(true) >= usable(false)
                                                   : std::ranges::all_of(runs, [](const SeenRun& run) {
                                                         return run.training.size() == 0;
                                                     })};
    for (const SeenRun& run : runs) {
        const SeenLoss& seen = run.loss(basis.isValidated);
        const auto isTwin = [&](const FitPart& part) { return part.loss->points == seen.points; };
        if (std::ranges::any_of(basis.parts, isTwin)) {
            basis.notices.push_back(cat(run.name, " is left out: it repeats another run"));
        } else if (const std::string reason = whyTooShort(run, seen); reason.empty()) {
            basis.parts.push_back({&run, &seen, seen.size()});
        } else if (usable(basis.isValidated) == 0) {
            throw InputError("", cat(run.name, " is too short: it ", reason));
        } else {
            basis.notices.push_back(cat(run.name, " is left out: it ", reason));
        }
    }
    return basis;
}

void requireGoodFit(const FitBasis& basis, const FitUnits& units, const LawFit& fit, const Numbers& errors) {
    const std::vector<FitPart>& parts = basis.parts;
    double fall = 0;
    double noise = 0;
    for (const FitPart& part : parts) {
        const Numbers smooth = smoothLossesOf(*part.loss);
        fall = std::max(fall, (smooth.front() - smooth.back()) / units.sizeAt(smooth.front()));
        noise = std::max(noise, part.loss->noise / units.size / std::sqrt(static_cast<double>(part.count)));
    }
    double alone = 0;
    if (constexpr double slight = 0.005; parts.size() > 1 && fit.misfit > std::max(slight, 3 * noise)) {
        for (const FitPart& part : parts) {
            alone = std::max(alone, fitLaw({part}, unitsOf({part})).misfit);
        }
        if (fit.misfit > 4 * alone) {
            const auto odd = static_cast<std::size_t>(std::ranges::max_element(errors) - errors.begin());
            throw InputError("", cat("the runs disagree: each alone follows the law, but no one fit has ",
                                     parts.size() == 2 ? cat(parts[0].run->name, " and ", parts[1].run->name)
                                                       : cat(parts[odd].run->name, " and the others"),
                                     ". Runs that differ only in their rates would help"));
        }
    }
    if (!(fit.misfit < 0.15 * fall)) {
        throw InputError("", cat("the law does not describe these runs: it misses their loss by about ",
                                 brief(fit.misfit * units.size, 2),
                                 ". A longer run that sees its data only once would help"));
    }
}

} // namespace lrlab

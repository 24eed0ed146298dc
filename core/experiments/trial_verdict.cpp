#include "core/experiments/trial_verdict.h"

#include "core/analysis/seed_results.h"
#include "core/base/text.h"

#include <algorithm>

namespace lrlab {
namespace {

using Reading = TrialLadder::Reading;

std::string trialsText(const Reading& reading, Step runSteps) {
    return reading.steps == runSteps ? counted(reading.trials, "whole run")
                                     : cat("Your schedule's ", counted(reading.trials, "trial"),
                                           ", squeezed to ", grouped(reading.steps), " steps,");
}

std::string stretchText(const GoodStretch& stretch, const TrialSearch& search) {
    const double low = tidyValue(search.spacing, stretch.low, 2);
    const double high = tidyValue(search.spacing, stretch.high, 2);
    const std::string range = cat(brief(low, 6), " to ", brief(high, 6));
    std::string text = (stretch.isPlateau ? " did alike on a plateau from " : " did best from ") + range;
    if (stretch.cliff) {
        text = cat(" did best at ", brief(stretch.best), " but broke down at ", brief(*stretch.cliff),
                   ", so ", range, " keeps clear of that");
    } else if (stretch.best < low || stretch.best > high) {
        text += cat(", and as well at ", brief(stretch.best), " alone");
    }
    if (!stretch.bracketed && !stretch.isPlateau &&
        (stretch.endsBelow ? high < search.highest : low > search.lowest)) {
        text += cat(", and ", stretch.endsBelow ? "higher" : "lower", " values were not tried");
    }
    return text + '.';
}

std::string carryingText(const std::vector<Reading>& readings, double factor) {
    if (readings.size() < 2) {
        return factor < 0.95 ? cat(" Longer runs usually want lower peaks, so the answer is ",
                                   brief(factor, 2), " times that, in a wider range.")
                             : "";
    }
    const Reading& shorter = readings[readings.size() - 2];
    return cat(" At ", grouped(shorter.steps), " steps the best was ", brief(shorter.stretch.middle, 2),
               ", so for your length the answer is ", brief(factor, 2), " times that, in a wider range.");
}

void addRemedies(Suggestion& found, const TrialLadder& ladder, const Reading& longest,
                 const Reading& shorter) {
    const double own = ladder.bestOf(longest).loss;
    for (const std::optional<TrialOutcome>& other :
         {std::optional(ladder.bestOf(shorter)), ladder.bestDecayed()}) {
        if (other && other->loss < own - ladder.tolerance(own) / 3) {
            found.remedies.push_back(
                {other->setup.steps, other->setup.value, other->setup.decay, other->loss});
        }
    }
    std::ranges::sort(found.remedies, {}, &Remedy::loss);
    found.overfits = true;
    found.reason +=
        cat(" The run overfits at every rate that trains it well, and ended at ", lossText(own), " at best");
    for (const Remedy& remedy : found.remedies) {
        found.reason +=
            cat("; ", remedy.decay ? "a decay of " + brief(*remedy.decay) : counted(remedy.steps, "step"),
                " at ", brief(remedy.peak), " gave ", lossText(remedy.loss));
    }
    found.reason += found.remedies.empty() ? "; no shorter run or decay that was tried did better." : ".";
}

} // namespace

std::optional<Suggestion> verdictOf(const TrialLadder& ladder) {
    const std::vector<Reading> readings = ladder.readings();
    if (readings.empty()) {
        return std::nullopt;
    }
    const Step runSteps = ladder.terms().runSteps;
    const Spacing spacing = ladder.terms().first.spacing;
    const Reading& longest = readings.back();
    const GoodStretch& stretch = longest.stretch;
    const std::string trials = trialsText(longest, runSteps);
    if (!stretch.endsBelow && !stretch.endsAbove && !ladder.terms().expected) {
        return Suggestion{.reason = cat(trials, " ended alike from ", brief(stretch.low), " to ",
                                        brief(stretch.high), ", so they favour no value.")};
    }
    const LengthTrend trend = ladder.trend();
    const double factor = trend.factor(longest.steps, runSteps);
    const double leeway = trend.leeway(longest.steps, runSteps);
    const auto carried = [&](double value) { return tidyValue(spacing, value * factor, 2); };
    Suggestion found{.peak = carried(stretch.middle),
                     .low = carried(stretch.low / leeway),
                     .high = carried(stretch.high * leeway),
                     .reason = trials + stretchText(stretch, ladder.terms().first),
                     .confirmed = longest.steps == runSteps && (stretch.bracketed || stretch.isPlateau),
                     .isPlateau = stretch.isPlateau};
    if (longest.steps < runSteps && ladder.terms().expected) {
        found.reason += carryingText(readings, factor);
    }
    if (ladder.terms().expected && !stretch.bracketed && !stretch.isPlateau) {
        // The best may lie beyond the trials.
        found.low = stretch.endsBelow ? found.low : tidyValue(spacing, found.low / 4, 2);
        found.high = stretch.endsAbove ? found.high : tidyValue(spacing, found.high * 2, 2);
    }
    if (ladder.terms().mayOverfit && 2 * longest.steps < runSteps) {
        const double share = static_cast<double>(longest.steps) / static_cast<double>(runSteps);
        found.low = std::min(found.low, tidyValue(spacing, stretch.low * share / 2, 2));
        found.high = std::max(found.high, tidyValue(spacing, stretch.middle, 2));
        found.reason +=
            " The run passes over its rows many times, and the more it overfits, the lower its peak.";
    }
    if (const std::optional<Reading> shorter = ladder.beforeOverfitting()) {
        addRemedies(found, ladder, longest, *shorter);
    }
    return found;
}

} // namespace lrlab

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

std::string stretchText(const GoodStretch& stretch, Spacing spacing) {
    const std::string range = cat(brief(tidyValue(spacing, stretch.low, 2), 6), " to ",
                                  brief(tidyValue(spacing, stretch.high, 2), 6));
    std::string text = (stretch.isPlateau ? " did alike on a plateau from " : " did best from ") + range;
    if (stretch.cliff) {
        text = cat(" did best at ", brief(stretch.best), " but broke down at ", brief(*stretch.cliff),
                   ", so ", range, " keeps clear of that");
    } else if (stretch.best < stretch.low || stretch.best > stretch.high) {
        text += cat(", and as well at ", brief(stretch.best), " alone");
    }
    if (!stretch.bracketed && !stretch.isPlateau) {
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
    const TrialOutcome sooner = ladder.bestOf(shorter);
    const double slack = ladder.tolerance(own);
    // A shorter run need only do as well.
    if (sooner.loss < own + slack) {
        found.remedies.push_back({shorter.steps, sooner.setup.value, {}, sooner.loss});
    }
    if (const auto decayed = ladder.bestDecayed(); decayed && decayed->loss < own - slack / 3) {
        found.remedies.push_back({longest.steps, decayed->setup.value, decayed->setup.decay, decayed->loss});
    }
    std::ranges::sort(found.remedies, {}, &Remedy::loss);
    found.overfits = true;
    found.reason +=
        cat(" The run overfits at every rate that trains it well, and ends at ", lossText(own), " at best");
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
                     .reason = trials + stretchText(stretch, spacing),
                     .confirmed = longest.steps == runSteps && (stretch.bracketed || stretch.isPlateau),
                     .isPlateau = stretch.isPlateau};
    if (longest.steps < runSteps && ladder.terms().expected) {
        found.reason += carryingText(readings, factor);
    }
    if (const std::optional<Reading> shorter = ladder.beforeOverfitting()) {
        addRemedies(found, ladder, longest, *shorter);
    }
    return found;
}

} // namespace lrlab

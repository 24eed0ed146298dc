#include "core/tuning/tune_report.h"

#include "core/analysis/seed_results.h"
#include "core/base/text.h"

#include <algorithm>
#include <cmath>

namespace lrlab {
namespace {

/// Runs under one seed share their luck, so the test is of the differences, seed by seed.
bool isWithinNoise(const TuneCandidate& leader, const TuneCandidate& other) {
    if (!other.isFinalist || leader.diverged() + other.diverged() > 0) {
        return false;
    }
    Numbers gaps;
    std::ranges::transform(other.losses, leader.losses, std::back_inserter(gaps), std::minus());
    const Spread gap = spreadOf(gaps);
    return gap.mean <= noiseBetween(gap, {.count = 2}).value_or(0);
}

bool winsMostly(const TuneCandidate& one, const TuneCandidate& other) {
    std::size_t wins = 0;
    for (std::size_t seed = 0; seed < std::min(one.losses.size(), other.losses.size()); ++seed) {
        wins += one.losses[seed] < other.losses[seed] ? 1 : 0;
    }
    return 4 * wins >= 3 * one.losses.size();
}

std::string reasonOf(const TuneReport& report, const Plan& own) {
    if (!report.best) {
        return "No design ended with a finite loss.";
    }
    const std::vector<TuneCandidate>& all = report.candidates;
    const TuneCandidate& best = all[*report.best];
    const bool seedsDiffer = best.spread().deviation > 0 || best.diverged() > 0;
    std::string text =
        cat("It ended at ", seedsDiffer ? spreadText(best.spread()) : lossText(best.spread().mean), " under ",
            counted(std::ssize(best.losses), "new seed"));
    if (best.diverged() > 0) {
        text += cat(", of which ", best.diverged(), " diverged");
    }
    const auto unchanged = std::ranges::find_if(
        all, [&](const TuneCandidate& one) { return intricacyOf(own, one.design) == 0; });
    if (unchanged != all.end() && &*unchanged != &best) {
        text += unchanged->diverged() > 0 ? "; yours, as it was, diverged"
                                          : "; yours, as it was, at " + lossText(unchanged->spread().mean);
    }
    const auto tied = std::ranges::count_if(all, &TuneCandidate::isTied);
    if (report.withinNoise) {
        const auto isSimpler = [&](const TuneCandidate& one) {
            return one.isTied && intricacyOf(own, one.design) < intricacyOf(own, best.design);
        };
        text += cat(". The ", tied, " leaders are within the noise",
                    std::ranges::any_of(all, isSimpler) ? ", which is large: a larger budget would tell more"
                                                        : ", and this is the simplest");
    } else if (all.size() > 1 && all[1].isFinalist && seedsDiffer) {
        text += all[1].diverged() > 0 ? ". The other finalists diverged under some"
                                      : ". Its lead is beyond the noise";
    }
    if (report.trialSteps < own.timeline.steps) {
        text += cat(". To fit the budget, the finalists were chosen by runs of ",
                    counted(report.trialSteps, "step"));
    }
    if (learnsFromData(own.project.model) && own.taskInfo.data.validationRows == 0) {
        text += ". With no validation rows, these are training losses";
    }
    return text + '.';
}

} // namespace

Spread TuneCandidate::spread() const {
    Numbers finite = losses;
    std::erase_if(finite, [](double loss) { return !std::isfinite(loss); });
    const bool areEqual = !finite.empty() && std::ranges::count(finite, finite.front()) == std::ssize(finite);
    return areEqual ? Spread{.count = std::ssize(finite), .mean = finite.front()} : spreadOf(finite);
}

void judge(TuneReport& report, const Plan& own, double tolerance) {
    std::vector<TuneCandidate>& all = report.candidates;
    std::ranges::stable_sort(all, {}, [](const TuneCandidate& one) {
        return std::tuple(one.spread().count == 0, !one.isFinalist, one.diverged(), one.spread().mean);
    });
    if (!all.empty() && all.front().spread().count > 0) {
        report.best = 0;
    }
    for (std::size_t i = 1; i < all.size() && all.front().isFinalist; ++i) {
        all[i].isTied = isWithinNoise(all.front(), all[i]);
        report.withinNoise |= all[i].isTied;
        all.front().isTied = report.withinNoise;
        // However large the noise, the user's design gives way only to one that does better under most seeds.
        const bool holdsOn = intricacyOf(own, all[i].design) == 0 && !winsMostly(all.front(), all[i]);
        if (all[i].isTied && (holdsOn || all[i].spread().mean <= all.front().spread().mean + tolerance) &&
            intricacyOf(own, all[i].design) < intricacyOf(own, all[report.best.value()].design)) {
            report.best = i;
        }
    }
    if (report.stage == TuneReport::Stage::Done) {
        report.reason = reasonOf(report, own);
    }
}

} // namespace lrlab

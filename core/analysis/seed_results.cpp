#include "core/analysis/seed_results.h"

#include "core/analysis/smoothing.h"
#include "core/models/surface.h"

#include <cmath>

namespace lrlab {

std::string gapText(double gap, int digits) {
    return gap >= 1e-4 && gap < 1e4 ? exactDecimal(roundToDigits(gap, gap < 0.01 ? digits : 2))
                                    : brief(gap, 2);
}

bool collapsed(const RunResult& result) {
    // A log may begin long after the fall.
    return result.status == RunStatus::Finished && result.series(metric::loss).at(0) &&
           hasCollapsed(result.loss());
}

bool hasNoisyLoss(const RunResult& result) { return !result.plan || !isSurface(result.plan->project.model); }

std::optional<double> lateTrainingLoss(const RunResult& result) {
    const Numbers& losses = result.loss();
    // A run elsewhere is looked at long before its end.
    const bool isSoundLog = !result.plan && result.status != RunStatus::Diverged;
    if (!(result.score() || isSoundLog) || losses.empty()) {
        return std::nullopt;
    }
    return mean(std::span(losses).last(hasNoisyLoss(result) ? losses.size() / 20 + 1 : 1));
}

SeedResults resultsOf(const std::vector<ResultPtr>& seeds) {
    Numbers losses;
    Numbers accuracies;
    Step diverged = 0;
    for (const ResultPtr& seed : seeds) {
        const std::optional<double> score = seed->score();
        if (!score) {
            diverged += seed->isComplete() && !seed->forecast ? 1 : 0;
            continue;
        }
        losses.push_back(*score);
        if (const auto accuracy = seed->finalValue(seed->judged(metric::accuracy));
            accuracy && !std::isnan(*accuracy)) {
            accuracies.push_back(*accuracy);
        }
    }
    return {spreadOf(losses), spreadOf(accuracies), diverged};
}

Spread spreadOverSeeds(const std::vector<ResultPtr>& seeds,
                       const std::function<std::optional<double>(const RunResult&)>& measure) {
    Numbers values;
    for (const ResultPtr& seed : seeds) {
        if (const std::optional<double> value = measure(*seed); value && std::isfinite(*value)) {
            values.push_back(*value);
        }
    }
    return spreadOf(values);
}

std::string lossText(double loss) {
    return std::abs(loss) >= 0.1 && std::abs(loss) < 100 ? fixed(loss, 3) : brief(loss);
}

std::string spreadText(const Spread& spread) {
    return lossText(spread.mean) + (spread.count > 1 ? " ± " + gapText(spread.deviation, 1) : "");
}

std::string verdictOn(const std::string& firstName, const SeedResults& first, const std::string& secondName,
                      const SeedResults& second) {
    if (first.loss.count == 0 || second.loss.count == 0) {
        return cat(first.loss.count == 0 ? firstName : secondName, " has no final loss to compare.");
    }
    const double gap = std::abs(first.loss.mean - second.loss.mean);
    if (gap == 0) {
        return cat(firstName, " and ", secondName, " end with the same loss.");
    }
    const bool firstLeads = first.loss.mean < second.loss.mean;
    std::string text = cat(firstLeads ? firstName : secondName, " ends ", gapText(gap, 2), " below ",
                           firstLeads ? secondName : firstName);
    const std::optional<double> noise = noiseBetween(first.loss, second.loss);
    if (!noise) {
        return text + ", with one seed each.";
    }
    text += gap <= *noise
                ? cat(", which is inside the noise: seeds alone make gaps of up to ", gapText(*noise, 2), ".")
                : cat(", which is beyond the noise: seeds alone rarely make a gap over ", gapText(*noise, 2),
                      ".");
    if (const Step left = first.diverged + second.diverged; left > 0) {
        text += cat(" That leaves out ", counted(left, "seed"), " that diverged.");
    }
    return text;
}

} // namespace lrlab

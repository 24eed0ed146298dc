#include "core/forecast/predictor.h"

#include "core/analysis/smoothing.h"

#include <algorithm>
#include <numeric>

namespace lrlab {
namespace {

constexpr Step binsOfOutlook = 160;
/// Two runs of one schedule differ by about this share of their loss.
constexpr double repeatNoise = 0.001;

double lengthOf(const Numbers& parts) {
    return std::sqrt(std::inner_product(parts.begin(), parts.end(), parts.begin(), 0.0));
}

/// Straight between the ends of bins.
LawState stateAt(const RateBins& bins, const std::vector<LawState>& states, Step step) {
    const auto after =
        static_cast<std::size_t>(std::ranges::upper_bound(bins, step, {}, &RateBin::end) - bins.begin());
    const std::size_t before = after > 0 ? after - 1 : 0;
    const double share = static_cast<double>(step + 1 - bins[before].end) /
                         static_cast<double>(std::max<Step>(1, bins[after].end - bins[before].end));
    return {.progress = std::lerp(states[before].progress, states[after].progress, share),
            .unrest = std::lerp(states[before].unrest, states[after].unrest, share)};
}

} // namespace

Predictor::Predictor(std::vector<SeenRun> runs)
    : runs_(std::move(runs)), basis_(basisIn(runs_)), units_(unitsOf(basis_.parts)),
      fit_(fitLaw(basis_.parts, units_)) {
    describeRuns();
    leaveOut();
    Numbers errors;
    std::ranges::transform(runFits_, std::back_inserter(errors), &RunFit::leftOutError);
    requireGoodFit(basis_, units_, fit_, errors);
}

void Predictor::describeRuns() {
    for (const auto& [run, seen, count] : basis_.parts) {
        const std::vector<LawState> states = statesUnder(fit_.law, run->bins);
        RunFit& described = runFits_.emplace_back(RunFit{run});
        std::vector<Landmark>& landmarks = landmarks_.emplace_back();
        Numbers offsets;
        for (const auto& [step, loss] : seen->points) {
            const LawState& state = states[run->binOf(step)];
            landmarks.push_back({step, state});
            offsets.push_back(loss - state.loss);
            described.line.steps.push_back(static_cast<double>(step));
            described.line.values.push_back(state.loss);
            described.error += std::abs(offsets.back()) / static_cast<double>(count);
        }
        // What is only noise is not carried on.
        const std::size_t radius = offsets.size() / 12;
        const double signal = std::pow(fit_.misfit * units_.size, 2);
        const double trust =
            signal / (signal + seen->noise * seen->noise / static_cast<double>(radius + 1) + 1e-300);
        for (std::size_t i = 0; const double offset : runningMean(offsets, radius)) {
            landmarks[i++].offset = trust * offset;
        }
    }
}

void Predictor::leaveOut() {
    const bool isAlone = basis_.parts.size() == 1;
    double surprise = 0;
    for (std::size_t i = 0; i < basis_.parts.size(); ++i) {
        std::vector<FitPart> parts = basis_.parts;
        const auto [run, seen, count] = parts[i];
        const Step kept = parts[i].count = isAlone ? count * 7 / 10 : 0;
        std::erase_if(parts, [](const FitPart& part) { return part.count == 0; });
        const LawFit other = fitLaw(parts, units_, &fit_);
        const std::vector<LawState> states = statesUnder(other.law, run->bins);
        const std::vector<Numbers> sways = swaysOf(other, run->bins, states);
        for (const auto& [step, loss] : std::span(seen->points).last(count - kept)) {
            const std::size_t bin = run->binOf(step);
            const double error = states[bin].loss - loss;
            const double doubt =
                lengthOf({lengthOf(sways[bin]),
                          units_.sizeAt(loss) * std::hypot(repeatNoise, other.roughness), seen->noise});
            runFits_[i].leftOutError += std::abs(error) / static_cast<double>(count - kept);
            leftOutShare_ += std::abs(error) / units_.sizeAt(loss) /
                             static_cast<double>((count - kept) * std::ssize(runFits_));
            surprise += std::pow(error / doubt, 2) / static_cast<double>(count - kept);
        }
    }
    widening_ = std::max(1.0, std::sqrt(surprise / static_cast<double>(basis_.parts.size())));
}

std::span<const Predictor::Landmark> Predictor::passedOf(const std::vector<Landmark>& landmarks,
                                                         const RateBins& bins,
                                                         const std::vector<LawState>& states) {
    const auto isPassed = [&](const Landmark& mark) {
        if (mark.step >= bins.back().end) {
            return false;
        }
        const LawState own = stateAt(bins, states, mark.step);
        return std::abs(own.progress / mark.state.progress - 1) < 0.02 &&
               std::abs(own.unrest - mark.state.unrest) < 0.02;
    };
    return {landmarks.begin(), std::ranges::find_if_not(landmarks, isPassed)};
}

std::span<const Predictor::Landmark> Predictor::sharedWay(const RateBins& bins,
                                                          const std::vector<LawState>& states) const {
    std::span<const Landmark> longest;
    for (const std::vector<Landmark>& landmarks : landmarks_) {
        const std::span<const Landmark> way = passedOf(landmarks, bins, states);
        longest = !way.empty() && (longest.empty() || way.back().step > longest.back().step) ? way : longest;
    }
    return longest;
}

/// In e-folds of progress and of the peak, and in the whole of the rate's noise.
double Predictor::distanceOf(const LawState& state, double peak) const {
    double nearest = HUGE_VAL;
    for (std::size_t i = 0; i < landmarks_.size(); ++i) {
        const double apart = peak / runFits_[i].run->peak;
        const double ofPeak = std::max(apart, 1 / apart) - 1;
        for (const Landmark& mark : landmarks_[i]) {
            const double ratio = state.progress / mark.state.progress;
            const double unrest = state.unrest - mark.state.unrest;
            // Close to the square of the logarithm, and much quicker.
            nearest =
                std::min(nearest, ratio + 1 / ratio - 2 + unrest * unrest + ofPeak * ofPeak / (1 + ofPeak));
        }
    }
    return std::sqrt(std::max(0.0, nearest));
}

double Predictor::offsetAt(std::span<const Landmark> way, Step step) {
    if (const auto next = std::ranges::lower_bound(way, step, {}, &Landmark::step); next != way.end()) {
        return next->offset;
    }
    return way.empty() ? 0
                       : way.back().offset *
                             std::pow(static_cast<double>(way.back().step) / static_cast<double>(step), 2);
}

double Predictor::doubtAt(double distance) const {
    // Away from what was seen, a law that fits badly goes wrong much faster than one that fits well. Of a
    // very rough run most is jitter, which does not grow.
    const double excess = std::max(0.0, fit_.roughness - repeatNoise);
    const double drift = std::hypot(repeatNoise, 17 * excess / (1 + excess / 0.014));
    // The constants can hide a difference between runs that the law does not have.
    const double mismatch = runFits_.size() > 1 ? 0.8 * leftOutShare_ * std::min(1.0, distance) : 0;
    return lengthOf({repeatNoise, fit_.roughness, drift * distance, mismatch});
}

Outlook Predictor::outlookOf(const Regime& regime) const {
    const RateBins bins = binsOf(regime, binsOfOutlook);
    const std::vector<LawState> states = statesUnder(fit_.law, bins);
    const std::vector<Numbers> sways = swaysOf(fit_, bins, states);
    const std::span<const Landmark> way = sharedWay(bins, states);
    const double peak = std::max(regime.rate.peak(), 1e-6 * units_.rate);
    double earliest = HUGE_VAL;
    double noise = 0;
    for (std::size_t i = 0; i < landmarks_.size(); ++i) {
        earliest = std::min(earliest, landmarks_[i].front().state.progress);
        // A validation is one measurement, where the training loss is meant smoothed.
        noise +=
            basis_.isValidated ? basis_.parts[i].loss->noise / static_cast<double>(landmarks_.size()) : 0;
    }
    Outlook outlook{.least = units_.lowest >= 0 ? 0 : -HUGE_VAL, .isValidated = basis_.isValidated};
    for (std::size_t i = 0; i < bins.size(); ++i) {
        const Step step = bins[i].end - 1;
        if (!outlook.unseenFrom && bins[i].last > 1.02 * units_.rate) {
            outlook.unseenFrom = step;
        }
        if (states[i].progress < earliest / 3 && i + 1 < bins.size()) {
            continue;
        }
        const double loss = std::max(outlook.least, states[i].loss + offsetAt(way, step));
        const double ofLaw = doubtAt(distanceOf(states[i], peak));
        outlook.ownDoubt = std::hypot(widening_ * ofLaw * units_.sizeAt(loss), noise);
        outlook.steps.push_back(step);
        outlook.losses.push_back(
            {loss, reachInDeviations * std::hypot(widening_ * lengthOf(sways[i]), outlook.ownDoubt)});
    }
    outlook.isTooEarly = states.back().progress < earliest / 3;
    std::ranges::transform(sways.back(), std::back_inserter(outlook.sharedDoubts),
                           [this](double sway) { return widening_ * sway; });
    return outlook;
}

double Predictor::lastLossOf(const Regime& regime) const {
    return statesUnder(fit_.law, binsOf(regime, binsOfOutlook)).back().loss;
}

Step Predictor::stepsTakenOf(const Regime& regime) const {
    const RateBins bins = binsOf(regime, binsOfOutlook);
    const std::vector<LawState> states = statesUnder(fit_.law, bins);
    for (std::size_t i = 0; i < landmarks_.size(); ++i) {
        const SeenRun& run = *runFits_[i].run;
        if (run.isInProgress && run.steps < regime.rate.steps() &&
            passedOf(landmarks_[i], bins, states).size() == landmarks_[i].size()) {
            return run.steps;
        }
    }
    return 0;
}

} // namespace lrlab

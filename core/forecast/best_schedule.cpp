#include "core/forecast/best_schedule.h"

#include "core/base/input_error.h"
#include "core/curves/curves.h"
#include "core/forecast/questions.h"
#include "core/project/edits.h"
#include "core/project/locked_past.h"

#include <algorithm>
#include <array>
#include <set>

namespace lrlab {
namespace {

/// Each from 0 to 1: the plateau's height and its length, the height halfway down, and that at the end.
using Choice = std::array<double, 4>;

/// The schedules that a choice can stand for.
class Family {
public:
    Family(const Predictor& predictor, const Plan& design, Step taken)
        : design_(regimeOf(design)), timeline_(design.timeline), taken_(taken),
          lowest_(predictor.highestPeak()), highest_(roundToDigits(predictor.highestPeak(), 3)) {
        Step shortest = never;
        Step longest = 0;
        for (const RunFit& one : predictor.runFits()) {
            lowest_ = std::min(lowest_, one.run->peak);
            shortest = std::min(shortest, one.run->warmup());
            longest = std::max(longest, one.run->warmup());
        }
        // The law does not know how short a warm-up may be, so it stays one that was chosen or seen.
        const Step own = design_.rate.highestStep();
        warmup_ = std::min(own == 0 && taken == 0 ? shortest : std::min(own, longest), timeline_.steps / 2);
        present_ = own == 0 && taken == 0 && warmup_ > 0 ? 0 : design_.rate.at(taken);
        if (taken > warmup_) {
            lowest_ = std::clamp(design_.rate.at(taken), 1e-3 * lowest_, lowest_);
        }
    }

    Spec curveOf(const Choice& choice) const {
        const auto [height, length, middle, end] = choice;
        double level = std::min(highest_, roundToDigits(lowest_ * std::pow(highest_ / lowest_, height), 2));
        level = present_ <= 1.02 * highest_ && std::abs(level - present_) < 0.05 * level ? present_ : level;
        const bool staysPut = level == present_ || (taken_ == 0 && warmup_ == 0);
        const Step reached =
            staysPut ? taken_
                     : std::max(warmup_, taken_ + (taken_ == 0 ? 0 : (timeline_.steps - taken_) / 50 + 1));
        // The law would have a cliff, of which no run has told. So a fall is about as steep as 1 − √x at
        // most.
        const Step fall = placeAfter(reached, 0.95 * length);
        const double halfway = level * std::lerp(0.25, 0.9, middle);
        Points points;
        for (const auto& [step, value] : {std::pair(taken_, staysPut ? level : present_),
                                          {reached, level},
                                          {fall, level},
                                          {placeAfter(fall, 0.5), roundToDigits(halfway, 2)},
                                          {timeline_.steps, roundToDigits(end * halfway, 1)}}) {
            if (points.empty() || static_cast<double>(step) > points.back().at.amount()) {
                points.push_back({Duration::ofSteps(step), std::min(value, std::max(level, present_))});
            }
        }
        return Spec(findKind(curveKinds(), "points"), {{"points", std::move(points)}});
    }

    Regime regimeFor(const Choice& choice) const {
        const Curve rest = buildCurve(curveOf(choice), {timeline_});
        std::vector<Step> turns = rest.turns();
        turns.push_back(std::min(design_.rate.highestStep(), taken_));
        return {{timeline_.steps,
                 [this, rest](Step step) { return (step < taken_ ? design_.rate : rest).at(step); }, turns},
                design_.decay};
    }

private:
    /// A round step, that share of the way to the end.
    Step placeAfter(Step step, double share) const {
        const Step left = timeline_.steps - step;
        const auto unit = static_cast<Step>(
            std::pow(10.0, std::max(0.0, std::floor(std::log10(static_cast<double>(left))) - 2)));
        return share == 0 ? step
                          : std::max<Step>(step, (step + std::llround(share * static_cast<double>(left))) /
                                                     unit * unit);
    }

    Regime design_;
    Timeline timeline_;
    Step taken_;
    Step warmup_ = 0;
    /// The rate that it starts from.
    double present_ = 0;
    double lowest_;
    double highest_;
};

/// Moves one part at a time while that helps, by ever less. Rounding makes the loss a staircase with no
/// slope.
Choice descendFrom(Choice best, const std::function<double(const Choice&)>& lossOf) {
    double lowest = lossOf(best);
    for (double stride = 0.5; stride > 0.01;) {
        const double before = lowest;
        for (std::size_t move = 0; move < 2 * best.size(); ++move) {
            Choice other = best;
            other.at(move / 2) =
                std::clamp(other.at(move / 2) + (move % 2 == 0 ? stride : -stride), 0.0, 1.0);
            if (const double loss = lossOf(other); loss < lowest) {
                best = other;
                lowest = loss;
            }
        }
        stride /= lowest < before ? 1 : 2;
    }
    return best;
}

/// Rates of other groups keep their ratios to the fastest.
Project withRate(const Plan& design, const Spec& rate) {
    const std::size_t fastest = fastestGroup(design);
    Project project = design.project;
    std::set<const PlannedCurve*> seen;
    for (std::size_t group = 0; group < design.groups.size(); ++group) {
        if (const PlannedCurve& own = design.rate(group); seen.insert(&own).second && own.peak() > 0) {
            project = withCurve(std::move(project), group, Channel::Lr,
                                scaledCurve(rate, design.peakRate(fastest), own.peak()));
        }
    }
    return project;
}

} // namespace

std::string BestSchedule::verdict() const {
    if (gain.value <= 0 && leavesUntriedPeak) {
        return cat(
            "This is the best within the peaks that were seen. The design's higher one may end lower by ",
            gainText(gain), ", or may diverge.");
    }
    return gain.value > 0
               ? cat("The best schedule that was found gains ", gainText(gain), ".")
               : "No schedule within the peaks that were seen is forecast to end lower than the design.";
}

BestSchedule bestScheduleOf(const Predictor& predictor, const Plan& design, Step taken) {
    constexpr Step fewestSteps = 20;
    if (design.timeline.steps - taken < fewestSteps) {
        throw InputError("",
                         cat("fewer than ", fewestSteps, " steps are still to come; make the run longer"));
    }
    const Family family(predictor, design, taken);
    const auto lossOf = [&](const Choice& one) { return predictor.lastLossOf(family.regimeFor(one)); };
    std::vector<Choice> found;
    for (const double length : {0.0, 0.3, 0.6, 0.9}) {
        found.push_back(descendFrom({1, length, 0.2, 0}, lossOf));
        found.push_back(descendFrom({0, length, 0.5, 0}, lossOf));
    }
    const Choice choice = std::ranges::min(found, {}, lossOf);
    const PlanPtr best = planKeepingPast(design, withRate(design, family.curveOf(choice)), taken);
    const Outlook present = predictor.outlookOf(regimeOf(design));
    const Estimate gain = gainOver(present, predictor.outlookOf(regimeOf(*best)));
    const bool isUntried = present.unseenFrom >= taken;
    return {gain.value > 0 || isUntried ? best->project : design.project, gain, isUntried};
}

} // namespace lrlab

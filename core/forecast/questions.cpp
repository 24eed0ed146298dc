#include "core/forecast/questions.h"

#include "core/analysis/seed_results.h"
#include "core/project/locked_past.h"

#include <algorithm>

namespace lrlab {
namespace {

std::string aboutSteps(Step steps) {
    return grouped(std::llround(roundToDigits(static_cast<double>(steps), 2)));
}

} // namespace

std::string gainText(const Estimate& gain) {
    return cat(gapText(std::abs(gain.value), 2), " ± ", gapText(gain.reach, 2),
               gain.isClear() ? "" : ", which is within the band");
}

Questions::Questions(const Predictor& predictor, const Plan& design, Step taken)
    : predictor_(predictor), design_(regimeOf(design)), steps_(design.timeline.steps),
      taken_(std::min(taken, steps_ - 1)), outlook_(predictor.outlookOf(design_)) {}

Step Questions::plateauStart() const { return std::max(taken_, design_.rate.highestStep()); }

Regime Questions::held(Step from, Step fall, Step end) const {
    const auto rateAt = [&rate = design_.rate, from, fall, end](Step step) {
        const double left =
            step <= fall ? 1 : static_cast<double>(end - step) / static_cast<double>(end - fall);
        return left * rate.at(std::min(step, from));
    };
    return {{end, rateAt, {std::min(design_.rate.highestStep(), from), from, std::min(fall, end - 1)}},
            design_.decay};
}

Regime Questions::stretchedTo(Step steps) const {
    const Step kept = taken_;
    const double pace = static_cast<double>(steps_ - kept) / static_cast<double>(steps - kept);
    const auto drawnOut = [&](const Curve& curve) {
        std::vector<Step> turns;
        for (const Step turn : curve.turns()) {
            turns.push_back(
                turn <= kept ? turn
                             : std::min<Step>(steps - 1,
                                              kept + std::llround(static_cast<double>(turn - kept) / pace)));
        }
        return Curve(
            steps,
            [&curve, kept, pace](Step step) {
                return curve.at(
                    step <= kept ? step : kept + static_cast<Step>(pace * static_cast<double>(step - kept)));
            },
            turns);
    };
    return {drawnOut(design_.rate), drawnOut(design_.decay)};
}

std::string Questions::cooldownGain() const {
    if (taken_ == 0) {
        const Estimate gain = gainOver(predictor_.outlookOf(held(plateauStart(), steps_, steps_)), outlook_);
        return design_.rate.at(steps_ - 1) == design_.rate.peak()
                   ? cat("A cooldown over the last fifth would gain ",
                         gainText(gainOver(
                             outlook_, predictor_.outlookOf(held(steps_ * 4 / 5, steps_ * 4 / 5, steps_)))),
                         ".")
                   : cat("Against a constant rate, its decay ", gain.value < 0 ? "loses " : "gains ",
                         gainText(gain), ".");
    }
    const Step end = cooldownEndOf(steps_, taken_);
    const Outlook cooled = predictor_.outlookOf(held(taken_, taken_, end));
    const Estimate gain = gainOver(predictor_.outlookOf(held(taken_ - 1, taken_, taken_)), cooled);
    return cat("A cooldown from here to step ", grouped(end), " would end at ", lossText(cooled.last().value),
               ". That is ", gain.value < 0 ? "above" : "below", " the present loss by ", gainText(gain),
               ".");
}

std::string Questions::cooldownLength() const {
    constexpr Step choices = 20;
    const Step start = plateauStart();
    const auto lengthOf = [&](Step choice) { return (steps_ - start) * (choice + 1) / choices; };
    if (lengthOf(0) < 2) {
        return {};
    }
    Numbers losses;
    for (Step choice = 0; choice < choices; ++choice) {
        losses.push_back(predictor_.lastLossOf(held(start, steps_ - lengthOf(choice), steps_)));
    }
    const auto best = std::ranges::min_element(losses);
    const double uncooled = predictor_.lastLossOf(held(start, steps_, steps_));
    const auto isAsGood = [&](double loss) { return loss <= *best + 0.1 * std::max(0.0, uncooled - *best); };
    const Step shortest = std::ranges::find_if(losses, isAsGood) - losses.begin();
    const std::string length =
        best + 1 == losses.end()
            ? "all the way"
            : cat("over the last ", aboutSteps(lengthOf(best - losses.begin())), " steps");
    return cat("The best straight cooldown goes ", length, ".",
               shortest < best - losses.begin()
                   ? cat(" One of ", aboutSteps(lengthOf(shortest)), " would gain nine tenths as much.")
                   : "");
}

std::string Questions::twiceTheSteps() const {
    const Outlook longer = predictor_.outlookOf(stretchedTo(2 * steps_));
    const Estimate gain = gainOver(outlook_, longer);
    return cat("Twice the steps would end at ", lossText(longer.last().value), ", and ",
               gain.value < 0 ? "lose " : "gain ", gainText(gain), ".");
}

std::string Questions::arrivalAt(double loss) const {
    constexpr Step mostTimes = 30;
    const auto firstStep = [&](double side) -> std::optional<Step> {
        const auto found = std::ranges::find_if(
            outlook_.losses, [&](const Estimate& one) { return one.value + side * one.reach <= loss; });
        return found == outlook_.losses.end()
                   ? std::nullopt
                   : std::optional(outlook_.steps[static_cast<std::size_t>(found - outlook_.losses.begin())]);
    };
    if (const std::optional<Step> step = firstStep(0)) {
        const auto near = [](Step one) {
            return grouped(std::llround(roundToDigits(static_cast<double>(one + 1), 3)));
        };
        const std::optional<Step> latest = firstStep(1);
        return *step == outlook_.steps.front()
                   ? cat("By step ", near(*step), ".")
                   : cat("At about step ", near(*step), ", between ", near(firstStep(-1).value_or(*step)),
                         " and ", latest ? near(*latest) : "not at all", ".");
    }
    // Of runs with the same shape, since a longer one cools down later.
    const double offset = outlook_.last().value - predictor_.lastLossOf(design_);
    const auto reaches = [&](Step steps) {
        return predictor_.lastLossOf(stretchedTo(steps)) + offset <= loss;
    };
    Step enough = mostTimes * steps_;
    if (!reaches(enough)) {
        return cat("Not by this shape, even in ", mostTimes, " times the steps.");
    }
    for (Step tooFew = steps_; 200 * (enough - tooFew) > enough && enough > tooFew + 1;) {
        const Step middle = (tooFew + enough) / 2;
        (reaches(middle) ? enough : tooFew) = middle;
    }
    return cat("Not in this run. One of about ", aboutSteps(enough), " steps would end there, ± ",
               gapText(predictor_.outlookOf(stretchedTo(enough)).last().reach, 2), ".");
}

} // namespace lrlab

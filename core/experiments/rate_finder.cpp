#include "core/experiments/rate_finder.h"

#include "core/analysis/smoothing.h"
#include "core/base/input_error.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace lrlab {
namespace {

/// The engine is let go this far at a time, so where a sweep ends does not depend on timing.
constexpr Step stride = 5;
constexpr Step shortestTrial = 150;

} // namespace

std::optional<double> RateFinder::Trial::loss() const {
    const RunRecord& record = run->record();
    if (!record.isComplete()) {
        return std::nullopt;
    }
    return record.score().value_or(std::numeric_limits<double>::infinity());
}

RateFinder::RateFinder(PlanPtr design, SendRequest send, const SweepOptions& options,
                       const std::optional<Branch>& shortcut)
    : design_(std::move(design)), send_(std::move(send)), options_(checkSweep(options)),
      values_(sweptValues(options)) {
    // With no data, no seed changes anything.
    seeds_ = learnsFromData(trainableTask(*design_).model) ? options.seeds : 1;
    if (options.from > design_->timeline.steps) {
        throw InputError("from-step", cat("the run has ", counted(design_->timeline.steps, "step"), ", got ",
                                          options.from));
    }
    const PlanPtr first = sweepPlan(*design_, options_);
    variable_ = findVariable(*design_, options.variable);
    for (Step seed = 0; seed < seeds_; ++seed) {
        sweepPlans_.push_back(makePlan(withSeed(first->project, laterSeed(*design_, seed))));
    }
    for (const double value : options.overlayValues) {
        under("overlay", [&] {
            const PlanPtr varied = makePlan(findVariable(*design_, options.overlay).set(*design_, value));
            sweepPlans_.push_back(sweepPlan(*varied, options_));
        });
    }
    if (options.from == 0) {
        addSweeps();
        return;
    }
    trunk_ = runToCheckpoint(design_, options.from, send_, shortcut);
    queue().add(trunk_, [this](const Run& run) {
        if (!run.record().checkpoint.empty() && !stopped()) {
            addSweeps();
        }
    });
}

RunPtr RateFinder::makeRun(PlanPtr plan, bool validate) const {
    RunOptions options{.validate = validate, .shareCores = true};
    if (trunk_) {
        options.branch = Branch{trunk_.get(), options_.from};
    }
    return std::make_shared<Run>(std::move(plan), send_, std::move(options));
}

void RateFinder::addSweeps() {
    stage_ = Stage::Sweeps;
    std::ranges::for_each(sweepPlans_, [this](const PlanPtr& plan) { addSweep(plan); });
}

void RateFinder::addSweep(const PlanPtr& plan) {
    const RunPtr& run = sweeps_.emplace_back(makeRun(plan, options_.byValidation));
    holds_[run->id()] = stride;
    run->holdAt(options_.from + stride);
    queue().add({.make = [made = run] { return made; },
                 .steps = options_.steps,
                 .onNews = [this](Run& sweep) { steerSweep(sweep); }});
}

void RateFinder::steerSweep(Run& run) {
    if (run.done()) {
        const bool seedsDone = std::ranges::all_of(std::span(sweeps_).first(seeds_), &Run::done);
        if (seedsDone && stage_ == Stage::Sweeps && options_.trials && !stopped()) {
            beginTrials();
        }
        return;
    }
    const auto held = holds_.find(run.id());
    if (held == holds_.end() || run.record().steps() < options_.from + held->second || stopped()) {
        return;
    }
    Step& hold = held->second;
    const Sweep curve = sweepOf(run);
    const bool inRange = hold < options_.steps;
    if (!hasBlownUp(curve, options_.stopFactor) && (inRange || suggestPeak(curve).wantsHigherRates)) {
        hold = inRange ? std::min(hold + stride, options_.steps) : hold + stride;
        run.holdAt(options_.from + hold);
    } else {
        holds_.erase(held);
        run.stop();
    }
}

bool RateFinder::sweptAlone() const {
    return options_.variable.starts_with("lr/") &&
           std::ranges::count_if(design_->groups,
                                 [](const GroupPlan& group) { return group.thawsAt != never; }) > 1;
}

void RateFinder::beginTrials() {
    // From step 0 even when the sweep starts later, where what is left to fall is lost in the batches' noise.
    const Numbers& losses = sweeps_.front()->record().loss();
    const Suggestion rough = fromSweeps();
    // A model that is slow to start shows no valley in a short sweep, and may still learn in a trial.
    const std::optional<double> guess = rough.limit ? *rough.limit / 10 : rough.peak;
    if (losses.empty() || (options_.sweepsRate() && !guess)) {
        return;
    }
    search_ = {options_.spacing(), options_.start, options_.end, false, losses.front()};
    if (guess) {
        // On the measured tasks, the best of short runs lay from a fifth of the sweeps' guess to ten times
        // it. A group that was swept alone wants less once the others train beside it.
        const auto [below, above] = sweptAlone() ? std::pair(60.0, 1.5) : std::pair(2.2, 7.0);
        search_ = {Spacing::Log, roundToDigits(*guess / below, 2), roundToDigits(*guess * above, 2), true,
                   median(std::span(losses).first(std::min<std::size_t>(5, losses.size())))};
        // With no valley to go by, a fall has to be more than luck.
        search_.startingLoss -= rough.limit ? 0.05 * std::abs(search_.startingLoss) : 0;
    }
    Step swept = 0;
    for (const RunPtr& run : std::span(sweeps_).first(seeds_)) {
        swept += run->record().steps() - options_.from;
    }
    trialSteps_ = std::min(design_->timeline.steps, std::clamp((mostSteps - swept) / TrialSearch::mostTrials,
                                                               shortestTrial, longestTrial));
    // A whole run has more steps in which to be unlucky than a trial that got away with its rate.
    search_.margin =
        guess && learnsFromData(design_->project.model) && trialSteps_ < design_->timeline.steps ? 2.5 : 1;
    stage_ = Stage::Trials;
    addTrials();
}

void RateFinder::addTrials() {
    for (const double value : search_.next(trialResults())) {
        try {
            const PlanPtr plan =
                squeezedPlan(*makePlan(variable_.set(*design_, value)), trialSteps_, options_.from);
            trials_.push_back({value, makeRun(plan, true)});
        } catch (const InputError&) {
            // Some schedules cannot be squeezed or scaled that far. The answer then rests on what did run.
            continue;
        }
        queue().add(trials_.back().run, [this](const Run&) {
            if (trialResults().size() == trials_.size() && !stopped()) {
                addTrials();
            }
        });
    }
}

std::vector<TrialResult> RateFinder::trialResults() const {
    std::vector<TrialResult> results;
    for (const Trial& trial : trials_) {
        if (const auto loss = trial.loss()) {
            results.push_back({trial.value, *loss});
        }
    }
    return results;
}

Sweep RateFinder::sweepOf(const Run& run) const {
    const RunRecord& record = run.record();
    Sweep sweep;
    const auto add = [&](Step step, double loss) {
        if (step >= options_.from) {
            sweep.rates.push_back(values_[step - options_.from]);
            sweep.losses.push_back(loss);
        }
    };
    if (!options_.byValidation) {
        for (Step step = options_.from; step < record.steps(); ++step) {
            add(step, record.loss()[step]);
        }
        return sweep;
    }
    const Series& validated = record.series(metric::validationLoss);
    for (Step i = 0; i < validated.size(); ++i) {
        add(validated.stepAt(i), validated.values()[i]);
    }
    if (record.status == RunStatus::Diverged) {
        add(record.steps() - 1, record.loss().back());
    }
    return sweep;
}

std::vector<Sweep> RateFinder::sweeps() const {
    std::vector<Sweep> curves;
    for (Step seed = 0; seed < std::min(seeds_, std::ssize(sweeps_)); ++seed) {
        if (sweeps_[seed]->started()) {
            curves.push_back(sweepOf(*sweeps_[seed]));
        }
    }
    return curves;
}

std::vector<Sweep> RateFinder::overlays() const {
    std::vector<Sweep> curves;
    for (Step i = seeds_; i < std::ssize(sweeps_); ++i) {
        curves.push_back(sweepOf(*sweeps_[i]));
    }
    return curves;
}

Step RateFinder::stepsUsed() const {
    const auto own = [](const RunPtr& run) {
        return run ? run->record().steps() - run->inheritedSteps() : 0;
    };
    Step steps = own(trunk_);
    for (const RunPtr& run : sweeps_) {
        steps += own(run);
    }
    for (const Trial& trial : trials_) {
        steps += own(trial.run);
    }
    return steps;
}

RangeTest RateFinder::report() const {
    RangeTest test{.design = design_,
                   .startEdition = startEdition_,
                   .options = options_,
                   .label = variable_.label,
                   .stage = stage_,
                   .sweeps = sweeps(),
                   .overlays = overlays(),
                   .trialSteps = trialSteps_,
                   .suggestion = suggestion(),
                   .done = done(),
                   .failed = failure() != nullptr};
    for (const Trial& trial : trials_) {
        const Numbers& all = trial.run->record().loss();
        test.trials.push_back(
            {trial.value, {all.begin() + std::min(options_.from, std::ssize(all)), all.end()}, trial.loss()});
        test.seconds += trial.run->record().seconds;
    }
    for (const RunPtr& run : sweeps_) {
        test.seconds += run->record().seconds;
    }
    return test;
}

Suggestion RateFinder::fromSweeps() const {
    if (sweeps_.empty()) {
        return {.reason = trunk_->record().status == RunStatus::Diverged
                              ? cat("The run diverges before step ", grouped(options_.from), ".")
                              : "The sweep has not begun."};
    }
    if (!options_.sweepsRate()) {
        return {.reason = cat("The loss falls as training goes on, whatever the ", variable_.name,
                              ", so only trials can choose a value.")};
    }
    std::vector<Sweep> whole;
    for (const RunPtr& run : std::span(sweeps_).first(seeds_)) {
        // One that the user cut short says less than one that ran its course.
        if (run->done() && (run->record().status != RunStatus::Stopped || !holds_.contains(run->id()))) {
            whole.push_back(sweepOf(*run));
        }
    }
    Suggestion found = suggestPeak(whole.empty() ? sweepOf(*sweeps_.front()) : rankedSweep(whole, 0.5));
    // A seed that ends early can hide from the median a turn that the others saw.
    for (const Sweep& sweep : whole) {
        if (const Suggestion own = found.wantsHigherRates ? suggestPeak(sweep) : Suggestion(); own.peak) {
            found = own;
        }
    }
    return found;
}

double RateFinder::lengthFactor() const {
    double power = 0;
    double parameters = 0;
    for (const GroupPlan& group : design_->groups) {
        if (group.thawsAt != never &&
            (options_.variable == "lr" || options_.variable == "lr/" + group.name)) {
            parameters += parameterCount(group.parameters);
            power += parameterCount(group.parameters) *
                     stageAt(group.stages, options_.from > 0 ? options_.from : group.thawsAt)
                         .kind()
                         .traits.lengthPower;
        }
    }
    // The fall comes from the noise of batches, which a surface lacks.
    if (parameters == 0 || !learnsFromData(design_->project.model)) {
        return 1;
    }
    return std::pow(static_cast<double>(trialSteps_) / static_cast<double>(design_->timeline.steps),
                    power / parameters);
}

Suggestion RateFinder::fromTrials(const GoodStretch& stretch) const {
    const std::string trials =
        cat("Your schedule's ", counted(std::ssize(trialResults()), "trial"),
            trialSteps_ < design_->timeline.steps ? cat(", squeezed to ", trialSteps_, " steps,") : "");
    if (!stretch.endsBelow && !stretch.endsAbove) {
        return {.reason = cat(trials, " ended alike from ", brief(stretch.low), " to ", brief(stretch.high),
                              ", so they favour no value.")};
    }
    const double factor = lengthFactor();
    const auto tidy = [&](double value) { return tidyValue(search_.spacing, value, 2); };
    Suggestion found{tidy(stretch.middle * factor), tidy(stretch.low * factor), tidy(stretch.high * factor)};
    found.confirmed = stretch.bracketed;
    found.reason =
        cat(trials, " did best from ", brief(tidy(stretch.low), 6), " to ", brief(tidy(stretch.high), 6));
    if (stretch.cliff) {
        found.reason =
            cat(trials, " did best at ", brief(stretch.best), " but broke down at ", brief(*stretch.cliff),
                ", so ", brief(tidy(stretch.low)), " to ", brief(tidy(stretch.high)), " keeps clear of that");
    } else if (stretch.best < stretch.low || stretch.best > stretch.high) {
        found.reason += cat(", and as well at ", brief(stretch.best), " alone");
    }
    if (!stretch.bracketed) {
        found.reason += cat(", and ", stretch.endsBelow ? "higher" : "lower", " values were not tried");
    }
    if (factor < 0.95) {
        found.reason +=
            cat(". Longer runs want lower peaks, so the answer is ", brief(factor, 2), " times that");
    }
    found.reason += '.';
    return found;
}

Suggestion RateFinder::suggestion() const {
    const std::vector<TrialResult> results = trialResults();
    const bool searched = !trials_.empty() && results.size() == trials_.size() && !stopped();
    const std::optional<GoodStretch> stretch = search_.read(results);
    if (stretch && (searched || (stretch->bracketed && (stretch->endsBelow || stretch->endsAbove)))) {
        return fromTrials(*stretch);
    }
    if (searched) {
        return {.reason = cat("None of ", counted(std::ssize(results), "trial"),
                              " of your schedule brought the loss down.")};
    }
    Suggestion found = fromSweeps();
    if (!found.peak && stopped()) {
        return {.reason = "The test was stopped before it had an answer."};
    }
    found.reason += found.peak ? " No trial has confirmed it." : "";
    return found;
}

} // namespace lrlab

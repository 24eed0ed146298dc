#include "core/experiments/rate_finder.h"

#include "core/analysis/seed_results.h"
#include "core/analysis/smoothing.h"
#include "core/base/input_error.h"
#include "core/experiments/finder_budget.h"
#include "core/experiments/trial_verdict.h"
#include "core/project/edits.h"
#include "core/project/rate_offer.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace lrlab {
namespace {

/// The engine is let go this far at a time, so where a sweep ends does not depend on timing.
constexpr Step stride = 5;
constexpr double diverged = std::numeric_limits<double>::infinity();

} // namespace

RateFinder::RateFinder(PlanPtr design, SendRequest send, const SweepOptions& options,
                       const std::optional<Branch>& shortcut)
    : design_(std::move(design)), send_(std::move(send)), options_(checkSweep(options)),
      values_(sweptValues(options)) {
    trainableTask(*design_);
    seeds_ = sweptSeeds(*design_, options_);
    if (options.from > design_->timeline.steps) {
        throw InputError("from-step", cat("the run has ", counted(design_->timeline.steps, "step"), ", got ",
                                          options.from));
    }
    budget_ = budgetOf(*design_, options_);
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
        if (std::ranges::all_of(sweeps_, &Run::done) && stage_ == Stage::Sweeps && options_.trials &&
            !stopped()) {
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
    return options_.variable.starts_with("lr/") && trainedGroups(*design_).size() > 1;
}

std::optional<TrialSearch> RateFinder::firstSearch() const {
    // From step 0 even when the sweep starts later, where what is left to fall is lost in the batches' noise.
    const Numbers& losses = sweeps_.front()->record().loss();
    if (losses.empty()) {
        return std::nullopt;
    }
    if (!options_.sweepsRate()) {
        return TrialSearch{.spacing = options_.spacing(),
                           .first = options_.start,
                           .last = options_.end,
                           .lowest = options_.start,
                           .highest = options_.end,
                           .startingLoss = losses.front()};
    }
    const Suggestion rough = fromSweeps();
    // A model that is slow to start shows no valley in a short sweep, and may still learn in a trial.
    std::optional<double> guess = rough.limit ? *rough.limit / 10 : rough.peak;
    // On an easy task the loss never turns up, and on a very noisy one no fall shows.
    if (!guess && rough.wantsHigherRates && options_.mayWiden) {
        guess = typicalPeak(*design_, fastestGroup(*design_));
    }
    if (!guess) {
        return std::nullopt;
    }
    // On the measured tasks, the best of short runs lay from a fifth of the sweeps' guess to ten times it. A
    // group that was swept alone wants less once the others train beside it.
    const auto [below, above] = sweptAlone() ? std::pair(60.0, 1.5) : std::pair(2.2, 7.0);
    const double start = median(std::span(losses).first(std::min<std::size_t>(5, losses.size())));
    const bool hasData = learnsFromData(design_->project.model);
    return TrialSearch{
        .first = roundToDigits(*guess / below, 2),
        .last = roundToDigits(*guess * above, 2),
        // With no valley to go by, a fall has to be more than luck.
        .startingLoss = start - (rough.peak ? 0 : 0.05 * std::abs(start)),
        .negligible = (hasData ? 1e-4 : 1e-12) * std::abs(start),
        // A whole run has more steps in which to be unlucky than a trial that got away with its rate.
        .margin = hasData && design_->timeline.steps > TrialLadder::firstLength ? 2.5 : 1};
}

void RateFinder::beginTrials() {
    const std::optional<TrialSearch> search = firstSearch();
    if (!search) {
        return;
    }
    const bool hasData = learnsFromData(design_->project.model);
    TrialLadder::Terms terms{.runSteps = design_->timeline.steps,
                             .budget = budget_ - stepsUsed(),
                             .firstBudget =
                                 std::min(budget_, budgetForFirstTrials(*design_, options_)) - stepsUsed(),
                             .first = *search,
                             .seedsDiffer = hasData};
    if (options_.sweepsRate()) {
        GroupIndices swept = trainedGroups(*design_);
        std::erase_if(swept, [this](std::size_t group) {
            return options_.variable != "lr" && options_.variable != "lr/" + design_->groups[group].name;
        });
        // The fall comes from the noise of batches, which a surface lacks.
        terms.expected = {hasData ? usualLengthPower(*design_, swept, options_.from) : 0, 0.2};
        terms.mayOverfit = mayOverfit(*design_);
        // Where even a short trial sees each row twice, the measured tables' best peaks fell this fast.
        if (terms.mayOverfit && 2 * design_->timeline.stepsPerEpoch.value_or(0) <= TrialLadder::firstLength) {
            terms.expected->power = std::max(terms.expected->power, 0.7);
        }
    }
    terms.offersRemedies =
        options_.variable == "lr" && options_.from == 0 && design_->taskInfo.data.validationRows > 0;
    if (terms.offersRemedies && variableNamed(*design_, "weight_decay")) {
        terms.curingDecay = [design = design_](double peak) { return curingDecay(*design, peak); };
    }
    ladder_.emplace(std::move(terms));
    stage_ = Stage::Trials;
    addTrials();
}

PlanPtr RateFinder::planOf(const TrialSetup& setup) const {
    const Project project = setup.decay ? withRemedy(*design_, {setup.steps, setup.value, setup.decay})
                                        : variable_.set(*design_, setup.value);
    return squeezedPlan(*makePlan(withSeed(project, laterSeed(*design_, setup.seed))), setup.steps,
                        options_.from);
}

void RateFinder::addTrials() {
    const std::size_t before = trials_.size();
    while (trials_.size() == before && !ladder_->isOver()) {
        for (const TrialSetup& setup : ladder_->next()) {
            try {
                queue().add(
                    {.make = [run = makeRun(planOf(setup), true)] { return run; },
                     .steps = setup.steps,
                     .onNews = [this, index = trials_.size()](Run& run) { followTrial(index, run); }});
                trials_.push_back({setup});
                trialCosts_.emplace_back();
            } catch (const InputError&) {
                // Some schedules cannot be squeezed or scaled that far.
                ladder_->add({setup, diverged, diverged});
            }
        }
    }
}

void RateFinder::followTrial(std::size_t index, const Run& run) {
    const RunRecord& record = run.record();
    RangeTest::Trial& trial = trials_[index];
    trialCosts_[index] = {record.steps() - run.inheritedSteps(), record.seconds};
    const std::span losses = std::span(record.loss()).subspan(std::min(options_.from, record.steps()));
    const Step width = trial.stepsEach();
    for (Step first = width * std::ssize(trial.losses); first + width <= std::ssize(losses); first += width) {
        trial.losses.push_back(mean(losses.subspan(first, width)));
    }
    if (!record.isComplete()) {
        return;
    }
    trial.loss = record.score().value_or(diverged);
    ladder_->add({trial.setup, *trial.loss, lateTrainingLoss(record).value_or(diverged)});
    if (std::ranges::all_of(trials_, [](const RangeTest::Trial& one) { return one.loss.has_value(); }) &&
        !stopped()) {
        addTrials();
    }
}

Progress RateFinder::progress() const {
    const Step before = ladder_ ? budget_ - ladder_->terms().budget : 0;
    return progressTowards(ladder_ ? before + ladder_->expectedSteps() : 0);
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
    for (const auto& [taken, seconds] : trialCosts_) {
        steps += taken;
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
                   .trials = trials_,
                   .suggestion = suggestion(),
                   .done = done(),
                   .failed = failure() != nullptr};
    for (const auto& [taken, seconds] : trialCosts_) {
        test.seconds += seconds;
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

Suggestion RateFinder::suggestion() const {
    const std::optional<Suggestion> verdict = ladder_ ? verdictOf(*ladder_) : std::nullopt;
    if (!verdict && !trials_.empty() && ladder_->isOver()) {
        return {.reason = cat("None of ", counted(std::ssize(trials_), "trial"),
                              " of your schedule brought the loss down.")};
    }
    Suggestion found = verdict ? *verdict : fromSweeps();
    if (!found.peak) {
        return stopped() ? Suggestion{.reason = "The test was stopped before it had an answer."} : found;
    }
    found.reason += verdict ? "" : " No trial has checked it.";
    if (!found.confirmed) {
        const Step least = budgetForWholeRuns(*design_, options_);
        const bool ranOut = ladder_ && ladder_->isOver();
        found.stepsToConfirm = std::max(least, ranOut ? budget_ + 3 * design_->timeline.steps : 0);
        found.reason +=
            cat(" Confirming it with whole runs takes about ", counted(found.stepsToConfirm, "step"), '.');
    }
    return found;
}

} // namespace lrlab

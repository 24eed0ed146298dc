#include "core/tuning/tune_search.h"

#include "core/analysis/length_trend.h"
#include "core/analysis/smoothing.h"
#include "core/base/input_error.h"
#include "core/experiments/sweep_plans.h"
#include "core/project/differences.h"
#include "core/project/edits.h"
#include "core/project/rate_offer.h"
#include "core/tuning/tune_settings.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace lrlab {
namespace {

struct Scored {
    TuneDesign design;
    double loss = std::numeric_limits<double>::infinity();
};

/// The search for one shape's and optimizer's best peak.
struct PeakLine {
    TuneDesign design;
    TrialSearch search;
    Step mostTrials = 0;
    /// By rising peak.
    std::vector<TrialResult> results;

    std::vector<TrialResult> judged() const { return search.withoutFlukes(results); }

    Scored best() const {
        const std::vector<TrialResult> all = judged();
        const auto lowest = std::ranges::min_element(all, {}, &TrialResult::loss);
        return lowest == all.end() ? Scored{design} : Scored{design.at(lowest->value), lowest->loss};
    }
};

/// Null when the design makes no valid project.
PlanPtr validPlan(const Plan& own, const TuneDesign& design) {
    try {
        return makePlan(tunedProject(own, design));
    } catch (const InputError&) {
        return nullptr;
    }
}

/// The mean rate over the peak.
double fullnessOf(const Plan& plan) {
    const Curve& rate = plan.rate(fastestGroup(plan)).curve;
    constexpr Step samples = 200;
    double sum = 0;
    for (Step i = 0; i < samples; ++i) {
        sum += rate.at((2 * i + 1) * rate.steps() / (2 * samples));
    }
    return sum / samples / rate.peak();
}

class DesignSearch {
public:
    DesignSearch(const Plan& own, const TuneOptions& options, const TuneOutcomes& outcomes);

    TuneState run();

private:
    // Each of these returns false while it waits for trials.
    bool scout();
    bool compareOptimizers();
    bool compareShapes();
    bool refine();
    bool holdFinals();
    bool bracket(std::span<PeakLine> lines, Step steps, Step seeds);
    /// The leader gives way to the best of these, if that is clearly better. Those past the budget are left
    /// out.
    bool challenge(const std::vector<TuneDesign>& designs);
    bool walk(const std::function<std::vector<TuneDesign>()>& neighbours);

    TuneDesign pilotOf(const std::string& optimizer) const;
    PeakLine lineAround(const TuneDesign& design, double peak) const;
    std::vector<TuneDesign> neighboursIn(const TuneSetting& setting) const;
    std::vector<TuneDesign> decayedDesigns() const;
    std::vector<Scored> contenders() const;
    TrialSearch scaledTo(double best, TrialSearch search = {}) const;
    double tolerance(double best) const { return scaledTo(best).tolerance(best); }
    TuneReport report(TuneReport::Stage stage) const;

    const Plan& own_;
    const TuneOptions& options_;
    TrialBook book_;
    Step budget_;
    /// All that comes before the finals gets this many steps, in trials of `trialSteps_` under `seeds_`
    /// seeds.
    Step searchBudget_;
    Step trialSteps_;
    Step seeds_;
    bool isAmple_;
    std::vector<PeakLine> scouts_;
    /// Each optimizer's pilot, and then the other shapes.
    std::vector<PeakLine> lines_;
    std::optional<Scored> unchanged_;
    Scored leader_;
    std::map<TuneDesign, Numbers> finals_;
};

DesignSearch::DesignSearch(const Plan& own, const TuneOptions& options, const TuneOutcomes& outcomes)
    : own_(own), options_(options), book_(outcomes), budget_(tuneBudget(own, options)) {
    const Step run = own.timeline.steps;
    searchBudget_ = budget_ - run * std::clamp<Step>(budget_ / run / 3, 4, 40);
    const Step trials = (options.varies(shapeOption) ? 26 : 14) + 6 * std::ssize(options.rivals);
    trialSteps_ = 4 * searchBudget_ >= 3 * trials * run ? run : std::max<Step>(1, searchBudget_ / trials);
    isAmple_ = searchBudget_ >= 5 * trials * run / 2;
    seeds_ = searchBudget_ >= 5 * trials * run && learnsFromData(own.project.model) ? 2 : 1;
}

TrialSearch DesignSearch::scaledTo(double best, TrialSearch search) const {
    // The validation loss may never get under the first training loss.
    search.startingLoss =
        std::isfinite(best) ? std::max(book_.startingLoss(), best + 0.1 * std::abs(best) + 1e-12) : 0;
    return search;
}

TuneDesign DesignSearch::pilotOf(const std::string& optimizer) const {
    const OptimizerKind& kind = optimizer.empty()
                                    ? own_.groups[fastestGroup(own_)].stages.front().kind()
                                    : optimizerKind(Spec(findKind(optimizerKinds(), optimizer)));
    TuneDesign pilot{.optimizer = optimizer, .peak = designPeak(own_)};
    if (options_.varies(shapeOption)) {
        pilot.shape = kind.traits.wantsConstantRate ? "constant" : "linear";
    }
    return pilot;
}

PeakLine DesignSearch::lineAround(const TuneDesign& design, double peak) const {
    return {design,
            {.first = roundToDigits(peak / 2, 2),
             .last = roundToDigits(peak * 2, 2),
             .opening = 3,
             .halvings = isAmple_ ? 1 : 0,
             .isShort = !isAmple_},
            isAmple_ ? 6 : 5};
}

bool DesignSearch::bracket(std::span<PeakLine> lines, Step steps, Step seeds) {
    for (bool asked = true; asked;) {
        asked = false;
        for (PeakLine& line : lines) {
            const Step room = std::min(line.mostTrials - std::ssize(line.results),
                                       (searchBudget_ - book_.spent()) / (steps * seeds));
            line.search = scaledTo(line.best().loss, line.search);
            for (const double peak : line.search.next(line.judged(), room)) {
                asked = true;
                if (const auto losses = book_.losses(line.design.at(peak), steps, 0, seeds)) {
                    line.results.insert(std::ranges::lower_bound(line.results, peak, {}, &TrialResult::value),
                                        {peak, mean(*losses)});
                }
            }
        }
        if (!book_.wanted().empty()) {
            return false;
        }
    }
    return true;
}

bool DesignSearch::compareOptimizers() {
    const TuneDesign unchanged{.peak = designPeak(own_)};
    if (book_.spent() + trialSteps_ * seeds_ <= searchBudget_) {
        if (const auto losses = book_.losses(unchanged, trialSteps_, 0, seeds_)) {
            unchanged_ = Scored{unchanged, mean(*losses)};
        }
    }
    return bracket(lines_, trialSteps_, seeds_);
}

bool DesignSearch::scout() {
    Strings optimizers = options_.rivals;
    optimizers.insert(optimizers.begin(), "");
    for (const std::string& optimizer : optimizers) {
        const TuneDesign pilot = pilotOf(optimizer);
        const PlanPtr plan = validPlan(own_, pilot);
        const std::size_t group = plan ? fastestGroup(*plan) : 0;
        const double typical =
            plan ? typicalPeak(*plan, group) * designPeak(*plan) / plan->peakRate(group) : 0;
        const double middle = roundToDigits(typical > 0 ? typical : pilot.peak, 2);
        scouts_.push_back({pilot, {.first = middle / 100, .last = middle * 10, .halvings = 2}, 10});
    }
    if (!bracket(scouts_, std::max(trialSteps_ / 6, std::min<Step>(trialSteps_ / 3 + 1, 50)), 1)) {
        return false;
    }
    for (const PeakLine& scouted : scouts_) {
        const double peak = scouted.best().design.peak;
        PeakLine& line = lines_.emplace_back(lineAround(scouted.design, peak));
        // A run that overfits wants a far lower peak than its scouts, and may have a second valley.
        line.search.isShort = false;
        line.mostTrials = isAmple_ ? 11 : 7;
        if (isAmple_) {
            line.search.first = roundToDigits(peak / 27, 2);
            line.search.last = roundToDigits(peak * 9, 2);
            line.search.opening = 6;
        }
    }
    return true;
}

bool DesignSearch::compareShapes() {
    // Only the leading optimizer gets every shape.
    const auto lossOf = [](const PeakLine& line) { return line.best().loss; };
    const TuneDesign ownPilot = lines_.front().best().design;
    const TuneDesign pilot = std::ranges::min(lines_, {}, lossOf).best().design;
    const std::size_t pilots = lines_.size();
    const auto addShape = [&](const TuneDesign& from, const std::string& shape) {
        const TuneDesign design{shape, from.optimizer, from.peak};
        const PlanPtr before = validPlan(own_, from);
        const PlanPtr plan = validPlan(own_, design);
        const auto isAlike = [&](const PeakLine& line) {
            const PlanPtr other = validPlan(own_, line.design.at(from.peak));
            return other && differencesOf({plan.get(), other.get()}).empty();
        };
        if (before && plan && std::ranges::none_of(lines_, isAlike)) {
            // It starts where its rates add up as the pilot's do.
            const double factor = std::clamp(fullnessOf(*before) / fullnessOf(*plan), 0.25, 4.0);
            lines_.push_back(lineAround(design, from.peak * factor));
        }
    };
    addShape(ownPilot, "");
    // The constant comes last, as the one to go without on a tight budget.
    for (std::size_t i = 1; i <= usualShapes().size() && options_.varies(shapeOption); ++i) {
        addShape(pilot, usualShapes()[i % usualShapes().size()]);
    }
    return bracket(std::span(lines_).subspan(pilots), trialSteps_, seeds_);
}

bool DesignSearch::challenge(const std::vector<TuneDesign>& designs) {
    Scored best;
    for (const TuneDesign& design : designs) {
        if (book_.spent() + trialSteps_ * seeds_ > searchBudget_) {
            break;
        }
        if (const auto losses = book_.losses(design, trialSteps_, 0, seeds_);
            losses && mean(*losses) < best.loss) {
            best = {design, mean(*losses)};
        }
    }
    // A smaller gain is mostly luck, and not worth a setting more.
    if (book_.wanted().empty() && best.loss < leader_.loss - tolerance(leader_.loss) / 20) {
        leader_ = best;
    }
    return book_.wanted().empty();
}

bool DesignSearch::walk(const std::function<std::vector<TuneDesign>()>& neighbours) {
    for (TuneDesign from; std::exchange(from, leader_.design) != leader_.design;) {
        if (!challenge(neighbours())) {
            return false;
        }
    }
    return true;
}

std::vector<TuneDesign> DesignSearch::neighboursIn(const TuneSetting& setting) const {
    const PlanPtr plan = validPlan(own_, leader_.design);
    const std::optional<double> now = plan ? setting.valueIn(*plan) : std::nullopt;
    if (!now) {
        return {};
    }
    Numbers ladder = setting.ladder(*plan);
    // A share of the run is rounded to whole steps.
    const auto isNear = [](double value, double to) {
        return std::abs(value - to) <= 0.2 * std::min(to, std::abs(1 - to));
    };
    std::erase_if(ladder, [&](double value) { return isNear(value, *now); });
    const auto above = std::ranges::upper_bound(ladder, *now) - ladder.begin();
    std::vector<TuneDesign> designs;
    for (const std::ptrdiff_t rung : {above, above - 1}) {
        if (rung >= 0 && rung < std::ssize(ladder)) {
            TuneDesign design = leader_.design.at(
                roundToDigits(leader_.design.peak * setting.peakFactor(*plan, ladder[rung]), 2));
            design.settings.erase(setting.name);
            // The way back leads to a design that has been tried.
            if (const PlanPtr plain = validPlan(own_, design);
                !plain || !isNear(ladder[rung], setting.valueIn(*plain).value_or(-1))) {
                design.settings[setting.name] = ladder[rung];
            }
            designs.push_back(design);
        }
    }
    return designs;
}

std::vector<TuneDesign> DesignSearch::decayedDesigns() const {
    // Where a low peak is all that holds overfitting back, a high one does better only together with a decay.
    const auto isLeaders = [this](const PeakLine& line) {
        return line.design.optimizer == leader_.design.optimizer;
    };
    const double peak = std::ranges::find_if(scouts_, isLeaders)->best().design.peak;
    const PlanPtr plan = validPlan(own_, leader_.design);
    std::vector<TuneDesign> designs;
    if (options_.varies("weight_decay") && peak > 3 * leader_.design.peak && plan &&
        variableNamed(*plan, "weight_decay")) {
        for (const double factor : {0.5, 2.0}) {
            designs.push_back(leader_.design.at(peak));
            designs.back().settings["weight_decay"] = roundToDigits(factor * curingDecay(*plan, peak), 1);
        }
    }
    return designs;
}

bool DesignSearch::refine() {
    const std::vector<Scored> all = contenders();
    leader_ = all.empty() ? Scored() : all.front();
    if (!std::isfinite(leader_.loss) || !challenge(decayedDesigns())) {
        return book_.wanted().empty();
    }
    const auto nearPeaks = [this] {
        const TuneDesign& design = leader_.design;
        return std::vector{design.at(roundToDigits(design.peak / 1.4, 2)),
                           design.at(roundToDigits(design.peak * 1.4, 2))};
    };
    for (TuneDesign from; std::exchange(from, leader_.design) != leader_.design;) {
        for (const TuneSetting& setting : tuneSettings()) {
            if (options_.varies(setting.name) && !walk([&] { return neighboursIn(setting); })) {
                return false;
            }
        }
        if (!walk(nearPeaks)) {
            return false;
        }
    }
    return true;
}

std::vector<Scored> DesignSearch::contenders() const {
    std::vector<Scored> all;
    const auto add = [&](const Scored& one) {
        if (std::ranges::count(all, one.design, &Scored::design) == 0) {
            all.push_back(one);
        }
    };
    for (const PeakLine& line : lines_) {
        if (!line.results.empty()) {
            add(line.best());
        }
    }
    if (unchanged_) {
        add(*unchanged_);
    }
    if (std::isfinite(leader_.loss)) {
        add(leader_);
    }
    std::ranges::stable_sort(all, {}, &Scored::loss);
    return all;
}

bool DesignSearch::holdFinals() {
    const Step runs = (budget_ - book_.spent()) / own_.timeline.steps;
    std::vector<Scored> finalists = contenders();
    // The user's design is among them, so that luck in the search cannot make it worse, unless it is
    // hopeless.
    const TuneDesign unchanged{.peak = designPeak(own_)};
    const bool defends =
        unchanged_ && std::isfinite(unchanged_->loss) &&
        (trialSteps_ < own_.timeline.steps ||
         unchanged_->loss <= std::midpoint(leader_.loss, scaledTo(leader_.loss).startingLoss));
    std::erase_if(finalists,
                  [&](const Scored& one) { return !std::isfinite(one.loss) || one.design == unchanged; });
    finalists.resize(
        std::min<Step>(std::ssize(finalists), std::clamp<Step>(runs / 4, 2, 5) - (defends ? 1 : 0)));
    while (finalists.size() > 2 && finalists.back().loss > leader_.loss + 3 * tolerance(leader_.loss)) {
        finalists.pop_back();
    }
    if (defends) {
        finalists.push_back(*unchanged_);
    }
    for (const Scored& finalist : finalists) {
        const Step seeds = std::min<Step>(10, runs / std::ssize(finalists));
        if (const auto losses = book_.losses(finalist.design, own_.timeline.steps, seeds_, seeds)) {
            finals_[finalist.design] = *losses;
        }
    }
    return book_.wanted().empty();
}

TuneReport DesignSearch::report(TuneReport::Stage stage) const {
    TuneReport report{.stage = stage, .trialSteps = trialSteps_};
    TrialBook book = book_;
    for (const Scored& one : contenders()) {
        TuneCandidate& candidate =
            report.candidates.emplace_back(TuneCandidate{tunedName(own_, one.design), one.design});
        candidate.isFinalist = stage == TuneReport::Stage::Done && finals_.contains(one.design);
        candidate.losses = candidate.isFinalist ? finals_.at(one.design)
                                                : book.losses(one.design, trialSteps_, 0, seeds_).value();
        const auto line =
            std::ranges::find(lines_, one.design, [](const PeakLine& of) { return of.best().design; });
        if (line != lines_.end()) {
            candidate.peaks = line->results;
        } else if (one.design.settings.empty() && intricacyOf(own_, one.design) > 0) {
            candidate.name += ", finer peak";
        }
    }
    judge(report, own_, std::isfinite(leader_.loss) ? tolerance(leader_.loss) : 0);
    return report;
}

TuneState DesignSearch::run() {
    using enum TuneReport::Stage;
    for (const auto& [stage, take] :
         {std::pair(Scouting, &DesignSearch::scout), std::pair(Shapes, &DesignSearch::compareOptimizers),
          std::pair(Shapes, &DesignSearch::compareShapes), std::pair(Refining, &DesignSearch::refine),
          std::pair(Finals, &DesignSearch::holdFinals)}) {
        if (!(this->*take)()) {
            return {report(stage), book_.wanted()};
        }
    }
    return {report(Done)};
}

} // namespace

TuneState searchDesigns(const Plan& own, const TuneOptions& options, const TuneOutcomes& outcomes) {
    return DesignSearch(own, options, outcomes).run();
}

PlanPtr trialPlan(const Plan& own, const TuneTrial& trial) {
    const PlanPtr whole = makePlan(withSeed(tunedProject(own, trial.design), laterSeed(own, trial.seed)));
    const LengthTrend trend{
        learnsFromData(own.project.model) ? usualLengthPower(*whole, trainedGroups(*whole)) : 0};
    const double peak = designPeak(*whole) * trend.factor(own.timeline.steps, trial.steps);
    return squeezedPlan(peak == designPeak(*whole) ? *whole : *makePlan(withDesignPeak(*whole, peak)),
                        trial.steps, 0);
}

} // namespace lrlab

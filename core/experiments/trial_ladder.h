#pragma once

#include "core/analysis/length_trend.h"
#include "core/analysis/trial_search.h"

#include <functional>
#include <map>

namespace lrlab {

/// A run of the design's own schedule, squeezed into `steps`.
struct TrialSetup {
    double value = 0;
    Step steps = 0;
    /// Counted from the design's own.
    Step seed = 0;
    /// In place of the design's.
    std::optional<double> decay;

    bool isPlain() const { return seed == 0 && !decay; }
};

struct TrialOutcome {
    TrialSetup setup;
    /// Both are infinite if it diverged.
    double loss = 0;
    double trainingLoss = 0;
};

/// Chooses a range test's trials: short ones first, and then ever longer ones around what those found, as far
/// towards the run's own length as the budget goes. It trains nothing itself.
class TrialLadder {
public:
    static constexpr Step firstTrials = 7;
    static constexpr Step firstLength = 180;
    /// With fewer whole runs, the best is seldom found between two others.
    static constexpr Step fewestWholeRuns = 4;

    struct Terms {
        Step runSteps = 0;
        /// For all trials, and for the first ones.
        Step budget = 0;
        Step firstBudget = 0;
        TrialSearch first;
        /// Empty where the best value is not taken to move with the length.
        std::optional<LengthTrend> expected;
        bool seedsDiffer = true;
        /// Then the best peak may fall as fast as the run grows, and faster.
        bool mayOverfit = false;
        /// It looks out for overfitting.
        bool offersRemedies = false;
        /// A decay that would hold a run with that peak in check; null where there is none to try.
        std::function<double(double peak)> curingDecay;
    };

    /// What the trials of one length say.
    struct Reading {
        Step steps = 0;
        Step trials = 0;
        GoodStretch stretch;
    };

    explicit TrialLadder(Terms terms);

    /// The trials to run now, once all earlier ones have been added; none at the end.
    std::vector<TrialSetup> next();
    void add(const TrialOutcome& outcome) { outcomes_.push_back(outcome); }

    const Terms& terms() const { return terms_; }
    bool isOver() const { return over_; }
    /// About how many steps it will take in all.
    Step expectedSteps() const;
    /// The shortest first. A length whose trials go on is left out until they lie on both sides of the best.
    std::vector<Reading> readings() const;
    /// Between the two longest readings, or as expected.
    LengthTrend trend() const;
    /// If the longest trials overfit, the reading of the shorter ones that shows it.
    std::optional<Reading> beforeOverfitting() const;
    /// The best in its good stretch, under the design's own seed and decay.
    TrialOutcome bestOf(const Reading& reading) const;
    /// Of the whole runs with another decay.
    std::optional<TrialOutcome> bestDecayed() const;
    double tolerance(double best) const { return fitted(terms_.first).tolerance(best); }

private:
    struct Rung {
        Step steps = 0;
        /// What all trials up to this rung's last may take.
        Step until = 0;
        TrialSearch search;
    };

    void planRungs();
    void open(Rung& rung) const;
    Step roomIn(const Rung& rung) const;
    /// With a starting loss that suits the outcomes of that length, or else of all.
    TrialSearch fitted(TrialSearch search, std::optional<Step> steps = {}) const;
    /// Each value's losses under its seeds, less each seed's luck.
    std::map<double, Numbers> evenLossesAt(Step steps) const;
    /// How much those differ, typically; 0 where nothing was repeated.
    double noiseAt(Step steps) const;
    /// A result for each value, from all its seeds.
    std::vector<TrialResult> resultsAt(Step steps) const;
    bool learnsByHeart(const TrialOutcome& longer, const TrialOutcome& shorter) const;
    /// A lower rate, while even the lowest overfits. The best of those may then be one that merely wrecks the
    /// model.
    std::optional<TrialSetup> underOverfitting(const Rung& rung) const;
    std::vector<TrialSetup> repeats(const Rung& rung) const;
    std::vector<TrialSetup> decayTrials() const;
    std::vector<TrialSetup> choose();

    Terms terms_;
    std::vector<Rung> rungs_;
    std::size_t current_ = 0;
    std::vector<TrialOutcome> outcomes_;
    /// How many there were when the current rung began.
    std::size_t openedAt_ = 0;
    Step spent_ = 0;
    bool curing_ = false;
    bool over_ = false;
};

} // namespace lrlab

#pragma once

#include "core/analysis/seed_spread.h"
#include "core/analysis/trial_search.h"
#include "core/tuning/tune_design.h"

namespace lrlab {

struct TuneCandidate {
    std::string name;
    TuneDesign design;
    /// One for each seed; infinite where it diverged.
    Numbers losses;
    /// Its losses are of whole runs under new seeds, and not those that it was chosen by.
    bool isFinalist = false;
    /// It is one of the leaders, if there are several that the seeds cannot tell apart.
    bool isTied = false;
    /// Its shape's loss at each peak that was tried, by rising peak; none for a refined design.
    std::vector<TrialResult> peaks;

    /// Of the seeds that did not diverge.
    Spread spread() const;
    Step diverged() const { return std::ssize(losses) - spread().count; }
};

/// What Tune has found so far. It needs no engine, so it is what views read and what is stored.
struct TuneReport {
    enum class Stage : std::uint8_t { Scouting, Shapes, Refining, Finals, Done };

    Stage stage = Stage::Scouting;
    /// The finalists first, and each lot by its losses.
    std::vector<TuneCandidate> candidates;
    /// Before the end, the best so far. Empty when nothing has trained.
    std::optional<std::size_t> best;
    bool withinNoise = false;
    /// Of the runs that the candidates were chosen by.
    Step trialSteps = 0;
    /// Empty before the end.
    std::string reason;
};

/// Puts the candidates in order, and chooses among them. A simpler design is preferred only if it is within
/// `tolerance` of the leader.
void judge(TuneReport& report, const Plan& own, double tolerance);

} // namespace lrlab

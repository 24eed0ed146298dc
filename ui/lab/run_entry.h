#pragma once

#include "core/experiments/retrainer.h"
#include "core/store/kept_run.h"

namespace lrlab::ui {

/// A run, and the design that it is drawn along.
struct ShownRun {
    RunPtr run;
    /// The run's own plan, or the longer design that it is a trial of.
    PlanPtr design;

    /// Where one of the run's steps lies in its design.
    Step designStep(Step step) const { return step * design->timeline.steps / run->plan()->timeline.steps; }
    Step runStep(Step designStep) const {
        return designStep * run->plan()->timeline.steps / design->timeline.steps;
    }
};

/// A card in the list of runs.
struct RunEntry : ShownRun, RunCard {
    /// Counts from 1. No two cards have the same.
    int number = 0;
    /// Its plan under other seeds, finished or to come.
    std::vector<RunPtr> repeats;
    /// It takes its turn in the lab's queue, and is not for edits to steer or for Train to stop.
    bool queued = false;
    /// Where its weights are, when it was read from disk.
    std::filesystem::path weightsFile;

    /// It follows the design on screen, so that its run is replaced at each edit.
    bool current = false;
    /// Train began its run, which edits may steer but which gets a card of its own when one replaces it.
    bool keepsRun = false;
    /// Its last complete run, or with none one that was cut short, until the one in progress has got as far.
    std::optional<ShownRun> ghost;
    /// How long the run in progress should take, when it is known to be short.
    std::optional<double> expectedSeconds;

    bool isTrial() const { return design != run->plan(); }
    /// Its run and those of its repeats that have come to an end of their own.
    std::vector<RunPtr> seeds() const {
        std::vector<RunPtr> all{run};
        std::ranges::copy_if(repeats, std::back_inserter(all),
                             [](const RunPtr& one) { return one->record().isComplete(); });
        return all;
    }
    /// Its repeats that are waiting or running.
    Step seedsToCome() const { return std::ranges::count(repeats, false, &Run::done); }
    bool hasWholeGhost() const { return ghost && ghost->run->done(); }
    /// True for a run that is over before its progress could be read.
    bool isBrief() const { return expectedSeconds.value_or(1) < 0.8; }
    /// The run to give figures of. Those of a brief run would only flicker until it has ended.
    const ShownRun& settled() const { return hasWholeGhost() && isBrief() ? *ghost : *this; }
    /// The run to draw. One that takes only a few frames is shown when it is whole.
    const ShownRun& drawn() const {
        return hasWholeGhost() && expectedSeconds.value_or(1) < 0.1 ? *ghost : *this;
    }
};

} // namespace lrlab::ui

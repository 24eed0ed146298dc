#pragma once

#include "core/client/run_queue.h"
#include "core/tuning/tune_search.h"

namespace lrlab {

/// Runs the trials that `searchDesigns` asks for. After a stop, `start` goes on with those that are left.
class Tuning final : public QueuedExperiment {
public:
    /// All that a tuning has found out.
    struct Record {
        TuneOptions options;
        /// Of the weights that its runs start from.
        std::string startEdition;
        TuneOutcomes outcomes;
        TuneReport report;
    };

    /// Throws an InputError as `checkTuning` does.
    Tuning(PlanPtr design, const TuneOptions& options, SendRequest send);
    /// One that was stored.
    Tuning(PlanPtr design, Record record, SendRequest send)
        : design_(std::move(design)), send_(std::move(send)), record_(std::move(record)) {}

    void start() override;
    Progress progress() const override;

    const PlanPtr& design() const { return design_; }
    const Record& record() const { return record_; }
    const TuneReport& report() const { return record_.report; }
    bool isFinished() const { return report().stage == TuneReport::Stage::Done; }
    /// By the trials that have ended.
    Step stepsUsed() const;
    double seconds() const;

private:
    void addTrials();
    void follow(const TuneTrial& trial, const Run& run);

    PlanPtr design_;
    SendRequest send_;
    Record record_;
    /// How many of the queue's trials have no outcome yet.
    std::size_t pending_ = 0;
    Step usedBeforeStart_ = 0;
};

} // namespace lrlab

#pragma once

#include "core/analysis/suggestion.h"
#include "core/experiments/run.h"

namespace lrlab {

struct SweepOptions {
    double start = 1e-7;
    double end = 1;
    Step steps = 200;
    /// Goes on to a hundred times `end` when the loss has not turned up by then.
    bool mayWiden = true;
};

/// Returns the options, or throws an InputError at `start`, `end` or `steps`.
SweepOptions checkSweep(const SweepOptions& options);

/// Smith's range test (arXiv:1506.01186): trains briefly as the rate grows, and reads a peak from the loss.
/// Rates are values of `designPeak`; the groups keep their ratios to it.
class RateFinder final : public Experiment {
public:
    /// Throws an InputError when the options are wrong or there is nothing to train.
    RateFinder(const Plan& design, SendRequest send, const SweepOptions& options = {});

    void start() override;
    void receive(const Event& event) override;
    void setPaused(bool paused) override { run_.setPaused(paused); }
    void stop() override { run_.stop(); }

    bool done() const override { return run_.done(); }
    bool paused() const override { return run_.paused(); }
    Progress progress() const override;
    const event::Failed* failure() const override { return run_.failure(); }

    const SweepOptions& options() const { return options_; }
    /// The curve so far.
    Sweep sweep() const;

private:
    bool shouldGoOn() const;

    SweepOptions options_;
    Curve rates_;
    Run run_;
    Step hold_ = 0;
    bool stopping_ = false;
};

} // namespace lrlab

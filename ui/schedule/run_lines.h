#pragma once

#include "core/analysis/decimator.h"
#include "core/results/quantities.h"
#include "ui/schedule/time_scale.h"

namespace lrlab::ui {

/// One run's curves of a quantity, smoothed and then thinned to the pixel. Keeping up with the run costs what
/// is new.
class RunLines {
public:
    /// All at their places along the axis.
    struct Lines {
        Polyline raw, smooth, validated;
        /// The validations of its `ema`.
        Polyline averaged;
    };
    struct View {
        StepRange range;
        Step pixels = 1;
        TimeScale scale;
        /// Nothing after this step of the design is drawn.
        Step until = never;
        /// Nor is anything before this one.
        Step from = 0;

        bool operator==(const View&) const = default;
    };

    /// `smoothing` is from 0 to 1.
    RunLines(Quantity quantity, double smoothing) : quantity_(std::move(quantity)), smoothing_(smoothing) {}

    /// `shown` must be the same run at each call. The result is good until the next.
    const Lines& in(const ShownRun& shown, const View& view);
    /// The smoothed training series, as of the last call.
    const Numbers& smoothed() const { return smooth_; }

private:
    Quantity quantity_;
    double smoothing_;
    Numbers smooth_;
    Decimator rawPeaks_;
    Decimator smoothPeaks_;
    struct Thinned {
        /// The view, the design's length, and the counts of steps and of validations.
        std::tuple<View, Step, Step, Step> madeFrom;
        Lines lines;
    };
    /// Of the whole run, and of the part that has been replayed. A replay asks for both in each frame.
    std::array<Thinned, 2> thinned_;
};

} // namespace lrlab::ui

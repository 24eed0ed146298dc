#pragma once

#include "ui/schedule/result_scale.h"

namespace lrlab::ui {

/// One quantity of the runs in a lane: a line for training, diamonds for validation, and rings for
/// that of averaged weights.
class QuantityLane {
public:
    QuantityLane(Quantity quantity, Plot& plot);

    const Quantity& quantity() const { return quantity_; }
    QCPAxisRect* rect() const { return rect_; }

    /// Forgets the lines of runs that nobody has asked for since the last call. `smoothing` is from 0 to 1.
    void beginFrame(double smoothing);
    const RunLines::Lines& linesOf(const ShownRun& shown, const RunLines::View& view);
    /// Of a run whose lines have been asked for in this frame; else empty.
    const Numbers& smoothed(const RunResult& result) const;

    void drawRaw(GraphPool& graphs, const RunLines::Lines& lines, const QColor& color) const;
    void drawRun(GraphPool& graphs, const RunLines::Lines& lines, const QColor& color, double width) const;
    /// The mean of its seeds, in a band from the lowest to the highest.
    void drawSeeds(GraphPool& graphs, const RunEntry& entry, const RunLines::View& view, const QColor& color,
                   double width) const;

    /// What it shows of the run at one of its steps, for the cursor; empty for nothing.
    QString readout(const RunEntry& entry, Step step) const;

private:
    struct Known {
        RunLines lines;
        bool inUse = true;
    };

    std::string trainedReadout(const RunEntry& entry, Step step) const;

    Quantity quantity_;
    QCPAxisRect* rect_;
    double smoothing_ = 0;
    std::map<RunId, Known> known_;
};

/// The marks of validations, smaller when they are many.
QCPScatterStyle diamondsOf(const Polyline& validated, const QColor& color);

} // namespace lrlab::ui

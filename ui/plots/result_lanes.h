#pragma once

#include "ui/lab/lab.h"
#include "ui/plots/plot_parts.h"

namespace lrlab::ui {

/// The runs' loss, validation loss and accuracy. A refresh costs what is new, not what is there.
class ResultLanes {
public:
    ResultLanes(const Lab& lab, Plot& plot);

    /// `smoothing` is from 0 to 1.
    void refresh(bool logarithmic, double smoothing);
    QCPAxisRect* lossLane() const { return loss_; }
    QCPAxisRect* accuracyLane() const { return accuracy_; }
    /// A line for each visible run that reached the step, for the cursor.
    QStringList readout(const QCPAxisRect* lane, Step designStep) const;

private:
    struct Traces {
        Trace raw;
        Trace smooth;
        Trace validationLoss;
        Trace accuracy;
        double level = 0;
        Step steps = 0;
        std::size_t validations = 0;
    };
    struct Lines {
        std::size_t run = 0;
        Polyline raw, smooth, validationLoss, accuracy;
    };

    Lines linesOf(std::size_t run);
    void fitLoss(const std::vector<Lines>& all, bool logarithmic);
    void fitAccuracy(const std::vector<Lines>& all);
    void drawValidation(const QCPAxisRect* lane, const Polyline& line, const QPen& pen);
    void paintNotes(QPainter& painter) const;

    const Lab& lab_;
    QCPAxisRect* loss_;
    QCPAxisRect* accuracy_;
    GraphPool graphs_;
    double smoothing_ = 0;
    /// By run number.
    std::map<int, Traces> traces_;
};

} // namespace lrlab::ui

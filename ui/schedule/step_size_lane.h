#pragma once

#include "ui/plotting/plot_parts.h"
#include "ui/schedule/run_lines.h"

namespace lrlab::ui {

/// How far the runs' weights really moved at each update, beside the rate that was applied: the design's, or
/// the one that the optimizer chose.
class StepSizeLane {
public:
    struct Lines {
        Polyline size, rate;
    };

    explicit StepSizeLane(Plot& plot);

    QCPAxisRect* rect() const { return rect_; }
    /// A run that has no group of that name shows the one with its highest rate.
    void setGroup(std::string name) { group_ = std::move(name); }
    const std::string& group() const { return group_; }

    bool hasSizes(const RunResult& result) const { return !seriesOf(result, metric::stepSize).empty(); }
    bool hasChosenRate(const RunResult& result) const {
        return !seriesOf(result, metric::chosenRate).empty();
    }
    Lines linesOf(const ShownRun& shown, const RunLines::View& view) const;
    void fit(const std::vector<Lines>& all) const;
    void draw(GraphPool& graphs, const Lines& lines, const QColor& color, double width) const;
    void paintKey(QPainter& painter, bool anyChosen) const;
    QString readout(const RunResult& result, Step step) const;

private:
    std::size_t groupIn(const Plan& plan) const;
    const Series& seriesOf(const RunResult& result, std::string_view kind) const;
    double rateAt(const RunResult& result, Step step) const;

    QCPAxisRect* rect_;
    std::string group_;
};

} // namespace lrlab::ui

#pragma once

#include "core/analysis/stability.h"
#include "core/models/surface.h"
#include "ui/map/heat_scale.h"
#include "ui/plotting/plot_parts.h"

namespace lrlab::ui {

/// Paints a map of one or two axes on a lane whose coordinates count cells, the first axis running across.
class MapPainter {
public:
    MapPainter(const LossMap& map, const QCPAxisRect* lane, bool byAccuracy)
        : map_(map), lane_(lane), byAccuracy_(byAccuracy), heat_(map, byAccuracy) {}

    QRectF rectOf(std::size_t cell) const;
    std::size_t rowCount() const { return map_.axes().size() > 1 ? map_.axes()[1].values.size() : 1; }

    void paintCells(QPainter& painter) const;
    /// For SGD on the bowl, where theory says that it diverges and is fastest; else lines of equal steps.
    void paintGuides(QPainter& painter) const;
    /// To the right of the lane.
    void paintLegend(QPainter& painter) const;
    /// The cell's values, its result and its curve beside the best one's.
    void paintDetails(QPainter& painter, std::size_t cell, const QRectF& bounds) const;

private:
    QPointF pointAt(double across, double up) const;
    /// For a map of rate against momentum.
    QPointF pointOf(RateAndMomentum pair) const;
    QPolygonF rateLine(const std::function<double(double momentum)>& rateAt) const;
    void paintEqualSteps(QPainter& painter) const;
    void paintTheory(QPainter& painter, const Surface& bowl, const Descent& descent) const;
    QColor colorOf(const MapCell& cell) const;
    /// The colour of the nearest cell that has one, for a cell that is yet to run.
    QColor forecast(std::size_t cell) const;
    void paintCell(QPainter& painter, std::size_t cell) const;
    /// Above the cells of a map with one axis, their results as heights.
    /// Of a share of the colour scale. With one axis, the colour bar is the profile's axis.
    double heightOf(double share) const;
    void paintProfile(QPainter& painter) const;
    void paintCurves(QPainter& painter, std::size_t cell, const QRectF& box) const;

    const LossMap& map_;
    const QCPAxisRect* lane_;
    bool byAccuracy_;
    HeatScale heat_;
};

/// Such as `peak rate 0.01, momentum 0.9`.
QString cellValuesText(const LossMap& map, std::size_t cell);
QString cellResultText(const MapCell& cell);

} // namespace lrlab::ui

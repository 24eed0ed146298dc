#pragma once

#include "ui/lab/lab.h"

#include <QColor>
#include <QRectF>

class QPainter;

namespace lrlab::ui {

/// The names of the runs that are shown, each after a line of its colour, in as many rows as a width needs.
class RunLegend {
public:
    RunLegend(const Lab& lab, double left, double right);

    /// 0 with no runs.
    int height() const;
    void paint(QPainter& painter) const;

private:
    struct Item {
        QString name;
        QColor color;
        QRectF place;
    };

    std::vector<Item> items_;
};

} // namespace lrlab::ui

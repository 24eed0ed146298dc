#pragma once

#include "tests/support/window_driver.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QThread>

#include <fstream>

// What the window's benchmarks share.
namespace lrlab::test {

class Stopwatch {
public:
    Stopwatch() { timer_.start(); }
    double milliseconds() const { return static_cast<double>(timer_.nsecsElapsed()) / 1e6; }

private:
    QElapsedTimer timer_;
};

inline double megabytesOf(qint64 process, const std::string& field = "VmRSS:") {
    std::ifstream status(cat("/proc/", process, "/status"));
    double kilobytes = 0;
    for (std::string word; status >> word && word != field;) {
    }
    status >> kilobytes;
    return kilobytes / 1000;
}

/// One move of a drag, which must change the design.
inline void moveHeldMouse(WindowDriver& app, QPoint point) {
    QWidget* plot = app.window().focusWidget();
    const PlanPtr before = app.window().document().sharedPlan();
    QMouseEvent event(QEvent::MouseMove, point, plot->mapToGlobal(point), Qt::NoButton, Qt::LeftButton, {});
    QApplication::sendEvent(plot, &event);
    if (app.window().document().sharedPlan() == before) {
        throw std::runtime_error("the drag did not reach the design");
    }
}

/// A plot that is drawn whole takes one turn of the event loop to draw, and another to reach the screen.
inline void paintFrame() {
    QApplication::processEvents();
    QApplication::sendPostedEvents();
}

} // namespace lrlab::test

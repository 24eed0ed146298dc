#pragma once

#include "core/analysis/trace.h"

#include <qcustomplot.h>

#include <map>

// What all of lrlab's plots are made of.
namespace lrlab::ui {

/// Decimation for raw series: about one bucket a pixel of a wide plot.
inline constexpr Step plotBuckets = 1200;

/// An empty plot that follows the theme; `restyle` is called when the theme has changed.
class Plot : public QCustomPlot {
    Q_OBJECT
public:
    explicit Plot(QWidget* parent);

    /// A row of the plot, with a value axis on the left. Its object name is its title.
    QCPAxisRect* addLane(const QString& valueLabel);
    /// Paints by hand on a layer, whenever that layer is drawn.
    void addPainter(const QString& layer, std::function<void(QPainter&)> paint);

    /// Does what the user asked for, and reports a refusal as a problem.
    void attempt(const std::function<void()>& act);

    /// Asks where, and saves what `write` produces as a CSV file. `name` is the one to suggest.
    void saveTable(const QString& name, const std::function<void(std::ostream&)>& write);

    /// While it is a figure, it is drawn for a reader: with no handles, cursors or hints.
    bool isFigure() const { return !layer("overlay")->visible(); }
    virtual void setFigure(bool figure);

    std::function<void()> restyle;

signals:
    void problem(const QString& message);
    /// For the status line.
    void done(const QString& message);

protected:
    /// Adds the plot's own entries to the menu of a right click. For the menu key, it may move `position`.
    virtual void fillMenu(QMenu& /*menu*/, QPoint& /*position*/, bool /*byKey*/) {}
    void contextMenuEvent(QContextMenuEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void applyColors();
};

inline QCPAxis* stepAxis(const QCPAxisRect* lane) { return lane->axis(QCPAxis::atBottom); }
inline QCPAxis* valueAxis(const QCPAxisRect* lane) { return lane->axis(QCPAxis::atLeft); }

/// The lowest and the highest of the values that an axis is to show.
struct Extent {
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -std::numeric_limits<double>::infinity();

    /// With `onlyPositive`, as for a logarithmic axis, other values do not lower it.
    void add(double value, bool onlyPositive = false) {
        lowest = value > 0 || !onlyPositive ? std::min(lowest, value) : lowest;
        highest = std::max(highest, value);
    }
    void add(const Numbers& values, bool onlyPositive) {
        for (const double value : values) {
            add(value, onlyPositive);
        }
    }
    QCPRange rangeOr(const QCPRange& empty) const {
        return lowest <= highest ? QCPRange(lowest, highest) : empty;
    }
};

/// What follows each tick's number, and the highest value that gets a label.
struct AxisUnit {
    QString suffix;
    double most = std::numeric_limits<double>::infinity();
};

/// Sets the scale, the range and ticks that suit both. Ticks read as people write rates.
void setValueScale(QCPAxis* axis, bool logarithmic, double lower, double upper, const AxisUnit& unit = {});
/// Shows the losses, but of those that lie over `ceiling` only that they do.
void fitLoss(const QCPAxisRect* lane, Numbers losses, double ceiling);
void setStepScale(QCPAxis* axis, Step steps);
/// With ticks at round multiples of `stepsInUnit`.
void setStepScale(QCPAxis* axis, const QCPRange& range, double stepsInUnit, const QString& suffix);

/// Graphs that are drawn again from the top at each refresh, reusing those of the refresh before.
class GraphPool {
public:
    GraphPool(QCustomPlot& plot, QString layer) : plot_(plot), layer_(std::move(layer)) {}

    void begin();
    /// The lane's axes must be set already: values far outside them are pulled in, since a log axis has no
    /// place for 0 and huge coordinates make painting crawl.
    QCPGraph* draw(const QCPAxisRect* lane, Polyline line, QPen pen);
    /// Fills what lies between two lines.
    void drawBand(const QCPAxisRect* lane, Polyline low, Polyline high, const QColor& color);
    void end();

private:
    struct Stock {
        std::vector<QCPGraph*> graphs;
        std::size_t used = 0;
    };

    QCustomPlot& plot_;
    QString layer_;
    /// By lane, since a graph hides with the lane that it was made for.
    std::map<const QCPAxisRect*, Stock> stocks_;
};

QPointF pixelOf(const QCPAxisRect* lane, double step, double value);

QFont smallFont();

/// Small text on a backing that keeps it readable over curves, kept inside `bounds`. `side` says where it
/// lies from `anchor`. Returns the room that it took.
QRectF drawTag(QPainter& painter, const QRectF& bounds, QPointF anchor, Qt::Alignment side,
               const QString& text, const QColor& color);
/// The room that it would take.
QRectF placeOfTag(const QRectF& bounds, QPointF anchor, Qt::Alignment side, const QString& text);
/// A tooltip-like bubble beside `anchor`.
void drawBubble(QPainter& painter, const QRectF& bounds, QPointF anchor, const QString& text);
void drawVerticalLine(QPainter& painter, const QRectF& bounds, double x, const QPen& pen);
/// The mark of a run that diverged, in the painter's pen.
void drawCross(QPainter& painter, QPointF middle, double radius);
/// A trial's result at `x`: a dot, or at the lane's top an arrow if it lies above and a cross if it diverged.
/// Returns where.
QPointF drawResult(QPainter& painter, const QCPAxisRect* lane, double x, double loss, const QColor& color);
/// What an empty plot says.
void drawHint(QPainter& painter, const QRectF& bounds, const QString& text);

} // namespace lrlab::ui

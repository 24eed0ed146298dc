#pragma once

#include "ui/plotting/plot_parts.h"

namespace lrlab::ui {

/// Lays out a plot's lanes in two sections, and lets the mouse resize and fold them. Lanes come and go in the
/// lower section without moving those of the upper one, which a hand may be dragging in.
class LaneStack : public QObject {
    Q_OBJECT
public:
    struct Lane {
        /// What its size and folding are remembered by.
        QString id;
        QCPAxisRect* rect = nullptr;
        bool isUpper = false;
        /// Beside the others of its section. The lower section as a whole has 100 beside the upper lanes.
        double weight = 1;
        bool startsFolded = false;

        bool operator==(const Lane&) const = default;
    };

    explicit LaneStack(Plot& plot);

    /// Those that have something to show, from the top. All others leave the plot.
    void setLanes(std::vector<Lane> lanes);
    /// A folded lane is a name under the plot. The last one that is open stays so.
    void setFolded(const QString& id, bool folded);
    /// An entry for each lane, and one that undoes what the user has changed.
    void fillMenu(QMenu& menu);
    /// For a new size of the plot.
    void fit();

    /// Where the name of a folded lane is; empty for any other.
    QRectF placeOfFolded(const QString& id) const;

    QVariantMap saved() const;
    void restore(const QVariantMap& saved);

signals:
    /// Lanes have come, gone or changed their size.
    void rearranged();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// What the pointer is on: the edge under a lane, or the title or name that folds or unfolds one.
    struct Spot {
        std::optional<std::size_t> edge;
        QString lane;

        bool operator==(const Spot&) const = default;
    };

    bool isFolded(const Lane& lane) const { return folded_.value(lane.id, lane.startsFolded).toBool(); }
    double weightOf(const QString& id, double usual) const { return weights_.value(id, usual).toDouble(); }
    Numbers heights() const;
    void arrange();
    void moveEdge(std::size_t edge, double y);
    std::vector<std::pair<const Lane*, QRectF>> foldedNames() const;
    Spot spotAt(QPointF position) const;
    void hover(const Spot& spot);
    bool takeMouse(const QMouseEvent& mouse);
    void paint(QPainter& painter) const;

    Plot& plot_;
    QCPMarginGroup* aligned_;
    std::vector<Lane> lanes_;
    std::vector<Lane> open_;
    /// What the user has changed, by id.
    QVariantMap weights_;
    QVariantMap folded_;
    Spot hovered_;
    bool dragging_ = false;
};

} // namespace lrlab::ui

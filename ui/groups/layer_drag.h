#pragma once

#include "ui/groups/group_view.h"

#include <QTimer>

class QLabel;

namespace lrlab::ui {

/// Dragging rows of the group table onto a group, or below the rows for a new one.
class LayerDrag : public QObject {
    Q_OBJECT
public:
    explicit LayerDrag(GroupView& view);

signals:
    void dropped(const lrlab::Strings& parameters, std::optional<std::size_t> group);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Target {
        bool valid = false;
        /// Empty for a new group.
        std::optional<std::size_t> group;
    };

    bool move(const QMouseEvent& event);
    Target target() const;
    void showFeedback();
    void end();

    GroupView& view_;
    QPersistentModelIndex pressed_;
    QPoint pressedAt_;
    QPoint pointer_;
    /// Not empty while a drag is under way.
    Strings parameters_;
    QString what_;
    QLabel* tag_;
    QWidget* outline_;
    QTimer scroller_;
};

} // namespace lrlab::ui

#pragma once

#include <QPushButton>

namespace lrlab::ui {

/// A small button that mirrors the action which shows a side column, drawn as a window with that column.
class ColumnSwitch : public QPushButton {
public:
    ColumnSwitch(QAction& action, Qt::Edge side);

    QSize sizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const QAction& action_;
    Qt::Edge side_;
};

} // namespace lrlab::ui

#pragma once

#include "ui/transfer/config_watch.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace lrlab::ui {

/// How a tied design stands with its config. Its height never changes, since that would move the plot in a
/// drag.
class ConfigBar : public QWidget {
    Q_OBJECT
public:
    explicit ConfigBar(ConfigWatch& watch);

signals:
    /// All of the difference is on show, so it may be written at once.
    void saveWanted();
    void differenceWanted();
    void nearestWanted();
    void loadWanted();
    void untieWanted();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void askToSave();
    void refresh();
    QString stateText() const;
    QString detailText() const;

    ConfigWatch& watch_;
    QLabel* state_;
    QLabel* detail_;
    QPushButton* nearest_;
    QPushButton* load_;
    QPushButton* difference_;
    QPushButton* save_;
    bool showsAll_ = false;
};

} // namespace lrlab::ui

#pragma once

#include "ui/landscape/race_view.h"

#include <QWidget>

class QLabel;
class QMenu;
class QPushButton;
class QTreeWidget;

namespace lrlab::ui {

/// The right-hand column beside a race: its racers, and the lead's rule at the playhead.
class RacePanel : public QWidget {
    Q_OBJECT
public:
    RacePanel(Document& document, const RaceView& race, const Playhead& playhead);

signals:
    void problem(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    QMenu* makeAddMenu();
    void setUpList();
    void edit(const QString& label, const std::function<Project(Project)>& change);
    void refresh();

    Document& document_;
    const RaceView& race_;
    QTreeWidget* list_;
    QPushButton* remove_;
    QLabel* note_;
    QLabel* stepHeading_;
    QLabel* step_;
};

} // namespace lrlab::ui

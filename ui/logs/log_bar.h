#pragma once

#include "ui/lab/log_watch.h"

#include <QWidget>

class QCheckBox;
class QLabel;
class QProgressBar;
class QPushButton;

namespace lrlab::ui {

/// How a log stands, whether its rate is the design's, and what can be done about the rest of its run.
class LogBar : public QWidget {
    Q_OBJECT
public:
    LogBar(LogFollower& follower, LogWatch& watch);

    /// It is then shown only for a log that is being read or written, or that cannot be read.
    void setQuiet(bool quiet);

signals:
    void seriesWanted();
    void scheduleWanted();
    void changeWanted(lrlab::CourseChange change);

private:
    QWidget* makeOffers();
    void refresh();
    void refreshState();
    void refreshVerdict();
    void refreshOffers();

    LogFollower& follower_;
    LogWatch& watch_;
    QLabel* state_;
    QProgressBar* progress_;
    QPushButton* series_;
    QPushButton* follow_;
    QLabel* verdict_;
    QWidget* offers_ = nullptr;
    QCheckBox* lock_;
    /// In the order of CourseChange.
    QList<QPushButton*> changes_;
    QPushButton* adopt_;
    bool isQuiet_ = false;
};

} // namespace lrlab::ui

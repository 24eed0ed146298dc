#pragma once

#include "ui/document/document.h"
#include "ui/lab/lab.h"

#include <QScrollArea>

class QLabel;
class QLineEdit;
class QPushButton;

namespace lrlab::ui {

class SourceList;

/// What a forecast learns from, what it says of the design, and what can be done with it.
class ForecastPanel : public QScrollArea {
    Q_OBJECT
public:
    ForecastPanel(Document& document, Lab& lab, QWidget* parent);

signals:
    void problem(const QString& message);
    void notice(const QString& message);
    void undoOffered(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeAnswers();
    /// By a run that follows the design. There must be a forecast.
    Step stepsTaken() const;
    void refreshSources();
    void refreshForecast();
    void refreshAnswers();
    void trainShortRuns();
    void takeBestSchedule();

    Document& document_;
    Lab& lab_;
    SourceList* sources_;
    QLabel* fit_;
    QPushButton* teach_;
    QLabel* loss_;
    QLabel* warning_;
    QLabel* answers_;
    QLineEdit* target_;
    QLabel* arrival_;
    /// All that needs a forecast.
    QWidget* uses_ = nullptr;
};

} // namespace lrlab::ui

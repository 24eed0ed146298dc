#pragma once

#include "ui/lab/log_follower.h"

#include <QDialog>

class QListWidget;

namespace lrlab::ui {

class Form;
struct FormRow;

/// Which of a log's series are shown as what. Each choice takes effect at once.
class SeriesDialog : public QDialog {
    Q_OBJECT
public:
    SeriesDialog(LogPtr log, LogFollower& follower, QWidget* parent);
    ~SeriesDialog() override;

private:
    FormRow roleRow(Meaning meaning, const QString& id, const QString& label);
    void addEpochRows(std::vector<FormRow>& rows);
    void showRows();
    void listLanes();
    void apply();

    LogPtr log_;
    LogFollower& follower_;
    Form* form_;
    QListWidget* lanes_;
};

} // namespace lrlab::ui

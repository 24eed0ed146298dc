#pragma once

#include "ui/widgets/basics.h"

namespace lrlab::ui {

/// Chooses which of a project's range tests, maps or tunings is shown, and removes that one after asking. It
/// takes no room while there are none.
class HistoryBox : public QWidget {
    Q_OBJECT
public:
    /// A number and a title each, the oldest first.
    using Items = QList<std::pair<int, QString>>;

    /// `noun` is such as `map`.
    HistoryBox(const QString& objectName, const QString& noun);

    void setItems(const Items& items, int shown);

signals:
    void chosen(int number);
    void removalWanted();

private:
    ChoiceBox* choices_;
    QPushButton* remove_;
    Items items_;
};

} // namespace lrlab::ui

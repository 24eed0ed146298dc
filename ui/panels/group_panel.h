#pragma once

#include "ui/document/document.h"

#include <QFrame>

class QBoxLayout;
class QPushButton;
class QTableView;

namespace lrlab::ui {

/// The group table and the buttons that split and merge groups.
class GroupPanel : public QFrame {
    Q_OBJECT
public:
    explicit GroupPanel(Document& document, QWidget* parent = nullptr);

    /// Tall enough for its rows, up to a few.
    QSize sizeHint() const override;

signals:
    void problem(const QString& message);
    void rowCountChanged();

private:
    using Edit = std::function<Project(const Plan&, std::size_t group)>;
    QPushButton* addButton(QBoxLayout* row, const char* name, const QString& text, const QString& toolTip,
                           const Edit& edit);
    void followDocument();

    Document& document_;
    QTableView* table_;
    QPushButton* remove_ = nullptr;
};

} // namespace lrlab::ui

#pragma once

#include "ui/document/document.h"

#include <QFrame>

class QBoxLayout;

namespace lrlab::ui {

class GroupView;

/// The group table and the commands that split, merge and spread groups.
class GroupPanel : public QFrame {
    Q_OBJECT
public:
    explicit GroupPanel(Document& document, QWidget* parent = nullptr);

    /// Tall enough for its rows, up to a few.
    QSize sizeHint() const override;

signals:
    void problem(const QString& message);
    /// Regrouping has changed how some parameters are trained.
    void retrained(const QString& message);
    void sizeHintChanged();

private:
    using Edit = std::function<Project(const Plan&)>;

    QBoxLayout* makeButtons();
    /// Makes the edit one undo step, or reports why it cannot be made.
    void edit(const QString& label, const Edit& change);
    /// To a new group when `group` is empty.
    void moveLayers(const Strings& parameters, std::optional<std::size_t> group);
    void add();
    void merge();
    void remove();
    void spread();
    void deleteAtCursor();
    void showMenu(QPoint position);

    Document& document_;
    GroupView* view_;
};

} // namespace lrlab::ui

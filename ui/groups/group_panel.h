#pragma once

#include "ui/document/document.h"

#include <QFrame>

class QBoxLayout;
class QPushButton;

namespace lrlab::ui {

class FixedList;
class GroupView;
class LadderPlot;

/// The group table or the ladder of their rates, and the commands that split, merge and spread groups. It
/// folds to its line of commands while there is one group, and on a page that does not use it, until the user
/// says otherwise.
class GroupPanel : public QFrame {
    Q_OBJECT
public:
    explicit GroupPanel(Document& document, QWidget* parent = nullptr);

    /// Tall enough for its rows, up to a few.
    QSize sizeHint() const override;
    void setPageUsesGroups(bool uses);

signals:
    void problem(const QString& message);
    /// Regrouping has changed how some parameters are trained.
    void retrained(const QString& message);
    void sizeHintChanged();

private:
    using Edit = std::function<Project(const Plan&)>;

    QBoxLayout* makeButtons();
    /// Whether the page uses the groups, and whether there are several.
    std::pair<bool, bool> situation() const;
    bool isOpen() const;
    void arrange();
    void spareNorms();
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
    LadderPlot* ladder_;
    FixedList* fixed_;
    QWidget* body_;
    QPushButton* fold_ = nullptr;
    QPushButton* otherView_ = nullptr;
    /// The commands that need the table.
    QList<QPushButton*> ofTable_;
    bool pageUsesGroups_ = true;
    bool wantsLadder_ = false;
    /// Where the user has opened or folded it.
    std::map<std::pair<bool, bool>, bool> opened_;
};

} // namespace lrlab::ui

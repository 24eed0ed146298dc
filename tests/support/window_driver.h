#pragma once

#include "tests/support/fixtures.h"
#include "ui/groups/group_model.h"
#include "ui/pages/page_tabs.h"
#include "ui/window/main_window.h"

#include <QTreeView>

namespace lrlab::test {

/// The members of a project that trains in a moment.
inline const std::string shortRun =
    cat(R"("steps": 50, "lr": {"kind": "one_cycle", "peak": 0.1}, )", spiralsTask);

/// Runs all that is queued or due, and what that queues in turn, such as layouts and replots. It waits for
/// nothing.
void flushEvents();

/// The real window, worked as a person would: with mouse and key events only.
class WindowDriver {
public:
    /// With no command, the engine is the real one.
    explicit WindowDriver(const QString& file = {}, const QStringList& engine = {});

    ui::MainWindow& window() { return window_; }
    const Plan& plan() const { return window_.document().plan(); }
    const Spec& curve(Channel channel = Channel::Lr) const { return plan().curve(0, channel)->spec; }
    const ui::Lab& lab() const { return window_.lab(); }
    const RunResult& newestRun() const { return *lab().runs()[0].result; }

    template <class Widget = QWidget> Widget* find(const QString& name) const {
        for (QWidget* widget : window_.findChildren<QWidget*>(name)) {
            if (auto* wanted = dynamic_cast<Widget*>(widget)) {
                return wanted;
            }
        }
        throw std::runtime_error("the window has no " + name.toStdString());
    }

    /// Of a label, field, button or the banner; empty while it is hidden.
    QString text(const QString& name) const;

    /// Waits until no work is in progress, and the views have heard so.
    void settle() const;
    /// Waits until the views have heard all that the lab knows now.
    void awaitFrame() const;

    void click(const QString& name);
    /// Replaces a field's text and presses Enter.
    void type(const QString& name, const QString& text);
    void choose(const QString& name, const QString& label);
    /// Opens a button's menu and clicks the action of that name.
    void chooseFromMenuOf(const QString& button, const QString& action);
    /// From the Lessons menu, counted from 1.
    void chooseLesson(int number);
    void press(const QKeySequence& shortcut);
    void drop(const QString& onto, const QString& path);
    /// From the File menu, on the machine of that engine.
    void openLog(const QString& path, const QString& engine);
    void showPage(const QString& id);

    QPoint handle(Channel channel, const std::string& name) const;
    QPoint plotPoint(Channel channel, double step, double value) const;
    /// In the loss lane, at its top unless a loss is given.
    QPoint lossPoint(double step, double loss = 1e30) const;
    /// Presses at the first point and moves through the others; `release` ends it.
    void dragAlong(const QList<QPoint>& path, Qt::KeyboardModifiers held = {});
    void release();
    void drag(QPoint from, QPoint to, Qt::KeyboardModifiers held = {});
    void dragOn(QWidget* plot, QPoint from, QPoint to);
    void chooseFromPlotMenu(QPoint point, const QString& entry);
    /// The highest value of each line drawn in a lane: 0 is the rate and 2 the loss.
    Numbers drawnPeaks(int lane) const;

    /// Opens the group table if it is folded. The calls that work it with the mouse do so themselves.
    void openGroups() const;
    QTreeView* table() const;
    /// Of a group's own row.
    QModelIndex cellIndex(int row, ui::GroupColumn column = ui::GroupColumn::Name) const;
    /// Scrolls the table to the cell, and returns a point near its start.
    QPoint pointOn(const QModelIndex& index) const;
    void clickCell(int row, ui::GroupColumn column, Qt::KeyboardModifiers modifiers = {});
    void editCell(int row, ui::GroupColumn column, const QString& text);
    QString cell(int row, ui::GroupColumn column) const;

    /// Answers the file dialog that the next action opens.
    void answerFileDialog(const QString& path);
    /// Runs `answer` once the next action has opened a dialog.
    void answerDialog(const std::function<void()>& answer);
    /// Presses a button, a QMessageBox::StandardButton, of the question that the next action asks.
    void answerQuestion(int button);

private:
    void refocus();

    ui::MainWindow window_;
    QPoint pointer_;
};

} // namespace lrlab::test

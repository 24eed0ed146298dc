#include "tests/support/monkey.h"

#include "ui/schedule/train_plot.h"
#include "ui/user_data/data_dialog.h"
#include "ui/user_data/script_dialog.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>

namespace lrlab::test {
namespace {

bool isForbidden(QWidget* dialog) {
    return qobject_cast<QFileDialog*>(dialog) || qobject_cast<QMessageBox*>(dialog) ||
           dynamic_cast<ui::DataDialog*>(dialog) || dynamic_cast<ui::ScriptDialog*>(dialog);
}

bool isControl(const QWidget* widget) {
    const bool takesInput =
        std::ranges::any_of(std::array{"QAbstractButton", "QLineEdit", "QComboBox", "QSlider",
                                       "QAbstractItemView", "QCustomPlot", "QTabBar"},
                            [widget](const char* sort) { return widget->inherits(sort); });
    // Its menu would run random text as a command.
    return takesInput && widget->isVisible() && widget->isEnabled() && widget->objectName() != "device";
}

} // namespace

Monkey::Monkey(WindowDriver& app, quint32 seed) : app_(app), random_(seed) {
    // Some of them have a loop of their own, in which the monkey has no turn.
    QObject::connect(&doorman_, &QTimer::timeout, [] {
        if (isForbidden(QApplication::activeModalWidget())) {
            QApplication::activeModalWidget()->close();
        }
    });
    doorman_.start(10);
}

void Monkey::act() {
    QWidget* const dialog = QApplication::activeModalWidget();
    if (QWidget* popup = QApplication::activePopupWidget()) {
        usePopup(popup);
    } else if (dialog) {
        isForbidden(dialog) || below(5) == 0 ? void(dialog->close()) : useControl(dialog);
    } else {
        app_.window().activateWindow();
        QApplication::processEvents();
        const int choice = below(10);
        choice < 3 ? pressShortcut() : (choice < 5 ? dragHandle() : useControl(&app_.window()));
    }
    QTest::qWait(below(20) == 0 ? 60 : 0);
}

void Monkey::leave() {
    while (QWidget* open = QApplication::activePopupWidget() ? QApplication::activePopupWidget()
                                                             : QApplication::activeModalWidget()) {
        open->close();
    }
    flushEvents();
}

void Monkey::pressShortcut() {
    const auto [name, keys] = anyOf<std::pair<QString, QKeySequence>>(
        {{"undo", QKeySequence::Undo},
         {"undo", QKeySequence::Undo},
         {"redo", Qt::CTRL | Qt::Key_Y},
         {"start", Qt::CTRL | Qt::Key_R},
         {"start", Qt::CTRL | (below(2) == 0 ? Qt::Key_F : Qt::Key_T)},
         {"stop", Qt::CTRL | Qt::Key_Period},
         {"other keys", Qt::CTRL | anyOf<Qt::Key>({Qt::Key_P, Qt::Key_K, Qt::Key_L, Qt::Key_H, Qt::Key_J})},
         {"other keys", Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + below(2))}});
    ++tally_[name];
    QTest::keySequence(QApplication::focusWidget() ? QApplication::focusWidget() : &app_.window(), keys);
}

void Monkey::dragHandle() {
    auto* plot = app_.find<ui::TrainPlot>("trainPlot");
    const ui::LaneHandles& lane =
        plot->scheduleLane(below(3) == 0 ? Channel::Momentum : Channel::Lr).handles();
    if (!plot->isVisible() || lane.all().empty()) {
        useControl(&app_.window());
        return;
    }
    ++tally_["drag"];
    const QPoint from = lane.positionOf(lane.all().at(below(std::ssize(lane.all())))).toPoint();
    app_.dragAlong({from, pointIn(plot), from + QPoint(below(161) - 80, below(61) - 30)});
    if (below(8) == 0) {
        QTest::keyClick(plot, anyOf<Qt::Key>({Qt::Key_Escape, Qt::Key_Z, Qt::Key_R}), Qt::ControlModifier);
    }
    QTest::mouseRelease(plot, Qt::LeftButton, {}, from);
}

void Monkey::useControl(QWidget* window) {
    QList<QWidget*> controls = window->findChildren<QWidget*>();
    controls.removeIf([window](const QWidget* one) { return !isControl(one) || one->window() != window; });
    QWidget* const control = anyOf(controls);
    if (control->inherits("QLineEdit")) {
        typeInto(control);
    } else if (control->inherits("QAbstractButton") || control->inherits("QComboBox")) {
        ++tally_["click"];
        // A button's menu has a loop of its own.
        if (const auto* button = qobject_cast<QPushButton*>(control); button && button->menu()) {
            button->menu()->popup(button->mapToGlobal(QPoint()));
        } else {
            QTest::mouseClick(control, Qt::LeftButton, {}, {6, control->height() / 2});
        }
    } else {
        const auto* view = qobject_cast<QAbstractScrollArea*>(control);
        poke(view ? view->viewport() : control);
    }
}

void Monkey::usePopup(QWidget* popup) {
    ++tally_["choice"];
    auto* list = popup->findChild<QAbstractItemView*>();
    QWidget* const target = list ? list : popup;
    QTest::keyClick(target, Qt::Key_Home);
    for (int moves = below(list ? list->model()->rowCount() : popup->actions().size()); moves > 0; --moves) {
        QTest::keyClick(target, list && list->objectName() == "gallery" ? Qt::Key_Right : Qt::Key_Down);
    }
    QTest::keyClick(target, below(8) == 0 ? Qt::Key_Escape : Qt::Key_Return);
}

void Monkey::typeInto(QWidget* field) {
    ++tally_["typing"];
    const QString text =
        anyOf<QString>({"0",   "1",    "2",     "3",    "7",    "40",       "300",      "0.5",
                        "0,9", "0.02", "1e-3",  "-1",   "nan",  "1e308",    "1e-320",   "",
                        "10%", "100%", "2ep",   "4, 3", "<b>x", "0.1*t/T",  "x^2+y^2",  "1/0",
                        "*",   "fc1",  "0:0;1", "a\"b", "(((",  "50%: 0.1", "120 steps"});
    const QPointer<QWidget> alive(field);
    field->setFocus();
    QTest::keySequence(field, QKeySequence::SelectAll);
    for (const QChar key : QString('\b') + text + (below(6) == 0 ? '\t' : '\r')) {
        if (alive) {
            QTest::keyClick(field, key.toLatin1());
        }
    }
}

void Monkey::poke(QWidget* area) {
    ++tally_["poke"];
    const QPointer<QWidget> alive(area);
    const QPoint point = pointIn(area);
    area->setFocus();
    switch (below(6)) {
    case 0: {
        QContextMenuEvent request(QContextMenuEvent::Mouse, point, area->mapToGlobal(point));
        QApplication::sendEvent(area, &request);
        return;
    }
    case 1: {
        QWheelEvent turn(point, area->mapToGlobal(point), {}, {0, below(2) == 0 ? 360 : -360}, {}, {},
                         Qt::NoScrollPhase, false);
        QApplication::sendEvent(area, &turn);
        return;
    }
    case 2: app_.dragOn(area, point, pointIn(area)); return;
    case 3: QTest::mouseDClick(area, Qt::LeftButton, {}, point); break;
    default:
        QTest::mousePress(area, Qt::LeftButton, below(4) == 0 ? Qt::ControlModifier : Qt::NoModifier, point);
    }
    if (alive) {
        QTest::mouseRelease(area, Qt::LeftButton, {}, point);
    }
    if (QWidget* focus = QApplication::focusWidget(); focus && below(2) == 0) {
        QTest::keyClick(
            focus, anyOf<Qt::Key>({Qt::Key_Delete, Qt::Key_Up, Qt::Key_Right, Qt::Key_Space, Qt::Key_F2}));
    }
}

} // namespace lrlab::test

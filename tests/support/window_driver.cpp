#include "tests/support/window_driver.h"

#include "ui/schedule/train_plot.h"
#include "ui/theme/theme.h"
#include "ui/widgets/banner.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QSignalSpy>
#include <QTabBar>
#include <QTreeView>

namespace lrlab::test {
namespace {

/// Settings and unsaved work go to a folder of this process's own, or to that of the test that started it.
void leaveTheUsersFilesAlone() {
    if (qEnvironmentVariableIsEmpty("LRLAB_TEST_HOME")) {
        static const QTemporaryDir home;
        qputenv("LRLAB_TEST_HOME", home.path().toUtf8());
    }
    qputenv("XDG_CONFIG_HOME", qgetenv("LRLAB_TEST_HOME") + "/config");
    qputenv("XDG_DATA_HOME", qgetenv("LRLAB_TEST_HOME") + "/data");
    QCoreApplication::setOrganizationName("lrlab");
}
Q_CONSTRUCTOR_FUNCTION(leaveTheUsersFilesAlone)

QStringList prepared(const QStringList& engine) {
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    ui::applyTheme(ui::Theme::Light);
    return engine.isEmpty() ? QStringList{cliPath(), "serve"} : engine;
}

void replaceText(QWidget* field, const QString& text) {
    QTest::keySequence(field, QKeySequence::SelectAll);
    QTest::keyClick(field, Qt::Key_Delete);
    QTest::keyClicks(field, text);
    QTest::keyClick(field, Qt::Key_Return);
}

void pick(QComboBox* box, const QString& label) {
    QAbstractItemView* list = box->view();
    QTest::keyClick(list, Qt::Key_Home);
    for (int row = box->findText(label, Qt::MatchStartsWith); row > 0; --row) {
        QTest::keyClick(list, Qt::Key_Down);
    }
    QTest::keyClick(list, Qt::Key_Return);
}

/// qWaitForWindowActive would also take a dialog's parent for the dialog.
void activate(QWidget* window) {
    window->activateWindow();
    EVENTUALLY(QApplication::activeWindow() == window);
}

template <class Dialog> void whenOpen(QObject* owner, const std::function<void(Dialog*)>& answer) {
    auto* poll = new QTimer(owner);
    QObject::connect(poll, &QTimer::timeout, poll, [poll, answer] {
        if (auto* dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget())) {
            poll->stop();
            // A dialog that the answer fails to close would hang the test.
            QTimer::singleShot(10000, dialog, &QDialog::reject);
            activate(dialog);
            answer(dialog);
        }
    });
    poll->start(20);
}

} // namespace

void flushEvents() {
    // A new size climbs one layout at each turn.
    constexpr int deepestNesting = 16;
    for (int turn = 0; turn < deepestNesting; ++turn) {
        QCoreApplication::processEvents();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }
}

void WindowDriver::settle() const {
    EVENTUALLY(!lab().work().active() && !lab().hasNews());
    flushEvents();
}

void WindowDriver::awaitFrame() const {
    const QSignalSpy frames(&lab(), &ui::Lab::updated);
    EVENTUALLY(!lab().hasNews() || !frames.isEmpty());
    flushEvents();
}

WindowDriver::WindowDriver(const QString& file, const QStringList& engine)
    : window_(prepared(engine), "auto") {
    window_.resize(1440, 900);
    window_.show();
    refocus();
    window_.begin(file);
    // A project with no model hides panels, which moves the plot.
    flushEvents();
}

void WindowDriver::refocus() {
    QWidget* top = QApplication::activeModalWidget() ? QApplication::activeModalWidget() : &window_;
    activate(top);
    awaitFrame();
}

QString WindowDriver::text(const QString& name) const {
    const QWidget* widget = find(name);
    if (name == "banner") {
        return find<ui::Banner>(name)->text();
    }
    return widget->isVisible()
               ? widget->property(widget->inherits("QComboBox") ? "currentText" : "text").toString()
               : QString();
}

void WindowDriver::click(const QString& name) {
    QVERIFY2(find(name)->isVisible() && find(name)->isEnabled(), qPrintable(name));
    QTest::mouseClick(find(name), Qt::LeftButton);
    refocus();
}

void WindowDriver::chooseFromMenuOf(const QString& button, const QString& action) {
    QMenu* menu = find<QPushButton>(button)->menu();
    menu->popup(find(button)->mapToGlobal(QPoint()));
    auto* entry = menu->findChild<QAction*>(action);
    QVERIFY2(entry, qPrintable(action));
    if (auto* owner = qobject_cast<QMenu*>(entry->parent()); owner != menu) {
        owner->popup(menu->pos());
        menu = owner;
    }
    QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(entry).center());
    refocus();
}

void WindowDriver::chooseLesson(int number) {
    emit window_.findChild<QMenu*>("lessons")->aboutToShow();
    window_.findChild<QAction*>(QString("lesson%1").arg(number))->trigger();
}

void WindowDriver::type(const QString& name, const QString& text) {
    click(name);
    find(name)->setFocus();
    replaceText(find(name), text);
    refocus();
}

void WindowDriver::choose(const QString& name, const QString& label) {
    auto* box = find<QComboBox>(name);
    QTest::mouseClick(box, Qt::LeftButton);
    QWidget* popup = QApplication::activePopupWidget();
    if (auto* gallery = popup ? popup->findChild<QListWidget*>("gallery") : nullptr) {
        const QRect card = gallery->visualItemRect(gallery->item(box->findText(label, Qt::MatchStartsWith)));
        QVERIFY(gallery->viewport()->rect().contains(card));
        QTest::mouseClick(gallery->viewport(), Qt::LeftButton, {}, card.center());
    } else {
        pick(box, label);
    }
    refocus();
}

void WindowDriver::press(const QKeySequence& shortcut) {
    QTest::keySequence(QApplication::focusWidget() ? QApplication::focusWidget() : &window_, shortcut);
    if (window_.isVisible()) {
        refocus();
    }
}

void WindowDriver::drop(const QString& onto, const QString& path) {
    QMimeData files;
    files.setUrls({QUrl::fromLocalFile(QFileInfo(path).absoluteFilePath())});
    QDragEnterEvent enter({5, 5}, Qt::CopyAction, &files, Qt::LeftButton, {});
    QApplication::sendEvent(find(onto), &enter);
    QVERIFY(enter.isAccepted());
    QDropEvent release({5, 5}, Qt::CopyAction, &files, Qt::LeftButton, {});
    QApplication::sendEvent(find(onto), &release);
    flushEvents();
}

void WindowDriver::openLog(const QString& path, const QString& engine) {
    answerDialog([=, this] {
        choose("logMachine", engine);
        QTest::keyClicks(find("logPath"), path);
        click("acceptLog");
    });
    press(Qt::CTRL | Qt::SHIFT | Qt::Key_O);
}

void WindowDriver::showPage(const QString& id) {
    auto* tabs = find<QTabBar>("pages");
    const std::vector<ui::PageEntry>& entries = window_.tabs().entries();
    const auto place = static_cast<int>(std::ranges::find(entries, id, &ui::PageEntry::id) - entries.begin());
    QVERIFY2(place < tabs->count(), qPrintable(id));
    QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(place).center());
    refocus();
}

QPoint WindowDriver::handle(Channel channel, const std::string& name) const {
    const ui::LaneHandles& lane = find<ui::TrainPlot>("trainPlot")->scheduleLane(channel).handles();
    return lane.positionOf(lane.named(name).value()).toPoint();
}

void WindowDriver::chooseFromPlotMenu(QPoint point, const QString& entry) {
    QWidget* plot = find("trainPlot");
    QContextMenuEvent request(QContextMenuEvent::Mouse, point, plot->mapToGlobal(point));
    QApplication::sendEvent(plot, &request);
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    QVERIFY(menu);
    for (QAction* action : menu->actions()) {
        if (action->text().remove('&').startsWith(entry)) {
            QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
            refocus();
            return;
        }
    }
    menu->close();
    QFAIL(qPrintable("the menu has no " + entry));
}

QPoint WindowDriver::plotPoint(Channel channel, double step, double value) const {
    return ui::pixelOf(find<ui::TrainPlot>("trainPlot")->scheduleLane(channel).lane(), step, value).toPoint();
}

QPoint WindowDriver::lossPoint(double step, double loss) const {
    return ui::pixelOf(find<ui::TrainPlot>("trainPlot")->results().lossLane(), step, loss).toPoint();
}

void WindowDriver::dragOn(QWidget* plot, QPoint from, QPoint to) {
    QTest::mousePress(plot, Qt::LeftButton, {}, from);
    QMouseEvent move(QEvent::MouseMove, to, plot->mapToGlobal(to), Qt::NoButton, Qt::LeftButton, {});
    QApplication::sendEvent(plot, &move);
    QTest::mouseRelease(plot, Qt::LeftButton, {}, to);
    refocus();
}

void WindowDriver::dragAlong(const QList<QPoint>& path, Qt::KeyboardModifiers held) {
    QWidget* plot = find("trainPlot");
    plot->setFocus();
    QTest::mousePress(plot, Qt::LeftButton, {}, path.first());
    for (const QPoint point : path.mid(1)) {
        QMouseEvent move(QEvent::MouseMove, point, plot->mapToGlobal(point), Qt::NoButton, Qt::LeftButton,
                         held);
        QApplication::sendEvent(plot, &move);
        QApplication::processEvents();
    }
    pointer_ = path.last();
}

void WindowDriver::release() {
    QTest::mouseRelease(find("trainPlot"), Qt::LeftButton, {}, pointer_);
    refocus();
}

void WindowDriver::drag(QPoint from, QPoint to, Qt::KeyboardModifiers held) {
    dragAlong({from, (from + to) / 2, to}, held);
    release();
}

Numbers WindowDriver::drawnPeaks(int lane) const {
    Numbers peaks;
    for (const QCPGraph* graph : find<ui::TrainPlot>("trainPlot")->axisRect(lane)->graphs()) {
        bool any = false;
        if (const double peak = graph->getValueRange(any).upper; any) {
            peaks.push_back(roundToDigits(peak, 6));
        }
    }
    return peaks;
}

void WindowDriver::openGroups() const {
    if (!table()->isVisible()) {
        QTest::mouseClick(find("foldGroups"), Qt::LeftButton);
        flushEvents();
    }
}

QTreeView* WindowDriver::table() const { return find<QTreeView>("groups"); }

QModelIndex WindowDriver::cellIndex(int row, ui::GroupColumn column) const {
    return table()->model()->index(row, static_cast<int>(column));
}

QPoint WindowDriver::pointOn(const QModelIndex& index) const {
    openGroups();
    table()->scrollTo(index);
    const QRect rect = table()->visualRect(index);
    return {rect.left() + 14, rect.center().y()};
}

void WindowDriver::clickCell(int row, ui::GroupColumn column, Qt::KeyboardModifiers modifiers) {
    openGroups();
    table()->setFocus();
    QTest::mouseClick(table()->viewport(), Qt::LeftButton, modifiers, pointOn(cellIndex(row, column)));
    refocus();
}

void WindowDriver::editCell(int row, ui::GroupColumn column, const QString& text) {
    const QModelIndex index = cellIndex(row, column);
    // Clear of a check box.
    const QPoint point = pointOn(index) + QPoint(table()->visualRect(index).width() / 2, 0);
    QTest::mouseClick(table()->viewport(), Qt::LeftButton, {}, point);
    QTest::mouseDClick(table()->viewport(), Qt::LeftButton, {}, point);
    QTest::mouseRelease(table()->viewport(), Qt::LeftButton, {}, point);
    QWidget* editor = table()->indexWidget(index);
    QVERIFY(editor);
    if (auto* box = qobject_cast<QComboBox*>(editor)) {
        EVENTUALLY(box->view()->isVisible());
        pick(box, text);
    } else {
        replaceText(editor, text);
    }
    refocus();
}

QString WindowDriver::cell(int row, ui::GroupColumn column) const {
    return cellIndex(row, column).data().toString();
}

void WindowDriver::answerFileDialog(const QString& path) {
    whenOpen<QFileDialog>(&window_, [path](QFileDialog* dialog) {
        auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
        name->setCompleter(nullptr);
        name->setFocus();
        replaceText(name, path);
    });
}

void WindowDriver::answerDialog(const std::function<void()>& answer) {
    whenOpen<QDialog>(&window_, [answer](QDialog*) { answer(); });
}

void WindowDriver::answerQuestion(int button) {
    whenOpen<QMessageBox>(&window_, [button](QMessageBox* question) {
        QTest::mouseClick(question->button(static_cast<QMessageBox::StandardButton>(button)), Qt::LeftButton);
    });
}

} // namespace lrlab::test

#include "tests/support/window_driver.h"
#include "ui/groups/group_view.h"

#include <QAbstractItemModelTester>
#include <QDialog>
#include <QLabel>
#include <QMenu>

using namespace lrlab;
using namespace lrlab::test;
using enum ui::GroupColumn;

/// Every edit of the group table, by mouse and keys. After each test, undoing must pass through every state
/// again.
class GroupTableTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    std::unique_ptr<WindowDriver> app_;
    std::vector<Project> states_;

    void open(const std::string& members) {
        app_ = std::make_unique<WindowDriver>(scratch_.project(members));
        new QAbstractItemModelTester(app_->table()->model(), app_->table());
        app_->openGroups();
        states_ = {app_->plan().project};
        connect(&app_->window().document(), &ui::Document::edited, this,
                [this] { states_.push_back(app_->plan().project); });
    }

    QStringList column(ui::GroupColumn which) const {
        QStringList cells;
        for (int row = 0; row < app_->table()->model()->rowCount(); ++row) {
            cells << app_->cell(row, which);
        }
        return cells;
    }

    QModelIndex child(const QModelIndex& parent, int row) const {
        return app_->table()->model()->index(row, 0, parent);
    }
    bool overrides(int row, ui::GroupColumn which) const {
        return app_->cellIndex(row, which).data(ui::GroupModel::OverridesRole).toBool();
    }

    /// To below the rows when `to` is not valid.
    void dragRow(const QModelIndex& from, const QModelIndex& to, bool cancel = false) {
        QWidget* area = app_->table()->viewport();
        flushEvents();
        const QPoint start = app_->pointOn(from);
        QTest::mousePress(area, Qt::LeftButton, {}, start);
        const QPoint end = (to.isValid() ? app_->pointOn(to) : QPoint(0, area->height() + 8)) + QPoint(40, 0);
        QTest::mouseMove(area, end);
        QVERIFY(!app_->text("dragTag").isEmpty());
        if (cancel) {
            QTest::keyClick(app_->table(), Qt::Key_Escape);
        }
        QTest::mouseRelease(area, Qt::LeftButton, {}, end);
        flushEvents();
    }

private slots:
    void init() { open(shortRun + R"(, "weight_decay": 0.01)"); }

    void cleanup() {
        app_->table()->setFocus();
        const Project last = app_->plan().project;
        for (std::size_t i = states_.size() - 1; i-- > 0;) {
            app_->press(QKeySequence::Undo);
            QVERIFY(app_->plan().project == states_[i]);
            QCOMPARE(column(Name).size(), std::ssize(app_->plan().groups));
        }
        for (std::size_t i = 1; i < states_.size(); ++i) {
            app_->press(Qt::CTRL | Qt::Key_Y);
        }
        QVERIFY(app_->plan().project == last);
        app_.reset();
    }

    void itShowsTheModelsLayersAndSizes() {
        const QModelIndex layer = child(app_->cellIndex(0), 1);
        QVERIFY(app_->table()->isExpanded(layer.parent()));
        QCOMPARE(layer.data().toString(), "fc2");
        QCOMPARE(layer.siblingAtColumn(1).data().toString(), "8 × 16 + 8");
        QCOMPARE(layer.siblingAtColumn(2).data().toString(), "136");
        QCOMPARE(child(layer, 1).data().toString(), "fc2.bias");
    }

    void layersAreDraggedBetweenGroups() {
        dragRow(child(app_->cellIndex(0), 2), {});
        QCOMPARE(column(Layers), (QStringList{"fc1, fc2", "fc3"}));
        dragRow(child(app_->cellIndex(0), 1), app_->cellIndex(1), true);
        QCOMPARE(states_.size(), 2U);
        app_->table()->expand(child(app_->cellIndex(0), 1));
        dragRow(child(child(app_->cellIndex(0), 1), 1), app_->cellIndex(1));
        QCOMPARE(column(Layers), (QStringList{"fc1, fc2.weight", "fc2.bias, fc3"}));
        dragRow(app_->cellIndex(0), app_->cellIndex(1));
        QCOMPARE(column(Layers), QStringList{"fc1, fc2, fc3"});
    }

    void aLayerIsMovedByKeyboardToo() {
        app_->click("splitBodyAndHead");
        app_->table()->setCurrentIndex(child(app_->cellIndex(0), 1));
        QContextMenuEvent request(QContextMenuEvent::Keyboard, {5, 5}, {5, 5});
        QApplication::sendEvent(app_->table()->viewport(), &request);
        auto* menu = app_->find<QMenu>("groupMenu");
        menu->actions().last()->menu()->actions().last()->trigger();
        menu->close();
        QCOMPARE(column(Layers), (QStringList{"fc1", "fc2, fc3"}));
    }

    void groupsAreAddedRenamedMergedAndDeleted() {
        app_->click("addGroup");
        app_->editCell(0, Layers, "fc1, fc2.bias");
        QCOMPARE(app_->cell(1, Layers), "fc2.weight, fc3");
        app_->editCell(0, Name, "<b>slow</b>");
        QCOMPARE(app_->plan().groups[0].name, "<b>slow</b>");
        app_->editCell(1, Name, "<b>slow</b>");
        VERIFY_CONTAINS(app_->text("banner"), "already named");
        app_->click("splitByLayer");
        app_->clickCell(0, Name);
        app_->clickCell(2, Name, Qt::ControlModifier);
        app_->click("mergeGroups");
        QCOMPARE(column(Layers), (QStringList{"fc1, fc3", "fc2"}));
        app_->click("removeGroup");
        QCOMPARE(column(Name), QStringList{"all"});
    }

    void eachSplitIsOneClick() {
        app_->click("spareNorms");
        QCOMPARE(column(Decay), QStringList{"0.01*"});
        app_->click("spareNorms");
        QCOMPARE(column(Decay), QStringList{"0.01"});
        app_->click("splitOffMatrices");
        app_->editCell(1, Optimizer, "Muon");
        VERIFY_CONTAINS(app_->text("banner"), "group \"rest\" has fc1.bias");
        app_->clickCell(0, Name);
        app_->choose("optimizer.kind", "Muon");
        QCOMPARE(column(Optimizer), (QStringList{"Muon", "SGD"}));
        app_->click("acceptOffer");
        QCOMPARE(column(Peak), (QStringList{"0.02", "0.1"}));
        app_->click("splitByLayer");
        QCOMPARE(column(Optimizer).join(' '), "Muon SGD Muon SGD Muon SGD");
        app_->click("splitBodyAndHead");
        QCOMPARE(column(Optimizer).join(' '), "SGD SGD");
        app_->editCell(1, Optimizer, "Muon");
        QCOMPARE(column(Layers), (QStringList{"fc1, fc2", "fc3.weight", "fc3.bias"}));
    }

    void aCellShowsWhetherItInherits() {
        app_->click("splitBodyAndHead");
        QVERIFY(!overrides(1, Decay));
        app_->editCell(1, Decay, "0.01");
        QVERIFY(overrides(1, Decay) && !overrides(0, Decay));
        app_->clickCell(1, Decay);
        app_->press(QKeySequence::Delete);
        QVERIFY(!overrides(1, Decay));
        app_->click("momentum:override");
        app_->type("momentum.value", "0.5");
        QCOMPARE(column(Momentum), (QStringList{"0", "0.5"}));
        app_->editCell(1, Optimizer, "Adagrad");
        QVERIFY(!app_->cellIndex(1, Momentum).flags().testFlag(Qt::ItemIsEditable));
        QCOMPARE(app_->text("momentum:unused"), "Adagrad has no momentum.");
    }

    void severalGroupsAreEditedAtOnce() {
        app_->click("splitByLayer");
        app_->clickCell(0, Name);
        app_->clickCell(1, Name, Qt::ShiftModifier);
        app_->editCell(1, Peak, "0.05");
        app_->editCell(0, Optimizer, "Lion");
        app_->editCell(0, Frozen, "20%");
        QCOMPARE(states_.size(), 5U);
        QCOMPARE(column(Peak), (QStringList{"0.05", "0.05", "0.1"}));
        QCOMPARE(column(Optimizer), (QStringList{"Lion", "Lion", "SGD"}));
        QVERIFY(app_->plan().groups[1].thawsAt == 10 && app_->plan().groups[2].thawsAt == 0);
        app_->click("lr:override");
        app_->type("lr.peak", "1e-3");
        QCOMPARE(column(Peak), (QStringList{"1e-3", "1e-3", "0.1"}));
        app_->clickCell(0, Frozen);
        QCOMPARE(app_->plan().groups[1].thawsAt, 0);
    }

    void ratesAreSpreadAsOneStepOrNotAtAll() {
        app_->click("spreadRates");
        QCOMPARE(column(Peak), (QStringList{"0.01", "0.0316", "0.1"}));
        app_->click("cancelSpread");
        QCOMPARE(column(Name), QStringList{"all"});
        flushEvents();
        app_->click("spreadRates");
        app_->choose("spread.method", "Factor per block");
        app_->type("spread.factor", "-1");
        VERIFY_CONTAINS(app_->text("spread.factor:error"), "above 0");
        app_->type("spread.factor", "0.5");
        QCOMPARE(column(Peak), (QStringList{"0.025", "0.05", "0.1"}));
        QCOMPARE(states_.size(), 2U);
    }

    void twoHundredGroupsKeepTheirPlace() {
        open(cat(
            R"("steps": 50, "lr": 0.1, "data": {"source": "spirals"}, "model": {"kind": "mlp", "hidden": [)",
            join(Strings(199, "4"), ","), "]}"));
        delete app_->table()->findChild<QAbstractItemModelTester*>();
        app_->click("splitByLayer");
        app_->clickCell(0, Name);
        app_->press(QKeySequence::SelectAll);
        app_->editCell(150, Decay, "0.5");
        QCOMPARE(column(Decay), QStringList(200, "0.5"));
        app_->clickCell(150, Name);
        app_->clickCell(151, Name, Qt::ShiftModifier);
        app_->click("mergeGroups");
        QCOMPARE(app_->cell(150, Layers), "fc151, fc152");
        QVERIFY(
            app_->table()->viewport()->rect().intersects(app_->table()->visualRect(app_->cellIndex(150))));
    }
};

LRLAB_WINDOW_SUITE(GroupTableTest)
#include "group_table_test.moc"

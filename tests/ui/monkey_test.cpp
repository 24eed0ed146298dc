#include "core/project/project_file.h"
#include "tests/support/monkey.h"

#include <QAction>
#include <QSignalSpy>

using namespace lrlab;
using namespace lrlab::test;

/// LRLAB_MONKEY_SEED runs another seed in place of the usual ones.
class MonkeyTest : public QObject {
    Q_OBJECT
private slots:
    void undoingEverythingRestoresTheFirstProject_data() {
        QTest::addColumn<int>("seed");
        const int asked = qEnvironmentVariableIntValue("LRLAB_MONKEY_SEED");
        for (const int seed : asked != 0 ? QList{asked} : (isThorough() ? QList{1, 2, 3} : QList{1})) {
            QTest::addRow("seed %d", seed) << seed;
        }
    }

    void undoingEverythingRestoresTheFirstProject() {
        QFETCH(int, seed);
        const Scratch scratch;
        WindowDriver app(scratch.project(shortRun));
        const Project first = app.plan().project;
        QSignalSpy losses(&app.lab().engines(), &ui::Engines::lost);
        const int actions = isThorough() ? 1000 : 400;
        Monkey monkey(app, seed);
        for (int action = 0; action < actions; ++action) {
            monkey.act();
        }
        monkey.leave();
        qInfo() << monkey.tally();
        for (const QVariantList& loss : losses) {
            VERIFY_CONTAINS(loss.first().toString(), "did not answer Stop");
        }
        for (const char* sort : {"undo", "redo", "start", "stop", "drag", "typing", "click", "choice"}) {
            QVERIFY2(monkey.tally()[sort] >= actions / 100, sort);
        }

        const auto exhaust = [&](const char* name) {
            int count = 0;
            for (auto* action = app.window().findChild<QAction*>(name); action->isEnabled(); ++count) {
                action->trigger();
            }
            return count;
        };
        exhaust("redo");
        const std::string last = projectText(app.plan().project);
        QCOMPARE(projectText(parseProject(last).project), last);
        QVERIFY(exhaust("undo") >= actions / 50);
        QVERIFY(app.plan().project == first);
        QVERIFY(!app.window().isWindowModified());
        exhaust("redo");
        QCOMPARE(projectText(app.plan().project), last);
    }
};

LRLAB_WINDOW_SUITE(MonkeyTest)
#include "monkey_test.moc"

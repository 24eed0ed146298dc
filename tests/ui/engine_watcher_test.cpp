#include "tests/support/window_driver.h"
#include "ui/lab/engine_watcher.h"

#include <QSignalSpy>
#include <csignal>

using namespace lrlab;
using namespace lrlab::test;

class EngineWatcherTest : public QObject {
    Q_OBJECT
private slots:
    /// With its input full, a send cannot write and so learns of the death first. Deferred deletions then
    /// come before any queued call, as they do between two turns of `qWaitFor`.
    void anEngineThatDiesDuringASendIsReportedOnce() {
        bool spoke = false;
        ui::EngineWatcher engine([&](const Event&) { spoke = true; });
        const QSignalSpy losses(&engine, &ui::EngineWatcher::lost);
        // Its child holds the input open, and reads none of it.
        engine.start([] {
            return Strings{"sh", "-c",
                           "exec 3<&0; sleep 600 <&3 & echo '{\"type\": \"held\", \"run\": 1}'; wait"};
        });
        EVENTUALLY(spoke);
        engine.send(FilePiece{1, checkpointPiece, std::string(3'000'000, 'a')});
        const auto id = static_cast<pid_t>(engine.processId());
        QCOMPARE(kill(id, SIGKILL), 0);
        const QString stat = QString("/proc/%1/stat").arg(id);
        for (const QDeadlineTimer deadline(60'000);
             !contentsOf(stat).isEmpty() && !contentsOf(stat).contains(") Z");) {
            QVERIFY(!deadline.hasExpired());
        }

        engine.send(request::Pause{1, true});
        QVERIFY(losses.isEmpty());
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        EVENTUALLY(!losses.isEmpty());
        VERIFY_CONTAINS(losses.first().first().toString(), "was killed (signal 9)");
        engine.send(request::Pause{1, false});
        engine.discard();
        flushEvents();
        QCOMPARE(losses.size(), 1);
    }
};

LRLAB_WINDOW_SUITE(EngineWatcherTest)
#include "engine_watcher_test.moc"

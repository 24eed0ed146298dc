#include "core/client/engine_kinds.h"
#include "core/client/engine_process.h"
#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

namespace {

constexpr const char* speaks = "echo '{\"type\": \"held\", \"run\": 1}'";

EngineProcess inShell(const std::string& line) {
    QFETCH_GLOBAL(bool, shared);
    return {{"/bin/sh", "-c", line}, shared ? EngineProcess::Console::Shared : EngineProcess::Console::Own};
}

void awaitEvent(EngineProcess& engine) {
    bool came = false;
    EVENTUALLY((engine.exchange(), came = came || engine.nextEvent()));
}

} // namespace

class EngineProcessTest : public QObject {
    Q_OBJECT
private slots:
    void initTestCase_data() {
        QTest::addColumn<bool>("shared");
        QTest::newRow("the window's") << false;
        QTest::newRow("the command line's") << true;
    }

    void oneThatHasSpokenGetsTimeToExit() {
        const Scratch scratch;
        EngineProcess engine = inShell(
            cat(speaks, "; cat >/dev/null; echo > ", shellWord(scratch.filePath("tidied").toStdString())));
        awaitEvent(engine);
        engine.endAndWait();
        QVERIFY(QFile::exists(scratch.filePath("tidied")));
        QCOMPARE(engine.loss().value(), "exited with status 0");
    }

    void oneThatIgnoresItsInputIsAskedToEndAndThenKilled() {
        EngineProcess queued = inShell("exec sleep 600");
        queued.endAndWait();
        VERIFY_CONTAINS(queued.loss().value().c_str(), "signal 15");

        EngineProcess deaf = inShell(cat("trap '' TERM; ", speaks, "; exec sleep 600"));
        awaitEvent(deaf);
        deaf.endAndWait();
        VERIFY_CONTAINS(deaf.loss().value().c_str(), "signal 9");
    }

    void itsLastEventsComeBeforeItsLoss() {
        EngineProcess engine = inShell(cat(speaks, "; exit 4"));
        EVENTUALLY((engine.exchange(), engine.loss().has_value()));
        QVERIFY(engine.nextEvent().has_value());
        QCOMPARE(engine.loss().value(), "exited with status 4");
    }

    void oneThatClosesItsOutputIsLost() {
        EngineProcess engine = inShell("exec sleep 600 >&-");
        EVENTUALLY((engine.exchange(), engine.loss().has_value()));
        QCOMPARE(engine.loss().value(), "closed its output");
    }
};

LRLAB_SUITE(EngineProcessTest)
#include "engine_process_test.moc"

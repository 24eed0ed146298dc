#include "core/project/edits.h"
#include "tests/support/window_driver.h"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QPlainTextEdit>

using namespace lrlab;
using namespace lrlab::test;

/// Dropping a config, dragging its curve and saving it.
class ConfigsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    static QByteArray titanWith(const char* rate, const char* warmup) {
        return QByteArray("[optimizer]\nlr = ") + rate + " # peak\n[lr_scheduler]\nwarmup_steps = " + warmup +
               "\n[training]\nsteps = 1000\n";
    }

private slots:
    void aDragIsSavedWithOneClickAlsoAfterReopening() {
        const QString config = scratch_.write("one/c.toml", titanWith("3e-4", "200"));
        const QString project = scratch_.filePath("one/project.json");
        {
            WindowDriver app(config);
            EVENTUALLY(app.text("configDetail") == "It has this design.");
            app.drag(app.handle(Channel::Lr, "peak"), app.plotPoint(Channel::Lr, 99, 2e-4));
            EVENTUALLY(app.text("configDetail").contains("warmup_steps: 200 → 100"));
            app.click("saveConfig");
            QCOMPARE(contentsOf(config), titanWith("2e-4", "100"));
            EVENTUALLY(app.text("configDetail") == "It has this design.");
            app.answerFileDialog(project);
            app.press(Qt::CTRL | Qt::Key_S);
        }
        QVERIFY(QDir().rename(scratch_.filePath("one"), scratch_.filePath("moved")));
        WindowDriver app(scratch_.filePath("moved/project.json"));
        app.type("lr.peak", "5e-4");
        EVENTUALLY(app.text("configDetail").contains("2e-4 → 5e-4"));
        app.click("saveConfig");
        QCOMPARE(contentsOf(scratch_.filePath("moved/c.toml")), titanWith("5e-4", "100"));
    }

    void aClickThatOutrunsTheBarSavesOnlyWhatIsOnShow() {
        const QString config = scratch_.write("c.toml", titanWith("3e-4", "200"));
        WindowDriver app(config);
        app.type("lr.peak", "2e-4");
        app.type("lr.peak", "1e-4");
        // No events run between these keys and the click, so the bar cannot catch up.
        const auto saveAfter = [&](std::initializer_list<QKeySequence> keys) {
            EVENTUALLY(app.text("configDetail").contains("3e-4 → 1e-4"));
            app.find("trainPlot")->setFocus();
            for (const QKeySequence& key : keys) {
                QTest::keySequence(app.find("trainPlot"), key);
            }
            app.click("saveConfig");
        };
        saveAfter({QKeySequence::Undo});
        QCOMPARE(contentsOf(config), titanWith("3e-4", "200"));
        VERIFY_CONTAINS(app.find<QPlainTextEdit>("configDifference")->toPlainText(), "+ lr = 2e-4");
        app.click("cancelConfig");

        app.type("lr.peak", "1e-4");
        saveAfter({QKeySequence::Undo, Qt::CTRL | Qt::Key_Y});
        QCOMPARE(contentsOf(config), titanWith("1e-4", "200"));
    }

    void aConfigsRateIsQuestionedWhereItsMeaningChanges() {
        WindowDriver app(scratch_.write("c.toml", "network_dim = 4\nlearning_rate = 1e-4\n"));
        for (const char* kind : {"SGD", "Prodigy", "Lion"}) {
            app.choose("optimizer.kind", kind);
        }
        QCOMPARE(app.text("banner"), "");
        app.choose("optimizer.kind", "Prodigy");
        VERIFY_CONTAINS(app.text("banner"), "Prodigy usually wants a peak near 1,");
        app.click("acceptOffer");
        QCOMPARE(designPeak(app.plan()), 1.0);
        app.choose("optimizer.kind", "Lion");
        VERIFY_CONTAINS(app.text("banner"), "Lion takes the peak of 1 as the rate itself");
        EVENTUALLY(app.text("configDetail").contains("Lion"));
    }

    void theProcessesAreAskedForOnlyWhereTheyChangeTheCurve() {
        WindowDriver app(
            scratch_.write("c.toml", "network_dim = 4\nlearning_rate = 1e-4\nlr_scheduler = 'cosine'\n"));
        app.type("lr.peak", "2e-4");
        EVENTUALLY(app.text("configDetail").contains("1e-4 → 2e-4"));
        app.type("lr.warmup", "100");
        EVENTUALLY(app.text("configDetail").startsWith("processes:"));
    }

    void anEditBeyondTheTrainerIsOfferedTheNearest() {
        WindowDriver app(scratch_.write("c.toml", titanWith("3e-4", "200")));
        const std::size_t lines = app.drawnPeaks(0).size();
        app.choose("lr.kind", "Cosine");
        EVENTUALLY(app.text("configState") == "Beyond what torchtitan can do");
        VERIFY_CONTAINS(app.text("configDetail"), "1.5e-6, or 0.5% of the peak");
        flushEvents();
        QCOMPARE(app.drawnPeaks(0).size(), lines + 1);
        app.click("useNearest");
        EVENTUALLY(app.text("configDetail") == "lr_scheduler.decay_type: none → cosine");
        QCOMPARE(app.plan().value(0, Channel::Lr, 199), 3e-4);

        app.press(Qt::CTRL | Qt::Key_E);
        app.choose("target", "Axolotl");
        QVERIFY(app.find("nearestPlot")->isVisible());
        VERIFY_CONTAINS(app.text("refusal"), "no schedule of Axolotl");
    }

    void anotherProgramsChangeIsNeverWrittenOverUnseen() {
        const QString config = scratch_.write("c.toml", titanWith("3e-4", "200"));
        WindowDriver app(config);
        app.type("lr.peak", "1e-4");
        EVENTUALLY(app.text("configDetail").contains("→"));
        app.click("showDifference");
        VERIFY_CONTAINS(app.find<QPlainTextEdit>("configDifference")->toPlainText(),
                        "- lr = 3e-4 # peak\n+ lr = 1e-4 # peak");
        scratch_.write("c.toml", titanWith("9e-4", "50"));
        app.click("writeConfig");
        VERIFY_CONTAINS(app.text("configOutcome"), "nothing was saved");
        VERIFY_CONTAINS(app.find<QPlainTextEdit>("configDifference")->toPlainText(), "- warmup_steps = 50");
        app.click("cancelConfig");
        QCOMPARE(contentsOf(config), titanWith("9e-4", "50"));
        EVENTUALLY(app.text("configState") == "Another program has changed c.toml");
        app.click("loadConfig");
        QCOMPARE(app.text("lr.peak"), "9e-4");
        EVENTUALLY(app.text("configDetail") == "It has this design.");
    }

    void aDesignOfASmallTaskGoesIntoALongRun() {
        const QByteArray start =
            "base_model: m\nmicro_batch_size: 1\nmax_steps: 5000\ngradient_accumulation_steps: 8\n";
        const QString config = scratch_.write("c.yml", start + "learning_rate: 0.1\nwarmup_steps: 3\n");
        WindowDriver app(scratch_.project(
            cat(R"("steps": 50, "lr": {"kind": "cosine", "peak": 0.2, "warmup": 5}, )", spiralsTask)));
        app.answerFileDialog(config);
        app.press(Qt::CTRL | Qt::SHIFT | Qt::Key_E);
        app.click("config:keepLength");
        app.click("writeConfig");
        QCOMPARE(contentsOf(config), start + "learning_rate: 0.2\nwarmup_steps: 500\n");
        EVENTUALLY(app.text("configDetail") == "It has this design.");
        QCOMPARE(app.plan().timeline.steps, 50);
        app.click("untieConfig");
        QVERIFY(!app.find("configBar")->isVisible());
    }

    void aPastedCommandComesBackOnTheClipboard() {
        WindowDriver app(scratch_.project(shortRun));
        app.answerDialog([&] {
            app.find<QPlainTextEdit>("command")->setPlainText(
                "TOKEN=secret python pretrain_gpt.py --train-iters 100 --lr $LR");
            app.answerDialog([&] { app.type("answer", "0.5"); });
            app.click("importCommand");
        });
        app.press(Qt::CTRL | Qt::SHIFT | Qt::Key_V);
        QCOMPARE(app.text("lr.peak"), "0.5");
        app.type("lr.peak", "0.25");
        EVENTUALLY(app.text("configDetail").contains("→ 0.25"));
        app.click("saveConfig");
        QCOMPARE(QApplication::clipboard()->text(),
                 "TOKEN=secret python pretrain_gpt.py --train-iters 100 --lr 0.25");
        app.answerFileDialog(scratch_.filePath("pasted.json"));
        app.press(Qt::CTRL | Qt::Key_S);
        VERIFY_CONTAINS(contentsOf(scratch_.filePath("pasted.json")), "megatron");
        QVERIFY(!contentsOf(scratch_.filePath("pasted.json")).contains("secret"));
    }
};

LRLAB_WINDOW_SUITE(ConfigsTest)
#include "configs_test.moc"

#include "core/export/config_export.h"
#include "tests/support/fixtures.h"

#include <QElapsedTimer>

using namespace lrlab;
using namespace lrlab::test;

class ExportTargetTest : public QObject {
    Q_OBJECT

    static ExportRefusal refusalBy(const char* target, const std::string& design) {
        try {
            prepareExport(findExportTarget(target), planOf(design), {});
        } catch (const ExportRefusal& refusal) {
            return refusal;
        }
        return {"", "not refused"};
    }

private slots:
    void everyTargetIsQuickAndOutlivesThePlan() {
        for (const Kind* kind : exportTargets()) {
            QElapsedTimer timer;
            timer.start();
            const Export prepared =
                prepareExport(findExportTarget(kind->name),
                              planOf(R"("steps": 100, "lr": {"kind": "one_cycle", "peak": 0.1})"),
                              {.steps = limits::scheduleSteps,
                               .stepsPerEpoch = 1000,
                               .perEpoch = true,
                               .approximate = true});
            const ExportText start = exportText(prepared, 20'000);
            QVERIFY2(timer.elapsed() < 5000, kind->name.c_str());
            QCOMPARE(start.complete, kind->name != "csv");
            QVERIFY(start.text.ends_with('\n'));
            QCOMPARE(prepared.usage.empty(),
                     prepared.fileName.ends_with(".py") || trainerOfTarget(kind->name));
        }
    }

    void aRefusalSaysWhatWouldHelp() {
        const ExportRefusal near =
            refusalBy("keras", R"("steps": 9, "lr": 1, "momentum": {"kind": "linear", "peak": 0.9})");
        QCOMPARE(near.field(), "momentum");
        QCOMPARE(near.nearest, "optax");
        QVERIFY(near.approximable);

        const ExportRefusal far =
            refusalBy("optax", R"("steps": 9, "lr": 1, "optimizer": {"kind": "trust_ncg"})");
        QCOMPARE(far.field(), "optimizer");
        QCOMPARE(far.nearest, "json");
        QVERIFY(!far.approximable);
    }

    void optionsThatDoNotSuitTheDesignAreErrors() {
        const auto errorWith = [](const ExportOptions& options) {
            return refusalOf(
                [&] { prepareExport(findExportTarget("json"), planOf(R"("steps": 9, "lr": 1)"), options); });
        };
        VERIFY_CONTAINS(errorWith({.steps = 0}), "steps: expected from 1");
        VERIFY_CONTAINS(errorWith({.perEpoch = true}), "steps_per_epoch: missing");
        VERIFY_CONTAINS(errorWith({.patterns = {{"al", {"*"}}}}), "did you mean");
        VERIFY_CONTAINS(errorWith({.patterns = {{"all", {}}}}), "groups[0].match");
    }
};

LRLAB_SUITE(ExportTargetTest)
#include "export_target_test.moc"

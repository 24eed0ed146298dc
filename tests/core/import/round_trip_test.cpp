#include "core/export/config_export.h"
#include "core/import/import.h"
#include "core/project/edits.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_curves.h"

using namespace lrlab;
using namespace lrlab::test;

/// What is exported must import as the same schedule.
class RoundTripTest : public QObject {
    Q_OBJECT
private slots:
    void everyExportComesBack_data() {
        QTest::addColumn<QString>("target");
        for (const Kind* target : exportTargets()) {
            if (!trainerOfTarget(target->name)) {
                QTest::newRow(target->name.c_str()) << QString(target->name.c_str());
            }
        }
    }

    void everyExportComesBack() {
        QFETCH(QString, target);
        const PlanPtr base =
            planOf(R"("steps": 60, "steps_per_epoch": 6, "optimizer": {"kind": "adamw"}, "lr": 1)");
        Random random(3, "round trip");
        int exported = 0;
        for (const Kind* kind : curveKinds()) {
            for (int round = 0; round < 5 && !behaviour(Spec(*kind)).followsRate; ++round) {
                const PlanPtr plan = makePlan(
                    withCurve(base->project, 0, Channel::Lr, RandomFields(random, base->timeline).of(*kind)));
                std::string text;
                try {
                    text =
                        exportText(prepareExport(findExportTarget(target.toStdString()), plan, {}), 1'000'000)
                            .text;
                } catch (const ExportRefusal&) {
                    // It has only four schedulers.
                    QCOMPARE(target, "deepspeed");
                    continue;
                }
                ++exported;
                const PlanPtr back = makePlan(importText(text, {.steps = 60}).project);
                for (const Channel channel : allChannels) {
                    const QString off =
                        difference(valuesOf(*back, channel), valuesOf(*plan, channel), 1e-9, 1e-12);
                    QVERIFY2(off.isEmpty(), qPrintable(off + '\n' + text.c_str()));
                }
            }
        }
        QVERIFY(exported >= 5);
    }
};

LRLAB_SUITE(RoundTripTest)
#include "round_trip_test.moc"

#include "core/project/edits.h"
#include "core/project/resizing.h"
#include "core/project/run_size.h"
#include "core/project/try_out.h"
#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

class ResizingTest : public QObject {
    Q_OBJECT
private slots:
    void aShortWarmupSurvivesARoundTrip() {
        const PlanPtr plan =
            planOf(R"("steps": 1000000, "lr": {"kind": "cosine", "peak": 1, "warmup": 2000})");
        QCOMPARE(makePlan(withLength(*plan, 500'000, {}))->rate(0).spec.duration("warmup").text(), "1000");
        const PlanPtr back = makePlan(withLength(*makePlan(withLength(*plan, 937, {})), 1'000'000, {}));
        QCOMPARE(back->rate(0).curve.highestStep(), 2000);
    }

    void thawingAndSwitchesKeepTheirShares() {
        const PlanPtr plan = planOf(R"("epochs": 10, "steps_per_epoch": 10, "lr": 1,
            "optimizer": [{"kind": "adam"}, {"kind": "sgd", "at": 50}, {"kind": "lion", "at": 51}],
            "groups": [{"name": "a", "match": ["*"], "frozen": "2ep"}])");
        const PlanPtr longer = makePlan(withLength(*plan, 1000, {}));
        QCOMPARE(longer->groups[0].thawsAt, 200);
        QCOMPARE(longer->groups[0].stages.at(2).from, 510);
        const PlanPtr shorter = makePlan(withLength(*plan, 10, {}));
        QCOMPARE(shorter->groups[0].stages.at(1).from, 5);
        QCOMPARE(shorter->groups[0].stages.at(2).from, 6);
    }

    void aListsValuesKeepTheirShares() {
        const PlanPtr plan =
            planOf(R"("steps": 1000, "lr": {"kind": "list", "values": [4, 3, 2, 1], "every": 250})");
        for (const Step steps : {4, 7, 10, 37, 937, 1001, 1005, 123'457}) {
            const PlanPtr resized = makePlan(withLength(*plan, steps, {}));
            const Numbers values = valuesOf(*resized);
            for (const double value : {4, 3, 2, 1}) {
                QVERIFY2(std::abs(std::ranges::count(values, value) - steps / 4) <= 3,
                         qPrintable(QString::number(steps)));
            }
        }
        const PlanPtr back = makePlan(withLength(*makePlan(withLength(*plan, 1001, {})), 1000, {}));
        QCOMPARE(valuesOf(*back), valuesOf(*plan));
    }

    void onlyAFormulaThatCountsStepsIsRewritten() {
        const auto resized = [](const std::string& expr) {
            const PlanPtr plan =
                planOf(cat(R"("steps": 100, "lr": {"kind": "formula", "expr": )", quote(expr), "}"));
            return makePlan(withLength(*plan, 1000, {}))->rate(0).spec.text("expr");
        };
        QCOMPARE(resized("1 - t / T"), "1 - t / T");
        QCOMPARE(resized("sqrt(T) * 0.9^t"), "sqrt(100) * 0.9^(t * 100 / T)");
        QCOMPARE(resized("1 - t / 99"), "1 - min(t * 100 / T, 99) / 99");
    }

    void restartsDoNotEndOnOneMoreRestart() {
        const PlanPtr plan = planOf(R"("steps": 1000, "lr": {"kind": "restarts", "peak": 1, "period": 250})");
        QVERIFY(valuesOf(*makePlan(withLength(*plan, 937, {}))).back() < 0.01);
    }

    void steppingPerEpochKeepsTheDecay() {
        const PlanPtr plan = planOf(
            R"("steps": 6, "steps_per_epoch": 2, "lr": {"kind": "exponential", "start": 16, "gamma": 0.5})");
        QCOMPARE(valuesOf(*makePlan(steppedPerEpoch(*plan))), (Numbers{16, 16, 4, 4, 1, 1}));
    }

    void aTryOutDealsForeignGroupsOverTheLayers() {
        const PlanPtr design =
            planOf(R"("steps": 500000, "lr": {"kind": "linear", "peak": 1, "warmup": 50000},
            "groups": [{"name": "trunk", "match": ["encoder.*"], "lr_scale": 0.1}, {"name": "head", "match": ["*"]}])");
        const TryOut tryOut = tryOutOf(*design, *planOf(cat(R"("steps": 200, "lr": 1, )", spiralsTask)));
        QVERIFY(tryOut.regrouped);
        QCOMPARE(tryOut.plan->rate(1).curve.highestStep(), 20);
        QCOMPARE(tryOut.plan->groups[0].parameters.size(), 4U);
        QCOMPARE(tryOut.plan->groups[1].parameters.front().name, "fc3.weight");
    }

    void theCalculatorCountsUpdates() {
        const Spec size(runSizeKind(), {{"rows", 1'281'167.0},
                                        {"batch_size", 32.0},
                                        {"accumulate", 4.0},
                                        {"devices", 8.0},
                                        {"epochs", 90.0}});
        QVERIFY(timelineOfRun(size) == (Timeline{112'590, 1251}));
        QVERIFY(timelineOfRun(size.with("keep_last", true)) == (Timeline{112'680, 1252}));
        VERIFY_CONTAINS(refusalOf([&] { timelineOfRun(size.with("epochs", 1e6)); }),
                        "over 100,000,000 steps");
    }
};

LRLAB_SUITE(ResizingTest)
#include "resizing_test.moc"

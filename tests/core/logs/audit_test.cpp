#include "core/import/log_schedule.h"
#include "core/logs/audit.h"
#include "core/logs/read_log.h"
#include "tests/support/fixtures.h"

#include <numbers>

using namespace lrlab;
using namespace lrlab::test;

namespace {

using RateAt = std::function<double(Step)>;

LogPtr logOf(const RateAt& rateAt, Step first, Step every, Step end, const char* counter = "step") {
    std::string text = cat(counter, ",lr,loss\n");
    for (Step step = first; step < end; step += every) {
        text += cat(step, ",", rateAt(step), ",2\n");
    }
    const Scratch scratch;
    return readLog({{scratch.write("log.csv", text.c_str()).toStdString()}}, 200);
}

PlanPtr designOf(const std::string& rate, const std::string& more = {}) {
    return planOf(cat(R"("steps": 4000, "steps_per_epoch": 200, "lr": )", rate, more));
}

constexpr const char* warmedCosine = R"({"kind": "cosine", "peak": 3e-4, "warmup": 300})";

} // namespace

class AuditTest : public QObject {
    Q_OBJECT

private slots:
    void eachCauseIsNamedOverEachShapeAndWayOfLogging_data() {
        QTest::addColumn<QString>("rate");
        QTest::newRow("cosine") << warmedCosine;
        QTest::newRow("wsd") << R"({"kind": "wsd", "peak": 1e-3, "warmup": 100, "decay": 800})";
        QTest::newRow("one-cycle") << R"({"kind": "one_cycle", "peak": 0.1})";
        QTest::newRow("linear") << R"({"kind": "linear", "peak": 5e-5})";
    }
    void eachCauseIsNamedOverEachShapeAndWayOfLogging() {
        QFETCH(QString, rate);
        const PlanPtr design = designOf(rate.toStdString());
        const Curve& curve = design->rate(0).curve;
        using enum RateFault;
        const std::vector<std::tuple<RateFault, double, RateAt>> faults{
            {None, 0, [&](Step step) { return curve.at(step); }},
            {Pace, 8, [&](Step step) { return curve.at(8 * step); }},
            {Pace, 0.25, [&](Step step) { return curve.at(step / 4); }},
            {Pace, 0.005, [&](Step step) { return curve.at(step / 200); }},
            {Delay, 7, [&](Step step) { return curve.at(step - 7); }},
            {Delay, 9, [&](Step step) { return curve.at(step - (step < 2000 ? 4 : 9)); }},
            {Scale, 0.1, [&](Step step) { return 0.1 * curve.at(step); }},
            {Restart, 1500, [&](Step step) { return curve.at(step % 1500); }}};
        const std::vector<std::function<double(double)>> digits{
            [](double value) { return value; }, [](double value) { return static_cast<float>(value); },
            [](double value) { return value < 4e-5 ? static_cast<float>(value) : value; },
            [](double value) { return roundToDigits(value, 6); }};
        for (const auto& [fault, amount, rateAt] : faults) {
            for (const Step first : {0, 1}) {
                for (const auto& written : digits) {
                    const auto logged = [&, applied = rateAt](Step step) {
                        return written(applied(step - first));
                    };
                    const Audit found = audit(*design, *logOf(logged, 20 * first, 20, 4000 + first));
                    const std::string what =
                        cat(causeName(fault), " ", amount, " from ", first, ": ", found.reason);
                    QVERIFY2(found.fault == fault, what.c_str());
                    QVERIFY2(std::abs(found.amount - amount) <=
                                 (fault == Delay || fault == Restart ? 1 : 1e-9),
                             what.c_str());
                }
            }
        }
    }

    void anythingElseGivesTheFirstStepThatDiffers() {
        const PlanPtr design = designOf(warmedCosine);
        const PlanPtr other = designOf(R"({"kind": "linear", "peak": 3e-4, "warmup": 300})");
        const Audit found =
            audit(*design, *logOf([&](Step step) { return other->rate(0).curve.at(step); }, 0, 50, 4000));
        QVERIFY(found.fault == RateFault::Other);
        QCOMPARE(found.amount, 350);
        QCOMPARE(found.followed, 301);
        VERIFY_CONTAINS(audit(*design, *logOf([](Step) { return 3e-4; }, 0, 50, 4000)).reason.c_str(),
                        "never changes");
    }

    void aStaircaseThatIsTooFastGoesOnFalling() {
        const PlanPtr design =
            designOf(R"({"kind": "step", "start": 0.1, "milestones": [1200, 2400, 3600]})");
        const Audit found =
            audit(*design, *logOf([](Step step) { return std::pow(0.1, 1 + step / 600); }, 0, 10, 4000));
        QVERIFY(found.fault == RateFault::Pace && found.amount == 2);
    }

    void aCosineForEpochsThatIsSteppedOnceABatchSwings() {
        const auto swinging = [](Step step) {
            return 0.05 * (1 + std::cos(std::numbers::pi * static_cast<double>(step) / 20));
        };
        const Audit found = audit(*designOf(R"({"kind": "cosine", "peak": 0.1, "every": 200})"),
                                  *logOf(swinging, 0, 1, 4000));
        VERIFY_CONTAINS(found.reason.c_str(), "a scheduler for epochs is stepped once a batch");
    }

    void noCauseIsMadeUpFromTooLittle() {
        const PlanPtr design = designOf(R"({"kind": "wsd", "peak": 1e-3, "warmup": 100, "decay": 100})");
        const auto halvedAtLast = [](Step step) { return step < 1000 ? 1e-3 : 5e-4; };
        QVERIFY(audit(*design, *logOf(halvedAtLast, 100, 100, 1001)).fault == RateFault::Other);
        QVERIFY(audit(*design, *logOf(halvedAtLast, 1000, 100, 1001)).fault == RateFault::Other);
        const auto fallsLate = [](Step step) {
            return 1e-3 * std::min(1.0, (4000 - static_cast<double>(step)) / 400);
        };
        QVERIFY(audit(*designOf("0.001"), *logOf(fallsLate, 0, 10, 4000)).fault == RateFault::Other);
        VERIFY_CONTAINS(audit(*designOf("0.001"),
                              *logOf([](Step step) { return step < 500 ? 1e-3 : std::nan(""); }, 0, 10, 900))
                            .reason.c_str(),
                        "From step 500 on the logged rate is not a finite");
    }

    void aChangeThatAPlateauHasNotTakenUpIsNoDelay() {
        const PlanPtr design = designOf(
            R"({"kind": "constant", "value": 5e-4, "past": [{"until": 600, "steps": 4000, "curve": 1e-3}]})");
        const Audit found = audit(*design, *logOf([](Step) { return 1e-3; }, 0, 1, 610));
        QVERIFY(found.course == Audit::Course::Earlier);
        QCOMPARE(found.followed, 600);
    }

    void aRoundRateIsNotTakenForARoundedOne() {
        QVERIFY(audit(*designOf("0.0012"), *logOf([](Step) { return 0.001; }, 0, 50, 4000)).fault ==
                RateFault::Scale);
        const PlanPtr design = designOf(warmedCosine);
        const auto fiveDecimals = [&](Step step) {
            return std::round(design->rate(0).curve.at(step) * 1e5) / 1e5;
        };
        QVERIFY(audit(*design, *logOf(fiveDecimals, 0, 50, 4000)).fault == RateFault::None);
    }

    void anyGroupsRateWillDo() {
        const PlanPtr design = designOf(
            warmedCosine,
            R"(, "groups": [{"name": "a", "match": ["a"], "lr_scale": 0.1}, {"name": "b", "match": ["*"]}])");
        QVERIFY(audit(*design,
                      *logOf([&](Step step) { return *design->value(0, Channel::Lr, step); }, 0, 50, 4000))
                    .fault == RateFault::None);
    }

    void aLogByEpochMayGiveItsStartOrItsEnd() {
        const PlanPtr design = designOf(warmedCosine);
        for (const Step within : {0, 199}) {
            const LogPtr log =
                logOf([&](Step epoch) { return design->rate(0).curve.at(200 * (epoch - 1) + within); }, 1, 1,
                      21, "epoch");
            QVERIFY(audit(*design, *log).fault == RateFault::None);
            VERIFY_CONTAINS(refusalOf([&] { audit(*planOf(R"("steps": 9, "lr": 1)"), *log); }),
                            "steps in an epoch");
        }
    }

    void aRunInProgressGivesItsWholeSchedule() {
        constexpr const char* countedFromOne = R"({"kind": "points", "points": [{"at": 0, "value": 1e-6},
            {"at": 299, "value": 3e-4}, {"at": 300, "value": 3e-4, "shape": "cosine"}, {"at": 4000, "value": 0}]})";
        for (const PlanPtr& design : {designOf(warmedCosine), designOf(countedFromOne)}) {
            const auto asFloat = [&](Step step) {
                return static_cast<float>(design->rate(0).curve.at(step));
            };
            for (const auto& [every, end] : {std::pair(1, 550), {1, 829}, {10, 1700}}) {
                const Imported imported = importLog(*logOf(asFloat, 0, every, end), {});
                QVERIFY2(imported.project.curves[Channel::Lr] == design->project.curves[Channel::Lr],
                         join(imported.notices, "; ").c_str());
                QVERIFY(imported.project.length == design->project.length);
            }
        }
    }

    void theCommandsPrintTheLogAndTheVerdict() {
        const auto rows = csvRows(cli({"log", "tests/cases/logs/timm", "--loss", "eval_top1"}).out);
        QCOMPARE(column(rows, "loss"), (Numbers{0, 15, 30, 45, 60}));
        QCOMPARE(rows.last()["train_loss"], "2.03");
        VERIFY_CONTAINS(cli({"log", "tests/cases/logs"}).err, "give --run NAME");
        VERIFY_CONTAINS(cli({"log", "tests/cases/logs", "--list"}).out, "calm-sun-1,W&B\n");
        VERIFY_CONTAINS(cli({"log", "tests/cases/logs/timm", "--lr", "lrr"}).err, "unknown series");
        const Scratch scratch;
        const QString design = scratch.filePath("design.json");
        QCOMPARE(cli({"import", "tests/cases/logs", "--run", "calm-sun-1", "-o", design}).code, 0);
        QCOMPARE(cli({"audit", design, "tests/cases/logs/llama_factory", "--check"}).code, 0);
        const Finished slower =
            cli({"audit", design, "tests/cases/logs/lightning", "--lr", "lr-AdamW/pg1", "--check"});
        QCOMPARE(slower.code, 1);
        QCOMPARE(slower.json()["cause"], "scale");
        QCOMPARE(slower.json()["amount"], 0.1);
    }
};

LRLAB_SUITE(AuditTest)
#include "audit_test.moc"

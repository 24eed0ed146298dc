#include "core/analysis/schedule_advice.h"
#include "core/curves/curves.h"
#include "core/curves/list_edits.h"
#include "core/curves/snapping.h"
#include "core/project/edits.h"
#include "core/schema/field_text.h"
#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

namespace {

Spec converted(const Plan& plan, const char* kind) {
    const PlannedCurve& rate = plan.rate(0);
    return convertCurve(rate.spec, rate.curve, plan.context(rate), findKind(curveKinds(), kind));
}

PlanPtr rateOf(Step steps, const std::string& curve) {
    return planOf(cat(R"("steps": )", steps, R"(, "lr": )", curve));
}

std::string pointsText(const Spec& spec) { return fieldText(spec, spec.kind().fields.front()); }

} // namespace

/// The particulars of some kinds. What holds for all of them is in curve_contract_test.
class CurvesTest : public QObject {
    Q_OBJECT
private slots:
    void conversionFindsTheCornersAndTheShapes() {
        QCOMPARE(
            pointsText(converted(
                *rateOf(1'000'000,
                        R"({"kind": "wsd", "peak": 0.1, "warmup": 2000, "decay": "20%", "shape": "sqrt"})"),
                "points")),
            "0: 0; 2000: 0.1; 800000: 0.1 sqrt; 100%: 0");
        QCOMPARE(pointsText(converted(*rateOf(100, R"({"kind": "step", "start": 1, "milestones": [30]})"),
                                      "points")),
                 "0: 1 hold; 30: 0.1; 99: 0.1");
        QCOMPARE(pointsText(converted(*rateOf(50, R"({"kind": "range"})"), "points")), "0: 1e-7 log; 49: 1");
    }

    void aSwitchOfKindKeepsTheWarmup() {
        const Spec linear = converted(
            *rateOf(900, R"({"kind": "cosine", "peak": 0.1, "warmup": 77, "end": 0.01})"), "linear");
        QCOMPARE(linear.duration("warmup").text(), "77");
        QCOMPARE(linear.number("end"), 0.01);
    }

    void manyCyclesStillFindTheFirstBadStep() {
        VERIFY_CONTAINS(
            refusalOf([] {
                planOf(
                    R"("steps": 1000000, "lr": 1, "momentum": {"kind": "cyclic", "low": 0, "high": 0.5, "up": 1, "mode": "exp_range", "gamma": 1.00001})");
            }),
            "at step 69317");
    }

    void refusalsNameTheField_data() {
        QTest::addColumn<QString>("curve");
        QTest::addColumn<QString>("named");
        const auto row = [](const char* curve, const char* named) { QTest::newRow(named) << curve << named; };
        row(R"({"kind": "wsd", "peak": 1, "warmup": 6, "decay": 5})",
            "lr.decay: expected at most the 4 steps");
        row(R"({"kind": "wsd", "peak": 1, "decay": 5, "shape": "log"})", "lr.end: expected a number above 0");
        row(R"({"kind": "inverse_sqrt", "peak": 1, "warmup": "1%"})",
            "lr.warmup: expected at least 1 step, got 1%");
        row(R"({"kind": "cyclic", "low": 0, "high": 1, "up": 0})", "lr.up");
        row(R"({"kind": "step", "start": 1, "milestones": [1, "soon"]})", "lr.milestones[1]");
        row(R"({"kind": "points", "points": []})", "lr.points: expected at least 1 point");
        row(R"({"kind": "points", "points": [{"at": 5, "value": 1}, {"at": 2, "value": 1}]})",
            "lr.points[1].at");
        row(R"({"kind": "points", "points": [{"at": 0}]})", "lr.points[0].value: missing");
        row(R"({"kind": "points", "points": [{"at": 0, "value": 1, "shape": "cosin"}]})",
            "did you mean \"cosine\"");
        row(R"({"kind": "points", "points": [{"at": 0, "value": 1, "shape": "log"}, {"at": 2, "value": 0}]})",
            "lr.points[1].value");
        row(R"({"kind": "exponential", "start": 1, "gamma": 1e100})", "got inf at step 4");
    }
    void refusalsNameTheField() {
        QFETCH(QString, curve);
        QFETCH(QString, named);
        VERIFY_CONTAINS(refusalOf([&] { rateOf(10, curve.toStdString()); }), named);
    }

    void snappingPrefersRoundNumbers() {
        QCOMPARE(roundestBetween(0.00281, 0.00312), 0.003);
        QCOMPARE(roundestBetween(0.00241, 0.00262), 0.0025);
        QCOMPARE(roundestBetween(0.9481, 0.9497), 0.949);
        QCOMPARE(roundestBetween(-1, 7), 0.0);
        QCOMPARE(nextMultiple(0.3, 0.1), 0.4);
        QCOMPARE(nextMultiple(0.3, -0.1), 0.2);
        QCOMPARE(nextMultiple(93, -10), 90.0);
        QCOMPARE(Duration::spanning(93, Duration::Unit::Percent, {937, {}}).text(), "10%");
        QCOMPARE(Duration::spanning(468, Duration::Unit::Epochs, {2811, 937}).text(), "0.5ep");
    }

    void smoothingKeepsTheEndsAndEvensTheRest() {
        QCOMPARE(smoothedList(listFromText("0, 0, 9, 0, 0")).numbers("values"), (Numbers{0, 2, 3, 2, 0}));
    }

    void classicMistakesGetAWarning_data() {
        QTest::addColumn<QString>("curve");
        QTest::addColumn<QString>("warning");
        const auto row = [](const char* name, const char* curve, const char* warning) {
            QTest::newRow(name) << curve << warning;
        };
        row("constant", "0.1", "the rate ends at 100% of its peak");
        row("restart", R"({"kind": "restarts", "peak": 1, "period": 33333})", "the rate ends at 100%");
        row("drop", R"({"kind": "formula", "expr": "t < 40000 ? t / 40000 : 1 - t / T"})",
            "the rate jumps from 1 to 0.6 at step 40,000");
        row("leap", R"({"kind": "formula", "expr": "t < 5000 ? t / 50000 : 1 - t / T"})",
            "the rate jumps from 0.1 to 0.95 at step 5,000");
        row("cosine", R"({"kind": "cosine", "peak": 1, "warmup": 3})", "");
        row("stairs", R"({"kind": "cosine", "peak": 1, "warmup": "20%", "every": "10%"})", "");
        row("milestones", R"({"kind": "step", "start": 1, "milestones": [50]})", "");
        row("range test", R"({"kind": "range"})", "");
    }
    void classicMistakesGetAWarning() {
        QFETCH(QString, curve);
        QFETCH(QString, warning);
        const QString advice = join(rateAdvice(*rateOf(100'000, curve.toStdString()), 0), "|").c_str();
        QVERIFY2(warning.isEmpty() ? advice.isEmpty() : advice.startsWith(warning), qPrintable(advice));
    }

    void handlesLieOnTheirCurve() {
        const PlanPtr plan = planOf(
            R"("steps": 200, "lr": {"kind": "one_cycle", "peak": 0.1, "every": 3}, "momentum": {"kind": "mirror"})");
        for (const Channel channel : {Channel::Lr, Channel::Momentum}) {
            const PlannedCurve& planned = *plan->curve(0, channel);
            const std::vector<Handle> handles = curveHandles(planned.spec, plan->context(planned));
            QCOMPARE(handles.size(), channel == Channel::Lr ? 4U : 2U);
            for (const Handle& handle : handles) {
                QCOMPARE(planned.curve.at(handle.step), handle.value);
            }
        }
    }

    void draggingThePeakMovesItInBothDirections() {
        const PlanPtr plan = planOf(R"("steps": 1000, "lr": {"kind": "one_cycle", "peak": 0.1})");
        const Spec& cycle = plan->rate(0).spec;
        const CurveContext context = plan->context(plan->rate(0));
        const Spec moved = dragHandle(cycle, context, curveHandles(cycle, context).front(), {199, 0.0235});
        QCOMPARE(moved.number("peak"), 0.0235);
        QCOMPARE(moved.number("phase_ratio"), 0.2);
    }

    void aCyclesPeakAndItsFallsEndMoveAlone() {
        for (const Step steps : {20, 100, 937, 100'000}) {
            const PlanPtr plan = rateOf(steps, R"({"kind": "one_cycle", "peak": 0.1})");
            const CurveContext context = plan->context(plan->rate(0));
            const auto handleOf = [&](const Spec& cycle, const char* name) {
                const std::vector<Handle> all = curveHandles(cycle, context);
                return *std::ranges::find(all, name, &Handle::name);
            };
            const Spec& even = plan->rate(0).spec;
            for (const Step to : {Step{1}, steps * 29 / 100 - 1, steps * 7 / 10}) {
                const Spec moved = dragHandle(even, context, handleOf(even, "peak"), {to});
                QCOMPARE(handleOf(moved, "peak").step, to);
                QCOMPARE(handleOf(moved, "fall").step, handleOf(even, "fall").step);
                const Spec shortened = dragHandle(moved, context, handleOf(moved, "fall"), {to + 3});
                QCOMPARE(handleOf(shortened, "peak").step, to);
                QCOMPARE(handleOf(shortened, "fall").step, to + 3);
            }
        }
    }

    void aCyclesFallHasItsOwnShare() {
        const PlanPtr plan =
            planOf(R"("steps": 10, "momentum": {"kind": "mirror", "low": 0.5, "high": 0.9}, "lr":
            {"kind": "one_cycle", "peak": 10, "phase_ratio": 0.2, "fall_ratio": 0.5, "start_div": 5, "end_div": 10})");
        QCOMPARE(difference(valuesOf(*plan), {2, 10, 10, 8, 6, 4, 2, 2, 1.5, 1}, 1e-12), "");
        QCOMPARE(difference(valuesOf(*plan, Channel::Momentum),
                            {0.9, 0.5, 0.5, 0.6, 0.7, 0.8, 0.9, 0.9, 0.9, 0.9}, 1e-12),
                 "");
        VERIFY_CONTAINS(
            refusalOf([] { rateOf(9, R"({"kind": "one_cycle", "peak": 1, "phase_ratio": 0.6})"); }),
            "lr.phase_ratio: expected at most half");
        VERIFY_CONTAINS(
            refusalOf([] { rateOf(9, R"({"kind": "one_cycle", "peak": 1, "fall_ratio": 0.6})"); }),
            "lr.fall_ratio: expected a rise and a fall");
    }

    void anotherKindKeepsTheWarmupAndTheFloor() {
        const Strings kinds{"linear",          "cosine", "polynomial", "wsd",   "one_cycle",
                            "torch_one_cycle", "points", "formula",    "cyclic"};
        const PlanPtr first =
            rateOf(100'000, R"({"kind": "cosine", "peak": 1e-3, "warmup": 1000, "end": 2e-5})");
        const auto turned = [](const Plan& plan, const std::string& kind) {
            return makePlan(withCurve(plan.project, 0, Channel::Lr, converted(plan, kind.c_str())));
        };
        for (const std::string& through : kinds) {
            for (const std::string& to : kinds) {
                const PlanPtr plan = turned(*turned(*first, through), to);
                const Curve& rate = plan->rate(0).curve;
                const QByteArray way = cat(through, " to ", to).c_str();
                QVERIFY2(std::abs(rate.highestStep() - 1000) <= 1, way);
                const Profile kept = profileOf(plan->rate(0).spec, rate, plan->context(plan->rate(0)));
                QVERIFY2(std::abs(kept.floor - 2e-5) < 1e-7, way);
            }
        }
    }

    void anotherKindKeepsTheLengthsOfItsParts() {
        const PlanPtr held =
            rateOf(1000, R"({"kind": "points", "points": [{"at": 0, "value": 0}, {"at": 50, "value": 1},
            {"at": 700, "value": 1}, {"at": 1000, "value": 0}]})");
        QCOMPARE(converted(*held, "wsd").duration("decay").text(), "300");
        const PlanPtr early =
            rateOf(1000, R"({"kind": "cyclic", "low": 0.1, "high": 1, "up": 100, "down": 300})");
        QCOMPARE(converted(*early, "restarts").duration("period").text(), "400");
        QCOMPARE(converted(*early, "one_cycle").number("fall_ratio"), 0.3);
        QCOMPARE(converted(*rateOf(1000, R"({"kind": "step", "start": 1, "milestones": [500]})"), "cosine")
                     .duration("warmup")
                     .text(),
                 "0");
    }

    void aFastStrokeLeavesNoGaps() {
        const PlanPtr plan = planOf(R"("steps": 7, "lr": {"kind": "list", "values": [9, 9]})");
        const Spec drawn = drawStroke(plan->rate(0).spec, plan->context(plan->rate(0)), {5, 1}, {2, 4});
        QCOMPARE(drawn.numbers("values"), (Numbers{9, 9, 4, 3, 2, 1}));
    }

    void theFirstStepOutOfRangeIsNamed() {
        VERIFY_CONTAINS(
            refusalOf([] {
                planOf(
                    R"("steps": 100000000, "lr": 0.1, "momentum": {"kind": "range", "start": 0, "end": 2, "scale": "linear"})");
            }),
            "at step 50000000");
        VERIFY_CONTAINS(
            refusalOf([] {
                planOf(R"("steps": 9, "lr": {"kind": "list", "values": [1, 1, -1, -2], "every": 2})");
            }),
            "got -1 at step 4");
    }

    void fieldsTakeWhatPeopleType() {
        const Spec cycle = planOf(R"("steps": 9, "lr": {"kind": "one_cycle", "peak": 0.006})")->rate(0).spec;
        const auto typed = [&](const char* name, const char* text) {
            return withFieldText(cycle, *cycle.kind().findField(name), text).number(name);
        };
        QCOMPARE(fieldText(cycle, *cycle.kind().findField("start_div")), "6e-4");
        QCOMPARE(typed("peak", "3e-4"), 3e-4);
        QCOMPARE(typed("start_div", "3e-4"), 20.0);
        for (const char* rise : {"30 %", "30", "0.3"}) {
            QCOMPARE(typed("phase_ratio", rise), 0.3);
        }
        QCOMPARE(refusalOf([&] { typed("phase_ratio", "170%"); }),
                 R"(expected a percentage from 0 to 100, got "170%")");

        for (const char* count : {"50000", "50,000 steps", "50_000", "50k", "0.05M", "5e4"}) {
            QCOMPARE(typedDuration(count).text(), "50000");
        }
        const Spec drops(findKind(curveKinds(), "step"));
        const Field& milestones = *drops.kind().findField("milestones");
        QCOMPARE(fieldText(withFieldText(drops, milestones, "1,500, 2ep, 75 %"), milestones),
                 "1500, 2ep, 75%");
        QCOMPARE(fieldText(withFieldText(drops, milestones, "[300,600]"), milestones), "300, 600");

        for (const char* pasted :
             {"[0.1, 0.25]", "0.1\n0.25\n", "0,1; 0,25", "0,1\r\n0,25\r\n", "Rate\r\n0,1\r\n\r\n0,25",
              "lrs = np.array([\n\t1e-1,\n\t0.25,\n], dtype=float)", "0.1\t0.25"}) {
            QCOMPARE(listFromText(pasted).numbers("values"), (Numbers{0.1, 0.25}));
        }
        for (const char* twoColumns : {"0\t0.1\n1\t0.25\n", "step,lr\n0,0.1\n1,0.25\n"}) {
            VERIFY_CONTAINS(refusalOf([&] { listFromText(twoColumns); }), "one column");
        }
    }
};

LRLAB_SUITE(CurvesTest)
#include "curves_test.moc"

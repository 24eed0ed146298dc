#include "core/base/random.h"
#include "core/curves/curves.h"
#include "core/project/edits.h"
#include "core/project/project_file.h"
#include "core/schema/field_text.h"
#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

namespace {

/// A plan whose `channel` has been switched to the kind, as the window's Kind field does.
PlanPtr switchedTo(const QString& kind, Channel channel, Step steps) {
    const PlanPtr plan =
        planOf(cat(R"("steps": )", steps, R"(, "lr": {"kind": "one_cycle", "peak": 0.2}, "momentum": 0.95)"));
    const PlannedCurve& old = *plan->curve(0, channel);
    CurveContext context = plan->context(old);
    return makePlan(
        withCurve(plan->project, 0, channel,
                  convertCurve(old.spec, old.curve, context, findKind(curveKinds(), kind.toStdString()))));
}

} // namespace

/// What must hold for every kind in the registry, then the particulars of some.
class CurvesTest : public QObject {
    Q_OBJECT
private slots:
    void everyKindKeepsItsContract_data() {
        QTest::addColumn<QString>("kind");
        QTest::addColumn<bool>("forMomentum");
        QTest::addColumn<int>("steps");
        for (const Kind* kind : curveKinds()) {
            for (const bool forMomentum : {false, true}) {
                for (const int steps : {1, 2, 7, 100, 5000}) {
                    if (forMomentum || !behaviour(Spec(*kind)).followsRate) {
                        QTest::addRow("%s-%s-%d", kind->name.c_str(), forMomentum ? "momentum" : "lr", steps)
                            << QString(kind->name.c_str()) << forMomentum << steps;
                    }
                }
            }
        }
    }

    void everyKindKeepsItsContract() {
        QFETCH(QString, kind);
        QFETCH(bool, forMomentum);
        QFETCH(int, steps);
        const Channel channel = forMomentum ? Channel::Momentum : Channel::Lr;
        PlanPtr plan = switchedTo(kind, channel, steps);
        if (steps >= 7) {
            QCOMPARE(plan->curve(0, channel)->curve.peak(), forMomentum ? 0.95 : 0.2);
        }
        Random random(steps, "drags");
        const auto anywhere = [&] {
            return CurvePoint{(1.4 * random.uniform() - 0.2) * steps, 1.6 * random.uniform() - 0.3};
        };
        for (int round = 0; round < 30; ++round) {
            const PlannedCurve& planned = *plan->curve(0, channel);
            const Numbers values = valuesOf(*plan, channel);
            QCOMPARE(planned.curve.peak(), std::ranges::max(values));
            QCOMPARE(planned.curve.at(planned.curve.lowestStep()), std::ranges::min(values));
            QCOMPARE(planned.curve.at(Step{steps} * 10), values.back());
            QVERIFY(parseProject(projectText(plan->project)).project == plan->project);

            // Wherever the mouse goes, the result is a valid project: makePlan would throw.
            const CurveContext context = plan->context(planned);
            const std::vector<Handle> handles = curveHandles(planned.spec, context);
            Spec edited = handles.empty()
                              ? drawStroke(planned.spec, context, anywhere(), anywhere())
                              : dragHandle(planned.spec, context, handles[random.below(handles.size())].name,
                                           anywhere());
            if (round % 10 == 9) {
                edited = edited.with("every", Duration::ofSteps(1 + static_cast<Step>(random.below(9))));
            }
            plan = makePlan(withCurve(plan->project, 0, channel, edited));
        }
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
        const Spec moved =
            dragHandle(plan->rate(0).spec, plan->context(plan->rate(0)), "peak", {201.3, 0.023456});
        QCOMPARE(moved.number("peak"), 0.0235);
        QCOMPARE(moved.number("phase_ratio"), 0.2);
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
        QCOMPARE(refusalOf([&] { typed("phase_ratio", "70%"); }),
                 R"(expected a percentage from 0 to 50, got "70%")");

        const Spec list(findKind(curveKinds(), "list"));
        for (const char* pasted : {"[0.1, 0.25]", "0.1\n0.25\n", "0,1; 0,25", "0,1\r\n0,25\r\n"}) {
            QCOMPARE(withFieldText(list, list.kind().fields.front(), pasted).numbers("values"),
                     (Numbers{0.1, 0.25}));
        }
    }
};

QTEST_GUILESS_MAIN(CurvesTest)
#include "curves_test.moc"

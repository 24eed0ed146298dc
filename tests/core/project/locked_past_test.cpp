#include "core/curves/curves.h"
#include "core/project/edits.h"
#include "core/project/locked_past.h"
#include "core/project/project_file.h"
#include "core/project/resizing.h"
#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

class LockedPastTest : public QObject {
    Q_OBJECT

    static constexpr Step taken = 300;

    static PlanPtr cycle() {
        return planOf(
            R"("steps": 1000, "lr": {"kind": "one_cycle", "peak": 0.1}, "momentum": {"kind": "mirror"})");
    }
    static PlanPtr cosine() {
        return planOf(R"("steps": 1000, "lr": {"kind": "cosine", "peak": 0.1, "warmup": "10%"})");
    }
    static Numbers pastOf(const Plan& plan, Step steps = taken) {
        Numbers values;
        for (const Channel channel : {Channel::Lr, Channel::Momentum}) {
            std::ranges::copy_n(valuesOf(plan, channel).begin(), steps, std::back_inserter(values));
        }
        return values;
    }

private slots:
    void noDragKindOrLengthAltersThePast() {
        for (const Kind* kind : curveKinds()) {
            if (behaviour(Spec(*kind)).followsRate) {
                continue;
            }
            const PlanPtr start = cycle();
            const PlannedCurve& rate = start->rate(0);
            const Project converted =
                withCurve(start->project, 0, Channel::Lr,
                          convertCurve(rate.spec, rate.curve, start->context(rate), *kind));
            QCOMPARE(pastOf(*planKeepingPast(*start, converted, taken)), pastOf(*start));

            const PlanPtr plan = makePlan(converted);
            std::vector<Project> edits{withSteps(*plan, 700), withSteps(*plan, 3000), lowered(*plan),
                                       extended(*plan, taken), cooledDown(*plan, taken)};
            const CurveContext context = plan->context(plan->rate(0));
            for (const Handle& handle : curveHandles(plan->rate(0).spec, context)) {
                edits.push_back(withCurve(
                    converted, 0, Channel::Lr,
                    dragHandle(plan->rate(0).spec, context, handle, {handle.step + 20, 0.9 * handle.value})));
            }
            for (const Project& edit : edits) {
                const PlanPtr edited = planKeepingPast(*plan, edit, taken);
                QVERIFY2(pastOf(*edited) == pastOf(*plan), kind->name.c_str());
                QCOMPARE(valuesOf(*makePlan(parseProject(projectText(edited->project)).project)),
                         valuesOf(*edited));
            }
        }
    }

    void anEditAheadOfTheRunNeedsNoPast() {
        const PlanPtr plan =
            planOf(R"("steps": 1000, "lr": {"kind": "wsd", "peak": 0.1, "warmup": 50, "decay": 200})");
        const PlanPtr longer = planKeepingPast(*plan, extended(*plan, taken), taken);
        QCOMPARE(longer->timeline.steps, 1500);
        QVERIFY(longer->rate(0).spec == plan->rate(0).spec);
    }

    void theOffersGoOnFromThePresentRate() {
        const PlanPtr plan = cosine();
        const double now = plan->rate(0).curve.at(taken);
        const PlanPtr cooled = planKeepingPast(*plan, cooledDown(*plan, taken), taken);
        QCOMPARE(cooled->timeline.steps, 375);
        QCOMPARE(cooled->rate(0).curve.at(taken + 25), now * 2 / 3);
        const PlanPtr slower = planKeepingPast(*cooled, withSteps(*cooled, 600), taken);
        QCOMPARE(slower->rate(0).curve.at(taken + 100), now * 2 / 3);
        QVERIFY(makePlan(beforeLastChange(*slower))->project == plan->project);

        const PlanPtr longer = planKeepingPast(*plan, extended(*plan, taken), taken);
        QCOMPARE(longer->rate(0).curve.at(taken), now);
        QVERIFY(std::abs(longer->rate(0).curve.at(900) - plan->rate(0).curve.at(650)) < 1e-3);
        QCOMPARE(planKeepingPast(*plan, extended(*plan, 1000), 1000)->rate(0).curve.at(1025), 0.05);

        const PlanPtr twice = planKeepingPast(*longer, lowered(*longer), 800);
        QCOMPARE(pastOf(*twice, 800), pastOf(*longer, 800));
        QCOMPARE(twice->rate(0).curve.at(800), longer->rate(0).curve.at(800) / 2);
    }

    void anotherLengthMakesNoJump() {
        const PlanPtr plan = cosine();
        const PlanPtr longer = planKeepingPast(*plan, withSteps(*plan, 3000), taken);
        QCOMPARE(longer->rate(0).curve.at(taken), plan->rate(0).curve.at(taken));
    }

    void aCooldownThatWouldChangeNothingIsRefused() {
        const PlanPtr plan = planOf(R"("steps": 1000, "lr": {"kind": "linear", "peak": 0.1})");
        VERIFY_CONTAINS(refusalOf([&] { cooledDown(*plan, 900); }), "already falls straight");
    }

    void whatCannotSpareThePastIsRefused() {
        const PlanPtr plan = cosine();
        Project scaled = withExplicitGroups(plan->project);
        scaled.groups.front().lrScale = 0.5;
        for (const Project& edit : {scaled, withSteps(*plan, 200)}) {
            VERIFY_CONTAINS(refusalOf([&] { planKeepingPast(*plan, edit, taken); }),
                            "already taken 300 steps");
        }
    }

    void aPastIsStretchedWithAnUnlockedDesign() {
        const PlanPtr plan = planKeepingPast(*cosine(), lowered(*cosine()), taken);
        const PlanPtr doubled = makePlan(withSteps(*plan, 2000));
        for (const Step step : {50, 299, 300, 900}) {
            QCOMPARE(doubled->rate(0).curve.at(2 * step), plan->rate(0).curve.at(step));
        }
    }

    void aFaultyPastIsRefusedAtItsField() {
        for (const auto& [past, cause] :
             {std::pair(R"([{"until": 5, "steps": 9, "curve": 1}, {"until": 5, "steps": 9, "curve": 1}])",
                        "lr.past[1].until"),
              {R"([{"until": 5, "curve": 1}])", "lr.past[0].steps"},
              {R"([{"until": 5, "steps": 9, "curve": {"kind": "cosine"}}])", "lr.past[0].curve.peak"},
              {R"([{"until": 5, "steps": 9, "curve": -1}])", "got -1 at step 0"}}) {
            VERIFY_CONTAINS(
                refusalOf([text = past] {
                    planOf(cat(R"("steps": 9, "lr": {"kind": "constant", "value": 1, "past": )", text, "}"));
                }),
                cause);
        }
    }
};

LRLAB_SUITE(LockedPastTest)
#include "locked_past_test.moc"

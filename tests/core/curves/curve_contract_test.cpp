#include "core/project/edits.h"
#include "core/project/project_file.h"
#include "core/project/resizing.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_curves.h"

using namespace lrlab;
using namespace lrlab::test;

namespace {

PlanPtr basePlan(Step steps) {
    return planOf(cat(
        R"("steps": )", steps, R"(, "steps_per_epoch": 7, "optimizer": {"kind": "adam"},)",
        R"("lr": {"kind": "one_cycle", "peak": 0.2}, "momentum": 0.95, "beta2": 0.99, "weight_decay": 0.1)"));
}

PlanPtr with(const Plan& plan, Channel channel, const Spec& curve) {
    return makePlan(withCurve(plan.project, 0, channel, curve));
}

PlanPtr switched(const Plan& plan, Channel channel, const Kind& kind) {
    const PlannedCurve& old = *plan.curve(0, channel);
    return with(plan, channel, convertCurve(old.spec, old.curve, plan.context(old), kind));
}

/// The mean distance between two curves at the same shares of their runs, over the first one's peak.
double shapeDistance(const Curve& a, const Curve& b) {
    double sum = 0;
    constexpr int samples = 500;
    for (int i = 0; i < samples; ++i) {
        sum += std::abs(a.at(a.steps() * i / samples) - b.at(b.steps() * i / samples));
    }
    return sum / samples / a.peak();
}

} // namespace

/// What must hold for every kind in the registry on every channel, from seeded random fields and drags.
class CurveContractTest : public QObject {
    Q_OBJECT

    static const Kind& kind() {
        QFETCH_GLOBAL(QString, kind);
        return findKind(curveKinds(), kind.toStdString());
    }

    static Channel channel() {
        QFETCH_GLOBAL(int, channel);
        return static_cast<Channel>(channel);
    }

    static void checkValues(const Plan& plan) {
        const Curve& curve = plan.curve(0, channel())->curve;
        const Numbers values = valuesOf(plan, channel());
        const QByteArray text = projectText(plan.project).c_str();
        QVERIFY2(
            std::ranges::all_of(values, [](double value) { return channelBounds(channel()).holds(value); }),
            text);
        QVERIFY2(std::abs(curve.peak() - std::ranges::max(values)) <= 1e-12 * curve.peak(), text);
        QVERIFY2(std::abs(curve.at(curve.lowestStep()) - std::ranges::min(values)) <= 1e-12 * curve.peak(),
                 text);
        QCOMPARE(curve.at(curve.steps() * 10), values.back());
        QVERIFY2(parseProject(text.toStdString()).project == plan.project, text);
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("kind");
        QTest::addColumn<int>("channel");
        for (const Kind* kind : curveKinds()) {
            for (const Channel channel : allChannels) {
                if (channel == Channel::Momentum || !behaviour(Spec(*kind)).followsRate) {
                    QTest::addRow("%s-%s", kind->name.c_str(), channelName(channel))
                        << QString(kind->name.c_str()) << static_cast<int>(channel);
                }
            }
        }
    }

    void validFieldsGiveValidValuesAndSurviveSaving() {
        Random random(1, kind().name, static_cast<std::uint64_t>(channel()));
        for (int round = 0; round < 60; ++round) {
            PlanPtr plan = basePlan(2 + static_cast<Step>(random.below(round % 2 == 0 ? 12 : 400)));
            RandomFields fields(random, plan->timeline);
            if (behaviour(Spec(kind())).followsRate) {
                plan = with(*plan, Channel::Lr,
                            fields.of(findKind(curveKinds(), std::array{"one_cycle", "torch_one_cycle",
                                                                        "cyclic"}[round % 3])));
            }
            plan = with(*plan, channel(), fields.of(kind()));
            checkValues(*plan);
            const Step other = 1 + static_cast<Step>(random.below(round % 3 == 0 ? 5 : 3000));
            checkValues(
                *makePlan(withLength(*plan, other, round % 2 == 0 ? std::optional<Step>(3) : std::nullopt)));
            checkValues(*makePlan(steppedPerEpoch(*plan)));
        }
    }

    void switchingKindKeepsThePeak() {
        const PlanPtr base = basePlan(600);
        const PlanPtr plan = switched(*base, channel(), kind());
        for (const Kind* next : curveKinds()) {
            if (!behaviour(Spec(*next)).followsRate) {
                QCOMPARE(difference({switched(*plan, channel(), *next)->curve(0, channel())->peak()},
                                    {base->curve(0, channel())->peak()}, 1e-12),
                         "");
            }
        }
    }

    void noDragLeadsToAnInvalidCurve() {
        for (const Step steps : {1, 2, 7, 100, 3000}) {
            PlanPtr plan = switched(*basePlan(steps), channel(), kind());
            Random random(steps, "drags");
            const auto step = [&] { return (1.4 * random.uniform() - 0.2) * static_cast<double>(steps); };
            const auto value = [&] { return 1.6 * random.uniform() - 0.3; };
            for (int round = 0; round < 25; ++round) {
                checkValues(*plan);
                const Spec spec = plan->curve(0, channel())->spec;
                const CurveContext context = plan->context(*plan->curve(0, channel()));
                const std::vector<Handle> handles = curveHandles(spec, context);
                const Move move{std::llround(step()), value(), static_cast<Duration::Unit>(random.below(3))};
                Spec edited = spec;
                if (behaviour(spec).stroke) {
                    edited = drawStroke(spec, context, {step(), value()}, {step(), value()});
                } else if (behaviour(spec).insert && round % 4 == 0) {
                    edited = insertHandle(spec, context, move);
                } else {
                    const Handle& handle = handles.at(random.below(handles.size()));
                    edited = handle.item && round % 4 == 1 ? behaviour(spec).remove(spec, *handle.item)
                                                           : dragHandle(spec, context, handle, move);
                }
                if (round == 15) {
                    edited = edited.with("every", Duration::ofSteps(1 + static_cast<Step>(random.below(9))));
                }
                // makePlan throws for an invalid one.
                plan = with(*plan, channel(), edited);
            }
        }
    }

    void anotherLengthKeepsTheShape() {
        const PlanPtr plan = switched(*basePlan(937), channel(), kind());
        const Curve& curve = plan->curve(0, channel())->curve;
        for (const Step steps : {500, 1874, 1'000'000}) {
            const PlanPtr resized = makePlan(withLength(*plan, steps, {}));
            QVERIFY(shapeDistance(curve, resized->curve(0, channel())->curve) < 0.02);
            QVERIFY(shapeDistance(
                        curve, makePlan(withLength(*resized, 937, {}))->curve(0, channel())->curve) < 0.02);
        }
    }

    void anyCurveConvertsToPointsAndToAList() {
        Random random(2, kind().name);
        for (int round = 0; round < 10; ++round) {
            const PlanPtr base = basePlan(2 + static_cast<Step>(random.below(900)));
            const PlanPtr plan = with(*base, channel(), RandomFields(random, base->timeline).of(kind()));
            const Numbers values = valuesOf(*plan, channel());
            const Spec& spec = plan->curve(0, channel())->spec;
            const double end = spec.find("warmup") && spec.find("end") ? spec.number("end") : values.back();
            const double height =
                std::max(end, std::ranges::max(values)) - std::min(end, std::ranges::min(values));
            QCOMPARE(
                difference(valuesOf(*switched(*plan, channel(), findKind(curveKinds(), "points")), channel()),
                           values, 1e-12, 0.002 * height),
                "");
            QCOMPARE(
                difference(valuesOf(*switched(*plan, channel(), findKind(curveKinds(), "list")), channel()),
                           values, 1e-5),
                "");
        }
    }
};

LRLAB_SUITE(CurveContractTest)
#include "curve_contract_test.moc"

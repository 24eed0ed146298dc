#include "core/analysis/stability.h"
#include "core/landscape/path.h"
#include "tests/support/training.h"

#include <cstring>

using namespace lrlab;
using namespace lrlab::test;

namespace {

Numbers along(const Path& path, std::size_t axis, Step steps) {
    Numbers places;
    for (Step step = 0; step < steps; ++step) {
        places.push_back(path.points.at(step)[axis]);
    }
    return places;
}

void addDesign(const std::string& name, const std::string& members) {
    QTest::newRow(name.c_str()) << QString::fromStdString(
        R"("model": {"kind": "surface", "name": "himmelblau", "noise": 0.3}, "steps": 14, "seed": 3, )" +
        members);
}

} // namespace

/// The landscape's paths, which are traced with no engine, against the engine and against theory.
class PathsTest : public QObject {
    Q_OBJECT

    static void addDesigns() {
        QTest::addColumn<QString>("members");
        const std::string curves =
            R"("lr": {"kind": "cosine", "peak": 0.01, "warmup": 2}, "weight_decay": 0.1, )"
            R"("momentum": {"kind": "list", "values": [0, 0.5, 0, 0.8]}, "beta2": 0.9, )";
        for (const Kind* kind : optimizerKinds()) {
            const Reach reach = optimizerKind(Spec(*kind)).traits.reach;
            Strings options{R"("interval": 1)", reach != Reach::WholeModel
                                                    ? R"("interval": 2, "average": true)"
                                                    : R"("interval": 2)"};
            for (const Field& field : kind->fields) {
                if (field.type == FieldType::Flag && field.name != "average") {
                    options.push_back(
                        cat('"' + field.name, "\": ", Spec(*kind).flag(field.name) ? "false" : "true"));
                } else if (field.type == FieldType::Choice) {
                    options.push_back(cat('"' + field.name, "\": \"", field.choices.back(), "\""));
                } else if (field.name == "l1" || field.name == "l2" || field.name == "dampening") {
                    options.push_back(cat('"' + field.name, "\": 0.2"));
                }
            }
            for (const std::string& option :
                 optimizerKind(Spec(*kind)).traits.onlyMatrices ? Strings() : options) {
                addDesign(kind->name + ", " + option,
                          cat(curves, "\"optimizer\": {\"kind\": \"", kind->name, "\", ", option, "}"));
            }
        }
        const std::string thawing =
            R"("groups": [{"name": "y", "match": ["y"], "frozen": 5}, {"name": "x", "match": ["x"])";
        addDesign("groups, clipped",
                  curves + thawing + R"(, "optimizer": {"kind": "adam"}, "lr_scale": 3}], "clip_norm": 2)");
        for (const char* kind : {"prodigy", "lamb", "schedule_free_sgd"}) {
            addDesign(cat(kind, ", thawing"),
                      cat(curves, thawing, ", \"lr_scale\": 3}], \"optimizer\": {\"kind\": \"", kind, "\"}"));
        }
        addDesign("second order, thawing", curves + thawing + R"(}], "optimizer": {"kind": "trust_ncg"})");
        addDesign(
            "switches",
            curves +
                R"("accumulate": 4, "optimizer": [{"kind": "adam"}, {"kind": "lbfgs", "at": 4}, {"kind": "sgd", "at": 9}])");
    }

private slots:
    void aPathIsTheEnginesRun_data() { addDesigns(); }

    void aPathIsTheEnginesRun() {
        QFETCH(QString, members);
        const PlanPtr plan = planOf(members.toStdString());
        const Path path = tracePath(*plan);
        QVERIFY(path.points.back() != path.points.front());
        // Near a minimum a line search meets ties, which the last bit decides.
        const Step exact = members.contains("strong_wolfe") ? 5 : 14;
        const auto first = [exact](const Numbers& values) {
            return Numbers(values.begin(), values.begin() + exact);
        };
        for (const EngineOptions& engine : {oneCore, asOnGpu}) {
            const RunRecord run = train(plan, {}, engine);
            QCOMPARE(difference(along(path, 0, exact), first(run.series("x").values()), 1e-9, 1e-12), "");
            QCOMPARE(difference(along(path, 1, exact), first(run.series("y").values()), 1e-9, 1e-12), "");
            QCOMPARE(difference(first(path.loss), first(run.loss()), 1e-8, 1e-10), "");
        }
    }

    void aPathsAverageIsTheEngines() {
        const std::string design = R"("model": {"kind": "surface", "noise": 1}, "steps": 30, "lr": 1e-3, )";
        for (const auto& [members, prefix] :
             {std::pair(R"("ema": 0.9)", "ema/"),
              {R"("optimizer": [{"kind": "sgd"}, {"kind": "schedule_free_sgd", "at": 9}])", ""}}) {
            const PlanPtr plan = planOf(design + members);
            const Path path = tracePath(*plan);
            QCOMPARE(path.averaged.size(), path.points.size());
            QVERIFY(path.averaged.back() != path.points.back());
            for (const EngineOptions& engine : {oneCore, asOnGpu}) {
                const RunRecord run = train(plan, {}, engine);
                const StoredTensors saved =
                    parseSafetensors(*prefix == 0 ? run.weights : run.checkpoint).tensors;
                Numbers place(2);
                for (const std::size_t axis : {0, 1}) {
                    std::memcpy(&place[axis], saved.at(cat(prefix, axis == 0 ? "x" : "y")).bytes.data(),
                                sizeof(double));
                }
                QCOMPARE(difference(place, {path.averaged.back().x, path.averaged.back().y}, 1e-12), "");
            }
        }
    }

    void arrowsAndWorkedRulesAddUpToTheStep_data() { addDesigns(); }

    void arrowsAndWorkedRulesAddUpToTheStep() {
        QFETCH(QString, members);
        const PlanPtr plan = planOf(members.toStdString());
        const Path path = tracePath(*plan);
        for (Step step = 0; step < path.steps(); ++step) {
            const StepAnatomy anatomy = anatomiesOf(plan)(step);
            QVERIFY(anatomy.from == path.points[step] && anatomy.to == path.points[step + 1]);
            for (std::size_t axis = 0; axis < 2 && !anatomy.notes; ++axis) {
                const AxisUpdate& update = anatomy.axes.at(axis);
                double worked = anatomy.from[axis];
                for (const WorkedLine& line : update.lines) {
                    worked = line.rule.starts_with("w ") ? line.result : worked;
                }
                const double drawn =
                    anatomy.from[axis] + update.ofGradient + update.ofMomentum + update.ofDecay;
                QCOMPARE(difference({worked, drawn}, Numbers(2, anatomy.to[axis]), 1e-10, 1e-13), "");
            }
        }
    }

    void momentumsPartIsTheOldVelocity() {
        const StepAnatomy second = anatomiesOf(planOf(
            R"("model": {"kind": "surface", "name": "bowl", "start": [-4, 1]}, "steps": 2, "lr": 0.05, "momentum": 0.9)"))(
            1);
        QCOMPARE(difference({second.axes[1].ofMomentum, second.axes[1].ofGradient, second.axes[1].rate},
                            {-0.45, -0.25, 0.05}, 1e-12),
                 "");
        QCOMPARE(second.axes[0].lines[0].rule, "v ← μ·v + g");
        QCOMPARE(second.axes[0].lines[0].numbers, "0.9·(−4) + (−3.8)");
    }

    void aTrustRegionHoldsItsStep() {
        const PlanPtr plan = planOf(
            R"("model": {"kind": "surface"}, "steps": 12, "lr": 1, "optimizer": {"kind": "trust_ncg"})");
        int refused = 0;
        for (Step step = 0; step < 11; ++step) {
            const StepAnatomy now = anatomiesOf(plan)(step);
            QVERIFY(now.notes->moves.at(0).length() <= now.notes->radius * (1 + 1e-12));
            QCOMPARE(now.notes->nextRadius, anatomiesOf(plan)(step + 1).notes->radius);
            QVERIFY(now.to == (now.notes->accepted ? now.from.add(now.notes->moves[0]) : now.from));
            refused += now.notes->accepted ? 0 : 1;
        }
        QVERIFY(refused > 0);
    }

    void theCeilingPartsConvergenceFromDivergence_data() {
        QTest::addColumn<QString>("members");
        QTest::addColumn<double>("wanted");
        constexpr double sharpness = 25;
        QTest::newRow("plain") << R"("momentum": 0)" << 2 / sharpness;
        for (const double beta : {0.5, 0.9}) {
            const QString momentum = QString(R"("momentum": %1)").arg(beta);
            QTest::addRow("momentum %g", beta) << momentum << (2 + 2 * beta) / sharpness;
            QTest::addRow("nesterov %g", beta)
                << momentum + R"(, "optimizer": {"kind": "sgd", "nesterov": true})"
                << (2 + 2 * beta) / ((1 + 2 * beta) * sharpness);
        }
        QTest::newRow("L2") << R"("momentum": 0.5, "weight_decay": 5)" << 0.1;
        QTest::newRow("dampened, decoupled")
            << R"("momentum": 0.5, "weight_decay": 5, "optimizer": {"kind": "sgd", "dampening": 0.1, "decoupled": true})"
            << 0.1;
    }

    void theCeilingPartsConvergenceFromDivergence() {
        QFETCH(QString, members);
        QFETCH(double, wanted);
        const auto at = [&](double rate) {
            return planOf(cat(
                R"("model": {"kind": "surface", "name": "bowl", "condition": 25, "angle": 30}, "steps": 1500, "lr": )",
                rate, ", ", members.toStdString()));
        };
        const double measured =
            train(at(0.01), {.probes = {.every = 1500, .sharpness = true}}).sharpness.at(0).value;
        const double ceiling = descentAt(*at(0.01), 0).value().ceiling(measured);
        QCOMPARE(difference({ceiling}, {wanted}, 1e-9), "");
        const Numbers below = train(at(0.99 * ceiling)).loss();
        const Numbers above = train(at(1.01 * ceiling)).loss();
        QVERIFY(below.back() < 1e-12 * below.front());
        QVERIFY(!(above.back() < 1e12 * above.front()));
    }

    void onlyOneSgdHasACeiling() {
        const std::string surface = R"("model": {"kind": "surface"}, "steps": 9, "lr": 1, )";
        const std::string groups =
            R"("groups": [{"name": "x", "match": ["x"]}, {"name": "y", "match": ["y"], )";
        QVERIFY(!descentAt(*planOf(surface + R"("optimizer": {"kind": "adam"})"), 0));
        QVERIFY(descentAt(*planOf(surface + groups + R"("lr_scale": 2, "frozen": 4}])"), 3));
        QVERIFY(!descentAt(*planOf(surface + groups + R"("lr_scale": 2, "frozen": 4}])"), 4));
    }

    void theFastestPairBeatsItsNeighbours() {
        for (const bool nesterov : {false, true}) {
            const auto lossAt = [&](double rate, double momentum) {
                return tracePath(
                           *planOf(cat(
                               R"("model": {"kind": "surface", "name": "bowl", "condition": 100}, "steps": 1200, "lr": )",
                               rate, R"(, "momentum": )", momentum,
                               R"(, "optimizer": {"kind": "sgd", "nesterov": )",
                               nesterov ? "true}" : "false}")))
                    .loss.back();
            };
            const auto [rate, momentum] = fastestPair(1, 100, nesterov);
            for (const auto& [times, more] : {std::pair(1.03, 0.0), {0.97, 0}, {1, 0.02}, {1, -0.02}}) {
                QVERIFY(lossAt(rate, momentum) < lossAt(rate * times, momentum + more));
            }
        }
    }
};

LRLAB_SUITE(PathsTest)
#include "paths_test.moc"

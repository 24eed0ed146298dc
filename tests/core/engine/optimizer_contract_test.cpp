#include "core/curves/curves.h"
#include "core/optimizers/needs.h"
#include "core/project/rate_offer.h"
#include "core/store/checkpoint.h"
#include "tests/support/training.h"

#include <numeric>
#include <span>

using namespace lrlab;
using namespace lrlab::test;

namespace {

double mean(const Numbers& values, std::size_t first, std::size_t count) {
    const auto part = std::span(values).subspan(first, count);
    return std::accumulate(part.begin(), part.end(), 0.0) / static_cast<double>(count);
}

} // namespace

/// What must hold for every optimizer in the registry, with each of its flags and choices, on a surface and
/// on a network.
class OptimizerContractTest : public QObject {
    Q_OBJECT

    /// Two groups, `early` and `late`, with the rate and options that the window would offer. On the network
    /// they hold the matrices, and the biases stay frozen.
    static Project design() {
        QFETCH_GLOBAL(QString, options);
        QFETCH_GLOBAL(bool, onSurface);
        const std::string task =
            onSurface
                ? R"("model": {"kind": "surface"}, "groups": [ )"
                  R"({"name": "early", "match": ["x"]}, {"name": "late", "match": ["y"]}])"
                : R"("data": {"source": "spirals", "batch_size": 500}, )"
                  R"("model": {"kind": "mlp", "hidden": [16]}, "groups": [{"name": "early", "match": ["fc1.weight"]}, )"
                  R"({"name": "late", "match": ["fc2.weight"]}, {"name": "biases", "match": ["*"], "frozen": true}])";
        const PlanPtr plan = planOf(
            cat(task, R"(, "steps": 60, "lr": 1, "weight_decay": 1e-4, "optimizer": {)",
                options.toStdString(), R"(}, "momentum": {"kind": "list", "values": [0, 0, 0.5, 0, 0.4]})"));
        Project project = plan->project;
        Spec& optimizer = project.optimizers.front();
        for (const auto& [name, value] : optimizerKind(optimizer).traits.starter) {
            optimizer = optimizer.given().contains(name) ? optimizer : optimizer.with(name, value);
        }
        // Without a line search, L-BFGS needs short steps and a batch that stays the same.
        const bool unguarded = optimizer.find("line_search") && optimizer.text("line_search") == "none";
        project.curves[Channel::Lr] = constantCurve(unguarded ? 0.05 : typicalPeak(*plan, 0));
        // It raises its rate until it swings, and leaves the settling to the schedule.
        if (optimizerKind(optimizer).traits.findsOwnRate) {
            project.curves[Channel::Lr] = Spec(findKind(curveKinds(), "cosine"), {{"peak", 1.0}});
        }
        if (unguarded && project.data) {
            project.data = project.data->with("batch_size", 3000.0);
        }
        return project;
    }

    static std::string early() {
        QFETCH_GLOBAL(bool, onSurface);
        return onSurface ? "x" : "fc1.weight";
    }

    static void addRows(const Kind& kind, const std::string& name, const std::string& more) {
        for (const bool onSurface : {true, false}) {
            if (!onSurface || !optimizerKind(Spec(kind)).traits.onlyMatrices) {
                QTest::addRow("%s%s-%s", kind.name.c_str(), name.c_str(), onSurface ? "surface" : "network")
                    << QString::fromStdString(cat("\"kind\": \"", kind.name, "\"", more)) << onSurface;
            }
        }
    }

private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("options");
        QTest::addColumn<bool>("onSurface");
        for (const Kind* kind : optimizerKinds()) {
            addRows(*kind, "", "");
            const bool firstOrder = optimizerKind(Spec(*kind)).traits.reach != Reach::WholeModel;
            addRows(*kind, "-interval",
                    firstOrder ? R"(, "interval": 2, "average": true)" : R"(, "interval": 2)");
            for (const Field& field : kind->fields) {
                if (field.type == FieldType::Flag && field.name != "average") {
                    addRows(*kind, "-" + field.name,
                            cat(", \"", field.name, "\": ", Spec(*kind).flag(field.name) ? "false" : "true"));
                }
                for (const std::string& choice : field.choices) {
                    addRows(*kind, "-" + choice, cat(", \"", field.name, "\": \"", choice, "\""));
                }
            }
        }
    }

    void describesItself() {
        const OptimizerKind& kind = optimizerKind(design().optimizers.front());
        QVERIFY(!kind.traits.rule.empty() && !kind.help.empty());
        QVERIFY(std::ranges::none_of(
            kind.fields, [](const Field& field) { return field.help.empty() || field.label.empty(); }));
    }

    void descends() {
        const RunRecord record = train(makePlan(design()));
        QVERIFY(record.status == RunStatus::Finished);
        const double end = mean(record.loss(), 54, 6);
        QVERIFY2(end < 0.97 * record.loss().front(),
                 qPrintable(QString("%1 to %2").arg(record.loss().front()).arg(end)));
    }

    void resumesWithoutChangingABit() {
        Project project = design();
        project.groups[0].frozen = true;
        project.groups[0].thaw = Duration::ofSteps(8);
        project.length = Duration::ofSteps(24);
        project.settings = project.settings.with("ema", 0.9);
        const PlanPtr plan = makePlan(project);
        const RunRecord whole = train(plan);
        RunRecord part = train(plan, {.stopAt = 0});
        // Before, at and after the thaw, and in the middle of an interval.
        for (const Step stop : {Step{3}, Step{8}, Step{15}, never}) {
            QVERIFY(part.status == RunStatus::Stopped);
            part = resume(plan, part, stop);
        }
        QVERIFY(part.loss() == whole.loss());
        QVERIFY(part.checkpoint == whole.checkpoint && part.weights == whole.weights);
    }

    void respectsFreezing() {
        Project project = design();
        project.groups[0].frozen = true;
        project.groups[0].thaw = Duration::ofSteps(9);
        const PlanPtr plan = makePlan(project);
        const RunRecord start = train(plan, {.stopAt = 0});
        const RunRecord frozen = train(plan, {.stopAt = 9});
        QVERIFY(tensorOf(frozen, early()) == tensorOf(start, early()));
        QVERIFY(frozen.weights != start.weights);
        QVERIFY(frozen.checkpoint.find("optimizer/" + early()) == std::string::npos);
        QVERIFY(tensorOf(resume(plan, frozen, 14), early()) != tensorOf(start, early()));
    }

    /// The tensor operations that a GPU runs agree with the CPU's loops, idle steps included.
    void isTheSameInTensorOperations() {
        QFETCH_GLOBAL(bool, onSurface);
        Project project = design();
        project.length = Duration::ofSteps(12);
        project.settings = project.settings.with("ema", 0.8);
        // Along a longer side SOAP's first covariance is singular, and rounding picks the basis.
        if (Spec& optimizer = project.optimizers.front(); optimizer.find("max_precondition_dim")) {
            optimizer = optimizer.with("max_precondition_dim", 2.0);
        }
        const PlanPtr plan = makePlan(project);
        const RunRecord fused = train(plan);
        const RunRecord tensors = train(plan, {}, asOnGpu);
        const double tolerance = onSurface ? 1e-10 : 1e-3;
        QCOMPARE(difference(tensors.loss(), fused.loss(), tolerance), "");
        QCOMPARE(tensors.allSeries().size(), fused.allSeries().size());
        QCOMPARE(fused.has(metric::averaged(metric::validationLoss)), !onSurface);
        QCOMPARE(fused.has("chosen_lr/late"), optimizerKind(project.optimizers.front()).traits.findsOwnRate);
        for (const auto& [name, series] : fused.allSeries()) {
            // One row more or less that is right changes an accuracy by more.
            if (!series.empty() && !name.starts_with(metric::accuracy)) {
                QCOMPARE(difference({tensors.series(name).values().at(0)}, {series.values()[0]}, tolerance),
                         "");
            }
        }
    }

    void keepsTheStateThatItSaysItNeeds() {
        Project project = design();
        project.length = Duration::ofSteps(4);
        const PlanPtr plan = makePlan(project);
        const RunRecord run = train(plan);
        const StoredTensors saved = parseSafetensors(run.checkpoint).tensors;
        const Spec& optimizer = project.optimizers.front();
        const Shape shape = plan->groups[0].parameters[0].shape;
        for (const Slot& slot : slotsFor(optimizer, shape)) {
            QVERIFY(slot.name.empty() || saved.at(optimizerKey(early(), optimizer.kind(), slot.name)).shape ==
                                             (slot.shape.empty() ? shape : slot.shape));
        }
        QCOMPARE(tensorOf(run, early()) != saved.at(modelPrefix + early()).bytes, hasOwnResult(optimizer));
    }
};

LRLAB_SUITE(OptimizerContractTest)
#include "optimizer_contract_test.moc"

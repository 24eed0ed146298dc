#include "core/store/checkpoint.h"
#include "core/store/resuming.h"
#include "tests/support/training.h"

#include <bit>

using namespace lrlab;
using namespace lrlab::test;

namespace {

Strings resumingNotices(const Plan& plan, const std::string& checkpoint) {
    return checkResuming(plan, {.checkpoint = checkpoint, .header = parseCheckpoint(checkpoint).header})
        .notices;
}

const std::string surface = R"("model": {"kind": "surface"}, )";
const std::string smallCnn =
    R"("data": {"source": "fashion-mnist", "batch_size": 16, "classes": [1, 7]}, "model": {"kind": "cnn", "channels": [2], "hidden": []}, )";

template <class Number> Number firstOf(std::string_view bytes) {
    std::array<char, sizeof(Number)> raw{};
    bytes.copy(raw.data(), raw.size());
    return std::bit_cast<Number>(raw);
}

double trustRadius(const RunRecord& record) {
    return firstOf<double>(
        parseCheckpoint(record.checkpoint).tensors.at("optimizer/x/trust_ncg/counts").bytes);
}

} // namespace

/// Optimizers beside and after each other, checkpoints across changes of design, and second-order
/// particulars.
class MixingTest : public QObject {
    Q_OBJECT
private slots:
    void aMixOfEverythingResumesAtEveryStep() {
        const PlanPtr plan = planOf(cat(
            smallCnn,
            R"("steps": 9, "lr": 0.01, "accumulate": 2, "clip_norm": 1, "groups": [ )"
            R"({"name": "conv", "match": ["conv*"], "frozen": 3, "optimizer": {"kind": "nadam", "interval": 3, "average": true}}, )"
            R"({"name": "matrices", "match": ["fc*.weight"], "optimizer": [{"kind": "muon"}, {"kind": "muon", "at": 5}]}, )"
            R"({"name": "rest", "match": ["*"], "optimizer": [{"kind": "lion"}, {"kind": "ftrl", "at": "50%"}]}])"));
        const RunRecord whole = train(plan);
        RunRecord part = train(plan, {.stopAt = 1});
        for (Step stop = 2; stop <= 9; ++stop) {
            part = resume(plan, part, stop);
        }
        QVERIFY(part.status == RunStatus::Finished);
        QVERIFY(part.checkpoint == whole.checkpoint);
    }

    void aCheckpointSurvivesRegrouping_data() {
        QTest::addColumn<QString>("optimizer");
        QTest::addColumn<QString>("frozen");
        // Parameters that thawed late keep their own step count inside a merged group.
        QTest::newRow("adam") << "adam" << "4";
        QTest::newRow("lbfgs") << "lbfgs" << "false";
    }

    void aCheckpointSurvivesRegrouping() {
        QFETCH(QString, optimizer);
        QFETCH(QString, frozen);
        const std::string common =
            cat(spiralsTask, ", \"steps\": 14, \"lr\": 0.01, \"optimizer\": {\"kind\": \"",
                optimizer.toStdString(), "\"}");
        const PlanPtr split =
            planOf(cat(common, R"(, "groups": [{"name": "a", "match": ["fc2.*"], "frozen": )",
                       frozen.toStdString(), R"(}, {"name": "b", "match": ["*"]}])"));
        const RunRecord stopped = train(split, {.stopAt = 7});
        QVERIFY(resumingNotices(*planOf(common), stopped.checkpoint).empty());
        QVERIFY(resume(planOf(common), stopped).checkpoint == train(split).checkpoint);
    }

    void resumingUnderAnotherOptimizerIsASwitchAndSaysSo() {
        const std::string common = surface + R"("steps": 20, "lr": 0.01, "optimizer": )";
        const RunRecord stopped = train(planOf(common + R"({"kind": "adam"})"), {.stopAt = 8});
        const PlanPtr later = planOf(common + R"({"kind": "rmsprop"})");
        VERIFY_CONTAINS(resumingNotices(*later, stopped.checkpoint).at(0).c_str(), "no rmsprop state for x");
        QVERIFY(resume(later, stopped).loss() ==
                train(common + R"([{"kind": "adam"}, {"kind": "rmsprop", "at": 8}])").loss());
    }

    void freezingAGroupRestartsASecondOrderOptimizerAndSaysSo() {
        const std::string common = surface + R"("steps": 9, "lr": 1, "optimizer": {"kind": "trust_ncg"})";
        const PlanPtr later = planOf(
            common +
            R"(, "groups": [{"name": "x", "match": ["x"], "frozen": true}, {"name": "y", "match": ["y"]}])");
        VERIFY_CONTAINS(
            resumingNotices(*later, train(planOf(common), {.stopAt = 4}).checkpoint).at(0).c_str(),
            "starts afresh");
    }

    void aCheckpointOfAnotherTaskIsRefused() {
        const RunRecord stopped =
            train(planOf(cat(spiralsTask, R"(, "steps": 9, "lr": 0.1)")), {.stopAt = 4});
        VERIFY_CONTAINS(refusalOf([&] {
                            resumingNotices(*planOf(smallCnn + R"("steps": 9, "lr": 0.1)"),
                                            stopped.checkpoint);
                        }),
                        "a run on spirals");
        VERIFY_CONTAINS(refusalOf([&] {
                            resumingNotices(*planOf(cat(spiralsTask, R"(, "steps": 3, "lr": 0.1)")),
                                            stopped.checkpoint);
                        }),
                        "none is left");
        const PlanPtr wider = planOf(
            R"("data": {"source": "spirals"}, "model": {"kind": "mlp", "hidden": [17, 8]}, "steps": 9, "lr": 0.1)");
        VERIFY_CONTAINS(refusalOf([&] { resume(wider, stopped); }),
                        "fc1.bias of group \"all\" is 16 in the file and 17");
    }

    void secondOrderStepsUpdateBatchNormOnce_data() {
        QTest::addColumn<QString>("optimizer");
        QTest::newRow("lbfgs") << R"({"kind": "lbfgs", "line_search": "strong_wolfe"})";
        QTest::newRow("trust_ncg") << R"({"kind": "trust_ncg", "initial_radius": 0.05})";
    }

    void secondOrderStepsUpdateBatchNormOnce() {
        QFETCH(QString, optimizer);
        const std::string common = smallCnn + R"("steps": 1, "accumulate": 2, "lr": 1, "optimizer": )";
        const RunRecord second = train(common + optimizer.toStdString());
        const RunRecord first = train(common + R"({"kind": "sgd"})", byAutograd);
        QVERIFY(groupSeries(second, metric::updateRatio, 0).values().at(0) > 0);
        QCOMPARE(firstOf<std::int64_t>(tensorOf(second, "bn1.num_batches_tracked")), 2);
        QVERIFY(tensorOf(second, "bn1.running_var") == tensorOf(first, "bn1.running_var"));
    }

    void aTrustRegionRejectsAStepToNowhere() {
        // A first-order guess on a network this far out overflows, so the ratio is not finite.
        const RunRecord record = train(cat(
            spiralsTask,
            R"(, "steps": 3, "lr": 0, "optimizer": {"kind": "trust_ncg", "initial_radius": 1e30, "max_radius": 1e30})"));
        QVERIFY(record.status == RunStatus::Finished);
        QCOMPARE(groupSeries(record, metric::updateRatio, 0).values().at(0), 0.0);
        QVERIFY(std::ranges::all_of(record.loss(), [](double loss) { return loss < 2; }));
    }

    void aTrustRegionGrowsOnlyToItsLimitAndCapsItsIterations() {
        const auto run = [&](const std::string& options) {
            return train(
                cat(surface, R"("steps": 40, "lr": 1, "optimizer": {"kind": "trust_ncg", )", options, "}"));
        };
        QCOMPARE(trustRadius(run(R"("initial_radius": 0.001, "max_radius": 0.003)")), 0.003);
        // One iteration is steepest descent, which crawls in the valley.
        QVERIFY(run(R"("max_iter": 1)").loss().back() > 1);
        QVERIFY(run(R"("max_iter": 2)").loss().back() < 1e-6);
    }

    void aLineSearchBacksAwayFromOverflow() {
        const RunRecord record =
            train(surface +
                  R"("steps": 3, "lr": 1e90, "optimizer": {"kind": "lbfgs", "line_search": "strong_wolfe"})");
        QVERIFY(record.status == RunStatus::Finished);
        QVERIFY(record.loss().back() <= record.loss().front());
    }

    void coupledDecayIsPartOfASecondOrderObjective() {
        for (const char* optimizer : {R"("lbfgs", "line_search": "strong_wolfe")", R"("trust_ncg")"}) {
            const RunRecord record =
                train(cat(surface, R"("steps": 60, "lr": 1, "weight_decay": 1, "optimizer": {"kind": )",
                          optimizer, "}"));
            const double x = record.finalExtras.at("x");
            const double y = record.finalExtras.at("y");
            QCOMPARE(difference({2 * (x - 1) - 400 * x * (y - x * x), 200 * (y - x * x)}, {-x, -y}, 0, 1e-3),
                     "");
        }
    }

    void ftrlPassesOverARateOfZero() {
        const std::string members =
            surface +
            R"("steps": 4, "optimizer": {"kind": "ftrl"}, "lr": {"kind": "list", "values": [0, 0.1]})";
        for (const EngineOptions& engine : {oneCore, asOnGpu}) {
            const RunRecord record = train(members, engine);
            QCOMPARE(record.loss()[1], record.loss()[0]);
            QVERIFY(record.loss()[3] < record.loss()[0]);
        }
    }

    void groupsAreSampledWhenTheyAreUpdated() {
        const RunRecord record = train(
            surface +
            R"("steps": 30, "lr": 1e-4, "groups": [ )"
            R"({"name": "x", "match": ["x"], "frozen": 13}, {"name": "y", "match": ["y"], "optimizer": {"kind": "sgd", "interval": 4}}])");
        const Series& norms = record.series("grad_norm/y");
        QCOMPARE(stepsOf(record.series("grad_norm/x")), (std::vector<Step>{13, 20}));
        QCOMPARE(stepsOf(norms), (std::vector<Step>{3, 11, 23}));
        QCOMPARE(difference({norms.at(3).value(), record.series("update_ratio/y").at(3).value()},
                            {50, 1e-4 * 50 / 2}, 1e-9),
                 "");
    }

    void aNewHeadStartsAfreshOnOtherClasses() {
        const Scratch scratch;
        const auto project = [&](const std::string& classes, const std::string& model) {
            return planOf(cat(R"("steps": 3, "lr": 0.1, "data": {"source": "fashion-mnist", "classes": )",
                              classes, R"(}, "model": {"kind": "mlp", "hidden": [8])", model, "}"));
        };
        const RunRecord first = train(project("[0, 1]", ""));
        scratch.write("weights.safetensors", QByteArray::fromStdString(first.weights));
        const std::string weights = cat(", \"weights\": \"", scratch.path().toStdString(), "\"");
        VERIFY_CONTAINS(refusalOf([&] { train(project("[7, 8, 9]", weights)); }), "with new_head");
        const RunRecord adapted =
            train(project("[7, 8, 9]", weights + R"(, "new_head": true)"), {.stopAt = 0});
        QVERIFY(tensorOf(adapted, "fc1.weight") == tensorOf(first, "fc1.weight"));
        QVERIFY(tensorOf(adapted, "fc2.weight") ==
                tensorOf(train(project("[7, 8, 9]", ""), {.stopAt = 0}), "fc2.weight"));
    }
};

LRLAB_SUITE(MixingTest)
#include "mixing_test.moc"

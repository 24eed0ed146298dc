#include "tests/support/training.h"

using namespace lrlab;
using namespace lrlab::test;

namespace {

const std::string cycle = R"("lr": {"kind": "one_cycle", "peak": 0.01}, "momentum": {"kind": "mirror"}, )";

} // namespace

class EngineTest : public QObject {
    Q_OBJECT
private slots:
    void aRunDependsOnItsSeedAndNotOnItsGrouping() {
        const std::string members = cat(cycle, R"("epochs": 2, )", spiralsTask);
        const RunRecord first = train(members);
        QCOMPARE(first.steps(), 92);
        QVERIFY(train(members).loss() == first.loss());
        QVERIFY(train(members + R"(, "seed": 1)").loss() != first.loss());
        QVERIFY(train(members +
                      R"(, "groups": [{"name": "b", "match": ["*.bias"]}, {"name": "w", "match": ["*"]}])")
                    .weights == first.weights);
    }

    void eachEpochSeesEveryRowInANewOrder() {
        const RunRecord still = train(
            R"("epochs": 2, "lr": 0, "data": {"source": "spirals", "batch_size": 1000}, "model": {"kind": "mlp"})");
        const Numbers& loss = still.loss();
        QVERIFY(loss[0] != loss[3]);
        QCOMPARE(difference({loss[0] + loss[1] + loss[2]}, {loss[3] + loss[4] + loss[5]}, 1e-6), "");
    }

    void aFrozenGroupGetsNoUpdateAndNoDecay() {
        const RunRecord start = train(cat(R"("steps": 1, "lr": 0, )", spiralsTask));
        const RunRecord end = train(cat(
            cycle, R"("steps": 20, "weight_decay": 0.5, )", spiralsTask,
            R"(, "groups": [{"name": "a", "match": ["fc2.*"], "frozen": true}, {"name": "b", "match": ["*"]}])"));
        QVERIFY(tensorOf(end, "fc2.weight") == tensorOf(start, "fc2.weight"));
        QVERIFY(tensorOf(end, "fc1.weight") != tensorOf(start, "fc1.weight"));
    }

    void aRunEndsAtItsFirstLossThatIsNotFinite() {
        const RunRecord record = train(R"("model": {"kind": "surface"}, "steps": 500, "lr": 0.1)");
        QVERIFY(record.status == RunStatus::Diverged);
        QVERIFY(!std::isfinite(record.loss().back()));
        QVERIFY(std::all_of(record.loss().begin(), record.loss().end() - 1,
                            [](double loss) { return std::isfinite(loss); }));
    }

    void validationComesWhenAskedAndAtTheEnd() {
        const RunRecord record = train(cat(cycle, R"("steps": 25, "validate_every": "40%", )", spiralsTask));
        QCOMPARE(stepsOf(record.series(metric::validationLoss)), (std::vector<Step>{9, 19, 24}));
    }

    void runsSideBySideDoNotDisturbEachOther() {
        const std::string members = cat(cycle, R"("steps": 300, )", spiralsTask);
        LocalLink link({"cpu", 1});
        Run paused(planOf(members), link.sender());
        Run other(planOf(members + R"(, "seed": 3)"), link.sender());
        paused.start();
        paused.setPaused(true);
        const auto handOn = [&](const Event* event) { event ? paused.receive(*event) : void(); };
        conduct(other, link, handOn);
        QCOMPARE(paused.record().steps(), 0);
        paused.setPaused(false);
        while (const auto event = link.receive()) {
            paused.receive(*event);
        }
        QVERIFY(paused.record().loss() == train(members).loss());
    }

    void aLaterTableSteersARun() {
        const std::string surface = R"("model": {"kind": "surface"}, "steps": 6, "lr": )";
        LocalLink link({"cpu", 1});
        RunId id = 0;
        Run run(planOf(surface + "0.001"), [&](const Request& request) {
            if (const auto* start = std::get_if<request::Start>(&request)) {
                id = start->runs.front().run;
            }
            link.send(request);
        });
        run.start();
        link.send(request::Table{id, 3, {Numbers(3, 0.0005), Numbers(3, 0.0), Numbers(3, 0.0)}});
        while (const auto event = link.receive()) {
            run.receive(*event);
        }
        QVERIFY(run.record().loss() ==
                train(surface + R"({"kind": "list", "values": [0.001, 0.0005], "every": 3})").loss());
    }

    void savedWeightsStartAnotherRunAndWrongOnesAreNamed() {
        const Scratch scratch;
        const RunRecord first = train(cat(cycle, R"("steps": 30, )", spiralsTask));
        const auto goOn = [&](const std::string& file, const char* hidden) {
            return train(cat(
                R"("steps": 1, "lr": 0, "data": {"source": "spirals"}, "model": {"kind": "mlp", "hidden": )",
                hidden, ", \"weights\": \"",
                scratch.write("w.st", QByteArray::fromStdString(file)).toStdString(), "\"}"));
        };
        QCOMPARE(goOn(first.weights, "[16, 8]").finalValue(metric::validationLoss).value(),
                 first.finalValue(metric::validationLoss).value());
        VERIFY_CONTAINS(refusalOf([&] { goOn(first.weights, "[16, 9]"); }),
                        "fc2.bias of group \"all\" is 8 in the file and 9 in the model");
        VERIFY_CONTAINS(
            refusalOf([&] { goOn(first.weights.substr(0, first.weights.size() - 1), "[16, 8]"); }),
            "cut short");
        VERIFY_CONTAINS(refusalOf([&] { goOn("PK\x03\x04 a zip archive", "[16, 8]"); }), "torch.save");
    }

    void ownImageFilesAreCheckedBeforeUse() {
        const Scratch scratch;
        const auto trainOn = [&](const QByteArray& images, const QByteArray& labels) {
            for (const QString part : {"train", "t10k"}) {
                scratch.write(part + "-images-idx3-ubyte", images);
                scratch.write(part + "-labels-idx1-ubyte", labels);
            }
            return train(cat(
                R"("epochs": 1, "lr": 0.1, "model": {"kind": "cnn", "channels": [2]}, "data": {"source": "fashion-mnist", "batch_size": 1, "path": )",
                "\"", scratch.path().toStdString(), "\"}"));
        };
        const QByteArray images = idx({3, 2, 2}, "abcdefghijkl");
        const QByteArray labels = idx({3}, "\1\2\3");
        QCOMPARE(trainOn(images, labels).steps(), 3);
        VERIFY_CONTAINS(refusalOf([&] { trainOn(images.chopped(1), labels); }),
                        "train-images-idx3-ubyte is cut short");
        VERIFY_CONTAINS(refusalOf([&] { trainOn(idx({120, 120, 120}, "abc"), labels); }),
                        "its header promises");
        VERIFY_CONTAINS(refusalOf([&] { trainOn(images, idx({2}, "\1\2")); }), "2 labels for 3 images");
        VERIFY_CONTAINS(refusalOf([&] { trainOn(images, idx({3}, "\1\2\77")); }), "the label 63");
        VERIFY_CONTAINS(refusalOf([&] { trainOn("<html>", labels); }), "not an IDX file");
    }
};

LRLAB_SUITE(EngineTest)
#include "engine_test.moc"

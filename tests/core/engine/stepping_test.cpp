#include "core/base/json.h"
#include "core/base/random.h"
#include "tests/support/training.h"

#include <c10/util/Exception.h>

using namespace lrlab;
using namespace lrlab::test;

namespace {

const std::string steppedCycle =
    R"("lr": {"kind": "one_cycle", "peak": 0.05}, "momentum": {"kind": "mirror"}, )";

/// Runs that differ in seed, rate and length; the third diverges.
std::vector<PlanPtr> sweep() {
    std::vector<PlanPtr> plans;
    for (const char* own : {R"("lr": 0.1, "steps": 90)", R"("lr": 0.01, "steps": 90, "seed": 1)",
                            R"("lr": 1e30, "steps": 90)", R"("lr": 0.03, "steps": 40, "seed": 2)"}) {
        plans.push_back(planOf(cat(own, R"(, "momentum": 0.5, )", spiralsTask)));
    }
    return plans;
}

Numbers finiteLosses(const RunRecord& record) {
    return {record.loss().begin(), record.loss().end() - (record.status == RunStatus::Diverged ? 1 : 0)};
}

} // namespace

/// The written-out passes and the recorded tensor operations, held to autograd.
class SteppingTest : public QObject {
    Q_OBJECT

    Scratch images_;

    /// Noise of odd sizes, so that pooling leaves a row and a column out.
    std::string imageData(int batch) const {
        return cat(R"("data": {"source": "fashion-mnist", "batch_size": )", batch, R"(, "path": )",
                   jsonLine(images_.path().toStdString()), "}, ");
    }

private slots:
    void initTestCase() {
        constexpr int count = 70;
        Random random(0, "images");
        const auto bytes = [&](int size, int below) {
            QByteArray values(size, 0);
            std::ranges::generate(values, [&] { return static_cast<char>(random.below(below)); });
            return values;
        };
        for (const QString part : {"train", "t10k"}) {
            images_.write(part + "-images-idx3-ubyte", idx({count, 11, 9}, bytes(count * 11 * 9, 256)));
            images_.write(part + "-labels-idx1-ubyte", idx({count}, bytes(count, 10)));
        }
    }

    void agreesWithAutograd_data() {
        QTest::addColumn<QString>("members");
        const auto add = [](const char* name, const std::string& members) {
            QTest::newRow(name) << QString::fromStdString(members);
        };
        const auto frozen = [](const char* patterns, const char* until) {
            return cat(R"(, "clip_norm": 0.5, "groups": [{"name": "a", "match": [)", patterns,
                       R"(], "frozen": )", until, R"(}, {"name": "b", "match": ["*"]}])");
        };
        const std::string cnn = R"("model": {"kind": "cnn", "channels": [3, 9], "hidden": [5]})";
        add("mlp", spiralsTask);
        add("mlp, clipped and accumulated", cat(spiralsTask, R"(, "clip_norm": 0.1, "accumulate": 3)"));
        add("mlp, a frozen first layer", spiralsTask + frozen(R"("fc1.*")", "true"));
        add("mlp, a thawing middle", spiralsTask + frozen(R"("fc2.weight", "fc3.bias")", "5"));
        add("mlp, AdamW", cat(spiralsTask, R"(, "optimizer": {"kind": "adamw"})"));
        add("no hidden layer, one row", imageData(1) + R"("model": {"kind": "mlp", "hidden": []})");
        add("more batches than there are",
            imageData(33) + R"("model": {"kind": "mlp", "hidden": [13]}, "accumulate": 3)");
        add("cnn", imageData(7) + cnn);
        add("cnn, accumulated", imageData(4) + cnn + R"(, "accumulate": 2)");
        add("cnn, a frozen first block", imageData(8) + cnn + frozen(R"("conv1.*", "bn1.*")", "true"));
        add("cnn, thawing kernels", imageData(8) + cnn + frozen(R"("conv*", "bn2.bias")", "5"));
        add("cnn, a frozen body", imageData(8) + cnn + frozen(R"("conv*", "bn*")", "true"));
        add("cnn, down to one pixel",
            imageData(16) + R"("model": {"kind": "cnn", "channels": [8, 16, 4], "hidden": []})");
    }

    void agreesWithAutograd() {
        QFETCH(QString, members);
        const std::string whole =
            cat(steppedCycle, R"("steps": 12, "validate_every": 5, )", members.toStdString());
        const RunRecord wanted = train(whole, byAutograd);
        for (const EngineOptions& engine : {oneCore, asOnGpu}) {
            const RunRecord got = train(whole, engine);
            QCOMPARE(difference(figuresOf(got), figuresOf(wanted), 2e-4, 1e-5), "");
            QCOMPARE(difference(weightsOf(got), weightsOf(wanted), 2e-4, 1e-5), "");
            QCOMPARE(got.finalValue(metric::accuracy).value(), wanted.finalValue(metric::accuracy).value());
        }
    }

    void negativeAndZeroGainsPoolAsInAutograd() {
        const std::string model = R"("model": {"kind": "cnn", "channels": [3], "hidden": [])";
        const std::string start = train(imageData(8) + model + R"(}, "steps": 1, "lr": 0)").weights;
        SafetensorsFile file = parseSafetensors(start);
        const std::array<float, 6> gainsAndBiases{-1.5, 0, 1, 0.3F, 0.3F, 0.3F};
        const std::string_view bytes(reinterpret_cast<const char*>(gainsAndBiases.data()),
                                     sizeof(gainsAndBiases));
        file.tensors["bn1.weight"].bytes = bytes.substr(0, bytes.size() / 2);
        file.tensors["bn1.bias"].bytes = bytes.substr(bytes.size() / 2);
        const QString path =
            images_.write("gains", QByteArray::fromStdString(safetensorsFile(file.tensors, {})));
        const std::string members = cat(imageData(8), model, R"(, "weights": )", jsonLine(path.toStdString()),
                                        R"(}, "steps": 3, "lr": 0.1)");
        QCOMPARE(difference(weightsOf(train(members)), weightsOf(train(members, byAutograd)), 2e-4, 1e-5),
                 "");
    }

    void aCnnOnTwoThreadsAgreesAndRepeats() {
        const PlanPtr plan = planOf(
            steppedCycle + R"("steps": 4, "data": {"source": "fashion-mnist"}, "model": {"kind": "cnn"})");
        const auto losses = [&](const EngineOptions& engine) {
            return train(plan, {.validate = false}, engine).loss();
        };
        const Numbers got = losses({"cpu", 2});
        QVERIFY(losses({"cpu", 2}) == got);
        QCOMPARE(difference(got, losses(byAutograd), 1e-4), "");
    }

    void runsOnSeveralCoresChangeNoBit() {
        std::vector<PlanPtr> plans = sweep();
        plans.push_back(planOf(R"("model": {"kind": "surface"}, "steps": 90, "lr": 1e-4)"));
        plans.push_back(planOf(steppedCycle + imageData(8) + R"("model": {"kind": "cnn"}, "steps": 20)"));
        LocalLink link({"cpu", 3});
        const std::vector<RunRecord> records = trainTogether(plans, link, withEverything());
        for (std::size_t i = 0; i < plans.size(); ++i) {
            const RunRecord alone = train(plans[i]);
            QVERIFY(finiteLosses(records[i]) == finiteLosses(alone));
            QVERIFY(records[i].checkpoint == alone.checkpoint);
        }
    }

    void aSweepIsOneStackThatIsRecordedOnce() {
        int recordings = 0;
        int replays = 0;
        LocalLink link({"cpu", 1, Stepping::Tensors, [&](const std::function<void()>& work) {
                            ++recordings;
                            return [&replays, play = recordOperations(work)] {
                                ++replays;
                                play();
                            };
                        }});
        const std::vector<PlanPtr> plans = sweep();
        const std::vector<RunRecord> records = trainTogether(plans, link);
        QCOMPARE(replays, 90 - 2);
        QVERIFY(records[2].status == RunStatus::Diverged);
        for (const std::size_t i : {0, 1, 3}) {
            QCOMPARE(difference(records[i].loss(), train(plans[i], {}, byAutograd).loss(), 1e-4), "");
        }
        // The rows that diverged or stood idle leave nothing behind.
        const std::vector<RunRecord> again = trainTogether({plans[0], plans[0], plans[0], plans[0]}, link);
        QCOMPARE(difference(again[2].loss(), records[0].loss(), 1e-5), "");
        QCOMPARE(recordings, 1);
    }

    void aRecordedRunResumesToTheSameBits() {
        for (const std::string& task :
             {std::string(spiralsTask), imageData(8) + R"("model": {"kind": "cnn"})"}) {
            const PlanPtr plan =
                planOf(cat(steppedCycle, R"("steps": 20, "optimizer": {"kind": "adam"}, )", task));
            const RunRecord half = train(plan, {.stopAt = 9}, asOnGpu);
            QVERIFY(train(plan, {.resume = {{half.checkpoint, half.loss()}}}, asOnGpu).checkpoint ==
                    train(plan, {}, asOnGpu).checkpoint);
        }
    }

    void aFailedCaptureLeavesNoTraceInTheRun() {
        LocalLink link({"cpu", 1, Stepping::Tensors, [](const std::function<void()>& work) {
                            return recordOperations([&] {
                                work();
                                throw std::runtime_error("the stream was invalidated");
                            });
                        }});
        QStringList notices;
        const PlanPtr plan = sweep().front();
        const RunRecord record = trainTogether({plan}, link, withEverything(), [&](const Event& event) {
                                     if (const auto* notice = std::get_if<event::Notice>(&event)) {
                                         notices << QString::fromStdString(notice->message);
                                     }
                                 }).front();
        QCOMPARE(notices.size(), 1);
        VERIFY_CONTAINS(notices.front(), "goes on without one, more slowly: the stream was invalidated");
        QVERIFY(record.checkpoint == train(plan, {}, asOnGpu).checkpoint);
    }

    void runningOutOfMemoryIsAClearMessageAndTheEngineLives() {
        bool full = true;
        LocalLink link({"cpu", 1, Stepping::Tensors, [&](const std::function<void()>& work) {
                            return [&full, play = recordOperations(work)] {
                                TORCH_CHECK_WITH(OutOfMemoryError, !full, "Tried to allocate 2.00 GiB");
                                play();
                            };
                        }});
        Run run(sweep().front(), link.sender());
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, conduct(run, link));
        VERIFY_CONTAINS(QString::fromStdString(run.failure()->message),
                        "is out of memory; use a smaller batch");
        full = false;
        QCOMPARE(trainTogether({sweep().front()}, link).front().steps(), 90);
    }
};

LRLAB_SUITE(SteppingTest)
#include "stepping_test.moc"

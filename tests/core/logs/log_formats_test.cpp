#include "core/logs/log_search.h"
#include "core/logs/read_log.h"
#include "tests/support/event_records.h"
#include "tests/support/fixtures.h"

#include <QStringEncoder>

using namespace lrlab;
using namespace lrlab::test;

/// The logs of real writers, and text as people save it.
class LogFormatsTest : public QObject {
    Q_OBJECT

    static LogPtr recorded(const QString& folder, const std::string& run = {}) {
        return readLog({{"tests/cases/logs/" + folder.toStdString(), run}}, 20);
    }
    static ResultPtr resultOf(const QByteArray& text, const QString& name = "log.csv") {
        const Scratch scratch;
        return readLog({{scratch.write(name, text).toStdString()}})->result();
    }

private slots:
    void eachWritersRunIsRead_data() {
        QTest::addColumn<QString>("folder");
        QTest::addColumn<QString>("run");
        QTest::addColumn<int>("rates");
        QTest::addColumn<int>("losses");
        QTest::addColumn<double>("lastValidation");
        QTest::newRow("PyTorch") << "pytorch" << "" << 100 << 100 << 3.53;
        QTest::newRow("TensorFlow") << "tensorflow" << "" << 100 << 100 << 3.03;
        QTest::newRow("Lightning") << "lightning" << "" << 20 << 20 << 3.03;
        QTest::newRow("LLaMA-Factory") << "llama_factory" << "" << 20 << 20 << 0.9828029;
        QTest::newRow("its lines") << "llama_factory/trainer_log.jsonl" << "" << 20 << 20 << 0.9828029;
        QTest::newRow("W&B") << "wandb" << "" << 100 << 100 << 3.03;
        QTest::newRow("MLflow's files") << "mlflow_files" << "cosine/whole" << 100 << 100 << 3.03;
        QTest::newRow("MLflow's database") << "mlflow_database" << "whole" << 100 << 100 << 3.03;
    }
    void eachWritersRunIsRead() {
        QFETCH(QString, folder);
        QFETCH(QString, run);
        QFETCH(double, lastValidation);
        const ResultPtr result = recorded(folder, run.toStdString())->result();
        const Series& rates = result->series(metric::loggedRate);
        QTEST(static_cast<int>(rates.size()), "rates");
        QTEST(static_cast<int>(result->loss().size()), "losses");
        const PlanPtr design =
            planOf(R"("steps": 100, "lr": {"kind": "cosine", "peak": 0.01, "warmup": 10})");
        Numbers designed;
        for (const Step step : stepsOf(rates)) {
            designed.push_back(design->rate(0).curve.at(step));
        }
        QCOMPARE(difference(rates.values(), designed, 1e-6), "");
        const Series& validated = result->series(metric::validationLoss);
        QCOMPARE(stepsOf(validated), (std::vector<Step>{19, 39, 59, 79, 99}));
        QCOMPARE(difference({*validated.last()}, {lastValidation}, 1e-6), "");
    }

    void logsByEpochLieAtTheEndsOfTheirEpochs() {
        for (const char* folder : {"keras", "timm"}) {
            const ResultPtr result = recorded(folder)->result();
            QCOMPARE(stepsOf(result->series(metric::validationLoss)),
                     (std::vector<Step>{19, 39, 59, 79, 99}));
            QCOMPARE(difference({*result->series(metric::loggedRate).at(59)}, {0.0075}, 1e-6), "");
        }
        QCOMPARE(recorded("timm")->result()->series(metric::accuracy).last().value(), 0.6);
    }

    void mmenginesValidationsAreNoRestarts() {
        const LogPtr log = recorded("mmengine");
        QCOMPARE(log->result()->loss().size(), 20U);
        QCOMPARE(stepsOf(log->result()->series(metric::accuracy)), (std::vector<Step>{19, 39, 59, 79, 99}));
        QVERIFY(log->content().notices().empty());
    }

    void aDetectorsLossIsTheSumOfItsPartsAndItsRateNotTheBiases() {
        const LogPtr log = recorded("ultralytics");
        QCOMPARE(difference({log->result()->loss().front()}, {3.44856 + 2.01124 + 2.21261}, 1e-12), "");
        QCOMPARE(log->result()->series(metric::loggedRate).values().front(), 0.0025);
        QCOMPARE(log->roles().otherRates.size(), 2U);
        QVERIFY(log->result()->has("metrics/mAP50-95(B)"));
    }

    void ofSeveralGroupsTheFastestIsTheRate() {
        const LogRoles roles = recorded("lightning")->roles();
        QCOMPARE(roles.of(Meaning::Rate), Strings{"lr-AdamW/pg2"});
        QCOMPARE(roles.otherRates, Strings{"lr-AdamW/pg1"});
    }

    void mlflowsDeletedRunsAreLeftOutAndItsNaNIsKept() {
        for (const char* folder : {"mlflow_files", "mlflow_database"}) {
            VERIFY_CONTAINS(refusalOf([&] { recorded(folder); }), "there are 2 runs");
            QVERIFY(recorded(folder, "short")->result()->status == RunStatus::Diverged);
        }
    }

    void namesAreUnderstood() {
        using enum Meaning;
        for (const auto& [name, meaning] : {std::pair("LearningRate", Rate),
                                            {"optim/lr0", Rate},
                                            {"lr-SGD-momentum", Other},
                                            {"lm loss", Loss},
                                            {"lm loss vs samples", Other},
                                            {"loss_scale", Other},
                                            {"Loss/valid", ValidationLoss},
                                            {"my-lr-sweep - eval/loss", ValidationLoss},
                                            {"val_acc1", Accuracy},
                                            {"train_acc", Other},
                                            {"color", Other}}) {
            QVERIFY2(meaningOf(name).meaning == meaning, name);
        }
    }

    void aTableReadsTheSameHoweverItWasSaved() {
        const QString german =
            "My run;;\r\nStep;Loss;Val Loss\r\n0;2,5;\r\n1.000;1,5;1,75\r\n2.000;1,25;\r\n";
        for (const QByteArray& text :
             {QByteArray("step,loss,val_loss\n0,2.5,\n1000,1.5,1.75\n2000,1.25,\n"),
              QByteArray("\xEF\xBB\xBF  step,  loss,val_loss\r0,2.5,\r\r1000,1.5,1.75\r2000,1.25,N/A"),
              QByteArray("step\tloss\tval_loss\n0\t2.5\t\n1000\t1.5\t1.75\n2000\t1.25\t\n"),
              german.toLatin1(),
              QByteArray(QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(german))}) {
            const ResultPtr result = resultOf(text);
            QCOMPARE(stepsOf(result->series(metric::loss)), (std::vector<Step>{0, 1000, 2000}));
            QCOMPARE(result->loss(), (Numbers{2.5, 1.5, 1.25}));
            QCOMPARE(result->series(metric::validationLoss).values(), Numbers{1.75});
        }
    }

    void aCounterThatStartsAgainInEachEpochGoesOn() {
        const ResultPtr result = resultOf(
            "epoch,iter,mode,loss\n1,5,train,4\n1,10,train,3\n1,2,val,9\n2,5,train,2\n2,10,train,1\n");
        QCOMPARE(stepsOf(result->series(metric::loss)), (std::vector<Step>{4, 9, 14, 19}));
        QCOMPARE(result->series(metric::validationLoss).at(9).value(), 9);
    }

    void damageNamesItsPlaceAndCostsOnlyItself() {
        const Scratch scratch;
        const auto check = [&](const QString& name, const std::string& bytes, const char* place,
                               const Numbers& kept) {
            const LogPtr log =
                readLog({{scratch.write(name, QByteArray::fromStdString(bytes)).toStdString()}});
            VERIFY_CONTAINS(QString::fromStdString(join(log->content().notices(), "\n")), place);
            QCOMPARE(log->result()->loss(), kept);
        };
        check("a.csv", "step,loss\n0,3\n1,oops\n2,2\n3\n4,1\n", "a.csv, line 3: expected a number",
              {3, 2, 1});
        check("b.jsonl",
              "{\"step\": 0, \"loss\": 3}\n{\"step\": 1, \"lo{\"step\"\n{\"step\": 2, \"loss\": 2}\n",
              "b.jsonl, line 2", {3, 2});
        const std::string first = scalarRecord("loss", 0, 3);
        for (const auto& [at, kept] :
             {std::pair(first.size() + 20, Numbers{3, 1}), {first.size() + 1, {3}}}) {
            std::string events = first + scalarRecord("loss", 1, 2) + scalarRecord("loss", 2, 1);
            events[at] ^= 1;
            check("events.out.tfevents.1", events, cat("byte ", first.size()).c_str(), kept);
        }
    }

    void aDamagedWandbBlockKeepsWhatCameBefore() {
        const Scratch scratch;
        const std::vector<FoundRun> runs = findRuns("tests/cases/logs/wandb");
        QCOMPARE(runs.at(0).name, "calm-sun-1");
        QByteArray bytes = contentsOf(runs[0].path.c_str());
        bytes[10'000] = static_cast<char>(~bytes[10'000]);
        const LogPtr log = readLog({{scratch.write("run-a.wandb", bytes).toStdString()}});
        VERIFY_CONTAINS(log->content().notices().at(0).c_str(), "byte 9,");
        QCOMPARE(log->result()->loss().front(), 5);
        QVERIFY(log->result()->loss().size() < 100 && log->result()->steps() == 100);
    }

    void aFolderListsItsRunsOnce() {
        Strings names;
        std::ranges::transform(findRuns("tests/cases/logs"), std::back_inserter(names), &FoundRun::name);
        // Two stores each have two, whose names their ids tell apart.
        QCOMPARE(std::erase_if(names,
                               [](const std::string& name) {
                                   return name.starts_with("cosine/") && name.ends_with(')');
                               }),
                 4U);
        QCOMPARE(join(names, " ").c_str(),
                 QString("calm-sun-1 keras lightning/lightning_logs/version_0/metrics.csv llama_factory "
                         "mmengine/20270102_085422/vis_data/scalars.json pytorch tensorflow timm/summary.csv "
                         "ultralytics/train/results.csv"));
    }

    void whatIsNoLogIsRefusedOrNotTakenForOne() {
        const Scratch scratch;
        VERIFY_CONTAINS(refusalOf([&] { findRuns(scratch.path().toStdString()); }), "found no log");
        VERIFY_CONTAINS(refusalOf([&] { findRuns("tests/cases", 10); }), "over 10 files");
        VERIFY_CONTAINS(refusalOf([&] { resultOf("epoch,loss\n0.5,1\n"); }), "a fraction of an epoch");
        QVERIFY(!looksLikeLog(scratch.write("claims.csv", "age,loss\n30,1000\n").toStdString()));
        QVERIFY(!looksLikeLog(scratch.write("rates.csv", "step,lr\n0,0.1\n").toStdString()));
        QVERIFY(!looksLikeLog(scratch.project(R"("steps": 5, "lr": 0.1)").toStdString()));
        QVERIFY(looksLikeLog("tests/cases/logs/llama_factory/checkpoint-40/trainer_state.json"));
    }
};

LRLAB_SUITE(LogFormatsTest)
#include "log_formats_test.moc"

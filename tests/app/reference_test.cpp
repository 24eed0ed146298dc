#include "tests/support/fixtures.h"

#include <QJsonDocument>

using namespace lrlab;
using namespace lrlab::test;

/// Holds lrlab-cli against the reference numbers in tests/cases.
class ReferenceTest : public QObject {
    Q_OBJECT

    QString save(const QJsonObject& reference) const {
        return scratch_.write("project.json", reference.contains("text")
                                                  ? reference["text"].toString().toUtf8()
                                                  : QJsonDocument(reference["project"].toObject()).toJson());
    }

    Finished train(const QJsonObject& reference) const {
        return cli({"train", save(reference), "--device", "cpu", "--threads", "1", "--out",
                    scratch_.filePath("run")});
    }

    Numbers metrics(const QString& name) const {
        return column(csvRows(contentsOf(scratch_.filePath("run/metrics.csv"))), name);
    }

    Scratch scratch_;

private slots:
    void initTestCase() {
        for (const QString name : {"mlp.safetensors", "cnn.safetensors"}) {
            scratch_.write(name, contentsOf("tests/cases/" + name));
        }
    }

    void schedules_data() { addCases("schedules"); }
    void schedules() {
        QFETCH(QJsonObject, reference);
        const auto rows = csvRows(cli({"schedule", save(reference)}).out);
        QVERIFY(!rows.isEmpty());
        QCOMPARE(rows.first()["beta2"], "");
        const QJsonObject groups = reference["expect"].toObject();
        for (const QString& group : groups.keys()) {
            for (const QString& channel : groups[group].toObject().keys()) {
                QCOMPARE(difference(column(rows, channel, group), numbersOf(groups[group][channel]), 1e-10),
                         "");
            }
        }
    }

    void optimizers_data() { addCases("optimizers"); }
    void optimizers() {
        QFETCH(QJsonObject, reference);
        const QJsonObject summary = train(reference).json();
        QCOMPARE(summary["status"].toString(), "finished");
        for (const char* name : {"x", "y"}) {
            if (reference.contains("reaches")) {
                QCOMPARE(difference({summary[name].toDouble()}, {reference.value("reaches")[name].toDouble()},
                                    1e-3),
                         "");
                QVERIFY(std::ranges::is_sorted(metrics("loss"), std::greater()));
            } else {
                QCOMPARE(difference(metrics(name), numbersOf(reference.value("expect")[name]), 1e-7, 1e-9),
                         "");
            }
        }
    }

    void networks_data() { addCases("networks"); }
    void networks() {
        QFETCH(QJsonObject, reference);
        const QJsonObject summary = train(reference).json();
        QCOMPARE(difference(metrics("loss"), numbersOf(reference.value("expect")["loss"]), 1e-3), "");
        QCOMPARE(difference({summary["val_loss"].toDouble()}, {reference["val_loss"].toDouble()}, 1e-3), "");
        QCOMPARE(
            difference({summary["val_accuracy"].toDouble()}, {reference["val_accuracy"].toDouble()}, 0, 2e-3),
            "");
        const auto planned = csvRows(cli({"schedule", save(reference)}).out);
        QCOMPARE(difference(metrics("lr/all"), column(planned, "lr"), 0), "");
        QCOMPARE(difference(metrics("momentum/all"), column(planned, "momentum"), 0), "");
    }

    void rejections_data() { addCases("rejections"); }
    void rejections() {
        QFETCH(QJsonObject, reference);
        const Finished done = cli({reference["command"].toString("schedule"), save(reference)});
        QCOMPARE(done.code, 2);
        QCOMPARE(done.out, "");
        VERIFY_CONTAINS(done.err, "project.json");
        VERIFY_CONTAINS(done.err, reference["mentions"].toString());
    }

    void threeEpochsOfOneCycleLearnFashionMnist() {
        QJsonObject project =
            QJsonDocument::fromJson(contentsOf("resources/examples/fashion-mnist-layer-groups.json"))
                .object();
        project.remove("groups");
        const double accuracy = train({{"project", project}}).json()["val_accuracy"].toDouble();
        QVERIFY2(accuracy >= 0.875, qPrintable(QString::number(accuracy)));
    }
};

LRLAB_SUITE(ReferenceTest)
#include "reference_test.moc"

#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

/// Each format, from its files to a trained model.
class OwnFormatsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    static constexpr int rows = 40;

    /// Dark for class 0 and bright for class 1, and no two alike.
    static QByteArray pixelsOf(int row, int count) {
        QByteArray pixels;
        for (int i = 0; i < count; ++i) {
            pixels += static_cast<char>(row % 2 * 100 + (row * 31 + i * 17) % 120);
        }
        return pixels;
    }

private slots:
    void initTestCase() {
        QByteArray images;
        QByteArray labels;
        QByteArray records;
        QByteArray table = "shade;place;price;kind\n";
        for (int row = 0; row < rows; ++row) {
            const auto label = static_cast<char>(row % 2);
            images += pixelsOf(row, 16);
            labels += label;
            table += QString("%1;%2;%3,5;%4\n")
                         .arg(row == 7 ? "" : QString::number(row % 2 * 100 + row), row % 3 ? "in" : "out")
                         .arg(row % 3 ? 1 : -2)
                         .arg(row % 2 ? "bright" : "dark")
                         .toUtf8();
            records += label + pixelsOf(row, 3072);
            scratch_.write(QString("images/%1/%2.png").arg(row % 2).arg(row),
                           contentsOf(label ? "tests/cases/formats/images/colour.jpg"
                                            : "tests/cases/formats/images/large.png"));
        }
        scratch_.write("idx/train-images-idx3-ubyte", idx({rows, 4, 4}, images));
        scratch_.write("idx/train-labels-idx1-ubyte", idx({rows}, labels));
        scratch_.write("table.csv", table);
        scratch_.write("table.tsv", table.replace(';', '\t'));
        scratch_.write("cifar/data_batch_1.bin", records);
        for (const QString name : {"targets.npz", "layouts.npz"}) {
            scratch_.write(name, contentsOf("tests/cases/formats/" + name));
        }
        scratch_.write("tale.txt", QByteArray("the quick brown fox jumps over the lazy dog. ").repeated(40));
    }

    void trainsWithAFallingLoss_data() {
        QTest::addColumn<QString>("data");
        QTest::addColumn<QString>("model");
        const QString mlp = R"({"kind": "mlp", "hidden": [16]})";
        const QString cnn = R"({"kind": "cnn", "channels": [4], "hidden": []})";
        QTest::newRow("csv of classes") << R"("source": "csv", "path": "table.csv")" << mlp;
        QTest::newRow("tsv of numbers")
            << R"("source": "csv", "path": "table.tsv", "target": "price")" << mlp;
        QTest::newRow("idx") << R"("source": "idx", "path": "idx")" << mlp;
        QTest::newRow("cifar") << R"("source": "cifar", "path": "cifar/data_batch_1.bin")" << cnn;
        QTest::newRow("images") << R"("source": "images", "path": "images", "size": 8)" << cnn;
        QTest::newRow("npz of images, with nothing held out")
            << R"("source": "npz", "path": "layouts.npz", "inputs": "last", "validation": 0)" << cnn;
        QTest::newRow("npz of numbers")
            << R"("source": "npz", "path": "targets.npz", "target": "pairs")" << mlp;
        QTest::newRow("text") << R"("source": "text", "path": "tale.txt", "context": 16)"
                              << R"({"kind": "transformer", "width": 32, "heads": 2, "depth": 1})";
    }
    void trainsWithAFallingLoss() {
        QFETCH(QString, data);
        QFETCH(QString, model);
        const bool validates = !data.contains("validation");
        const QString project =
            scratch_.project(QString(R"("data": {%1, "batch_size": %2}, "model": %3, "steps": 150, "lr": 0.01,
                       "optimizer": {"kind": "adam"})")
                                 .arg(data, validates ? "8" : "2", model)
                                 .toStdString());
        const Scratch out;
        const Finished run =
            cli({"train", project, "--device", "cpu", "--threads", "1", "--out", out.filePath("run")});
        QVERIFY2(run.code == 0, qPrintable(run.err));
        QCOMPARE(run.json()["status"].toString(), "finished");
        const Numbers losses = column(csvRows(contentsOf(out.filePath("run/metrics.csv"))), "loss");
        const double last = validates ? run.json()["val_loss"].toDouble(NAN) : losses.back();
        QVERIFY2(last < losses.front() / 3,
                 qPrintable(QString("from %1 to %2").arg(losses.front()).arg(last)));
    }

    void inspectRecognisesEachFormat() {
        for (const auto& [path, source] : std::map<QString, QString>{{"table.tsv", "csv"},
                                                                     {"idx", "idx"},
                                                                     {"cifar", "cifar"},
                                                                     {"images", "images"},
                                                                     {"tale.txt", "text"}}) {
            const Finished run = cli({"inspect", scratch_.filePath(path)});
            QVERIFY2(run.code == 0, qPrintable(run.err));
            QCOMPARE(run.json()["source"].toString(), source);
        }
        QCOMPARE(cli({"inspect", "tests/cases/formats/keras.npz"}).json()["validation_rows"].toInt(), 2);
    }

    void inspectTakesCorrections() {
        const QString table = scratch_.filePath("table.csv");
        const Finished plain = cli({"inspect", table});
        QCOMPARE(plain.json()["target"].toString(), "kind");
        QCOMPARE(plain.json()["rows"].toInt(), rows);
        QCOMPARE(plain.json()["input"][0].toInt(), 4);
        VERIFY_CONTAINS(plain.err, "mean in \"shade\" (1 cell)");
        const Finished corrected =
            cli({"inspect", table, "--target", "price", "--set", "ignore=kind", "--set", "ignore=shade"});
        QCOMPARE(corrected.json()["targets"].toString(), "numbers");
        QCOMPARE(corrected.json()["input"][0].toInt(), 2);
        const QString project = scratch_.project(R"("data": {"source": "csv", "path": "table.csv",
            "target": "price", "ignore": ["kind", "shade"]}, "model": {"kind": "mlp"}, "steps": 1, "lr": 0.1)");
        QCOMPARE(cli({"inspect", project}).out, corrected.out);
        const Finished mistyped = cli({"inspect", table, "--set", "decimals=comma"});
        QCOMPARE(mistyped.code, 2);
        VERIFY_CONTAINS(mistyped.err, "did you mean \"decimal\"");
    }

    void aDamagedFileIsBadInput() {
        scratch_.write("damaged/data_batch_1.bin", "\1abc");
        const Finished run = cli({"train", scratch_.project(R"("data": {"source": "cifar", "path": "damaged"},
            "model": {"kind": "mlp"}, "steps": 1, "lr": 0.1)")});
        QCOMPARE(run.code, 2);
        VERIFY_CONTAINS(run.err,
                        "data.path: " + scratch_.filePath("damaged/data_batch_1.bin") + " is cut short");
    }
};

LRLAB_SUITE(OwnFormatsTest)
#include "own_formats_test.moc"

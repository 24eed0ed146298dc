#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

class ImportTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

private slots:
    void printsTheProjectAndItsNoticesApart() {
        const Finished run = cli({"import", "tests/cases/import/arguments.yaml"});
        QCOMPARE(run.code, 0);
        QCOMPARE(run.json()["steps"].toInt(), 1000);
        VERIFY_CONTAINS(run.err, "arguments.yaml: read as Transformers training arguments");
        VERIFY_CONTAINS(run.err, "shared.max_steps: left out");
        QVERIFY(run.json()["spare_norms"].toBool());
    }

    void aRunsMetricsGiveItsSchedule() {
        const QString project = scratch_.project(cat(
            spiralsTask, ", \"steps\": 20, \"lr\": {\"kind\": \"one_cycle\", \"peak\": 0.1},",
            "\"momentum\": {\"kind\": \"mirror\"}, \"groups\": [{\"name\": \"body\", \"match\": [\"fc1.*\"],",
            "\"lr_scale\": 0.1}, {\"name\": \"Head\", \"match\": [\"*\"], \"optimizer\": {\"kind\": "
            "\"adagrad\"}}]"));
        QCOMPARE(cli({"train", project, "--device", "cpu", "--out", scratch_.filePath("run")}).code, 0);
        const QString imported = scratch_.filePath("imported.json");
        const Finished run = cli({"import", scratch_.filePath("run/metrics.csv"), "-o", imported});
        QCOMPARE(run.code, 0);
        QCOMPARE(run.out, "");
        QCOMPARE(cli({"schedule", imported}).out, cli({"schedule", project}).out);
    }

    void questionsNameTheirFlag() {
        const QList<std::tuple<QByteArray, QString, QString>> cases{
            {"learning_rate: 0.1\nlr_scheduler_type: linear", "--steps", "8"},
            {"epoch,lr\n0,1\n1,2", "--steps-per-epoch", "4"},
            {"step,a,b\n0,1,2\n7,1,2", "--column", "B"}};
        for (const auto& [text, flag, answer] : cases) {
            const QString file = scratch_.write("open", text);
            const Finished asked = cli({"import", file});
            QCOMPARE(asked.code, 2);
            VERIFY_CONTAINS(asked.err, "; give " + flag + " N");
            QCOMPARE(cli({"import", file, flag, answer}).json()["steps"].toInt(), 8);
        }
    }

    void badInputExitsWithTwo() {
        const QString table = scratch_.write("rates.csv", "0.1\n");
        const QList<std::pair<QStringList, QString>> cases{
            {{"absent.csv"}, "absent.csv: cannot be read"},
            {{scratch_.write("none.csv", "")}, "none.csv: the file is empty"},
            {{scratch_.write("bad.csv", "lr\n0.1\nx\n0.2")}, "bad.csv: line 3: expected a number"},
            {{table, "--steps", "0"}, "--steps: expected a whole number from 1"},
            {{table, "-o", scratch_.path() + "/./rates.csv"}, "would be lost"}};
        for (const auto& [arguments, message] : cases) {
            const Finished run = cli(QStringList{"import"} + arguments);
            QCOMPARE(run.code, 2);
            QCOMPARE(run.out, "");
            VERIFY_CONTAINS(run.err, message);
        }
        QCOMPARE(contentsOf(table), "0.1\n");
    }
};

LRLAB_SUITE(ImportTest)
#include "import_test.moc"

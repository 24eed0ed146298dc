#include "core/export/export_target.h"
#include "tests/core/import/importing.h"

#include <cmath>
#include <sstream>

using namespace lrlab;
using namespace lrlab::test;

namespace {

std::string tableOf(const PlanPtr& plan) {
    std::ostringstream table;
    prepareExport(findExportTarget("csv"), plan, {}).write(table);
    return table.str();
}

std::string utf16(const QString& text) {
    return "\xFF\xFE" + std::string(reinterpret_cast<const char*>(text.utf16()),
                                    2 * static_cast<std::size_t>(text.size()));
}

} // namespace

class ImportTablesTest : public QObject {
    Q_OBJECT

private slots:
    void ourOwnTableComesBackTheSame() {
        const std::string table = tableOf(importedPlan(sampleFile("groups.yaml")));
        QVERIFY(table.find("'=head") != std::string::npos);
        const PlanPtr plan = importedPlan(table);
        QCOMPARE(tableOf(plan), table);
        QCOMPARE(plan->groups[1].name, "=head, \"é\" ");
        QCOMPARE(plan->groups[2].stages.size(), 3U);
        QCOMPARE(plan->curve(0, Channel::Beta2)->spec.kind().name, "constant");
    }

    void lightningsLogBringsItsMomentum() {
        const PlanPtr plan =
            importedPlan("lr-SGD,lr-SGD-momentum,step,loss\n0.1,0.95,0,\n,,0,2\n0.2,0.85,1,\n");
        QCOMPARE(valuesOf(*plan), (Numbers{0.1, 0.2}));
        QCOMPARE(plan->value(0, Channel::Momentum, 1), 0.85);
    }

    void staircasesAreKeptSmall() {
        const auto rateFrom = [](const std::string& curve) {
            return importedPlan(tableOf(planOf("\"steps\": 95, \"lr\": " + curve)))->rate(0).spec;
        };
        const Spec stairs = rateFrom("{\"kind\": \"cosine\", \"peak\": 1, \"every\": 10}");
        QCOMPARE(stairs.duration("every").text(), "10");
        QCOMPARE(stairs.numbers("values").size(), 10U);
        const Spec drops =
            rateFrom("{\"kind\": \"step\", \"start\": 1, \"gamma\": 0.5, \"milestones\": [37, 61]}");
        QVERIFY(drops.points("points") == Points({{Duration::ofSteps(0), 1, "hold"},
                                                  {Duration::ofSteps(37), 0.5, "hold"},
                                                  {Duration::ofSteps(61), 0.25, "hold"}}));
    }

    void everyWayOfSavingGivesTheSameRates() {
        const Strings forms{
            "step,lr\n0,0.5\n1,1.125\n2,2e-5\n",
            "\xEF\xBB\xBFSTEP;Learning Rate\r\n0;0,5\r\n1;1,125\r\n2;2,00E-05\r\n",
            utf16("Step\tLR\n0\t0.5\n1\t1.125\n2\t0.00002"),
            "Caf\xE9 run: first,,\nSeed,3,\n,,\n step , lr ,\n0, 0.5,\n\n1, 1.125,\n2, 2e-5,\n",
            "sep=;\nSchritt;Lernrate\n0;0.5\n1;1.125\n2;2e-5\n",
            "step,lr\r0,\"0,5\"\r1,\"1,125\"\r2,\"0,00002\"\r",
            "lr,loss,step\n2e-5,1,3\n1.125,nan,2\n0.5,3,1\n",
            ",lr\n0,0.5\n1,1.125\n2,2e-5\n",
            ",0\n0,0.5\n1,1.125\n2,2e-5\n",
            "0,0.5\n1,1.125\n2,2e-5\n",
            ",lr,,,\n0,0.5,7,7,7\n1,1.125,7,7,7\n2,2e-5,7,7,7\n",
            "0.5\n1.125\n2e-5\n",
            "0,5\n1,125\n0,00002\n",
            "Rates, as planned\n\nrate\n0,5\n1,125\n2e-5\n",
            "sep=,\n0.5\n1.125\n2e-5\n",
            "batch_size,lr\n64,0.5\n64,1.125\n64,2e-5\n",
            "```json\n[0.5, 1.125, 2e-5]\n```\n",
            "- 0.5\r- 1.125\r- 2e-5\r",
            "[0.5, 1.125, 2e-5]",
            "- 0.5\n- 1.125\n- 2e-5\n"};
        for (const std::string& form : forms) {
            QVERIFY2(importRefusal(form) == "(accepted)" &&
                         importedRates(form) == Numbers({0.5, 1.125, 2e-5}),
                     qPrintable(QString::fromStdString(form) + importRefusal(form)));
        }
    }

    void anEncodingThatIsNotFoundIsAskedFor() {
        const std::string unmarked = utf16("lr\n0.5\n0.25\n").substr(2);
        QVERIFY(importQuestion(unmarked).value().need == ImportQuestion::Need::Encoding);
        QCOMPARE(importedRates(unmarked, {.encoding = "UTF-16LE"}), (Numbers{0.5, 0.25}));
    }

    void aFirstRowThatCountsIsNoHeader() {
        QCOMPARE(importedRates("0,1.0,2\n1,0.5,2\n2,0.25,2\n", {.column = "column 2"}),
                 (Numbers{1, 0.5, 0.25}));
    }

    void otherNumbersShowWhatSeparatesThousands() {
        for (const char* table : {"step;lr\n2;0,5\n1.000;0,25", "step;lr\n0;1E-4\n1.000;2E-4",
                                  "step,lr\n0,0.5\n\"1,000\",0.25", "step;lr\n0;0,5\n1\u00a0000;0,25"}) {
            QCOMPARE(importedRates(table).size(), 1001U);
        }
    }

    void tensorBoardsDownloadsAreInterpolated() {
        Numbers logged;
        for (int step = 0; step <= 40; ++step) {
            logged.push_back(0.01 * (1 - step / 50.0));
        }
        for (const char* file : {"tensorboard.csv", "tensorboard.json"}) {
            QCOMPARE(difference(importedRates(sampleFile(file)), logged, 1e-7), "");
            VERIFY_CONTAINS(importNotices(sampleFile(file)), "9 values for 41 steps");
        }
    }

    void severalRunsAreAQuestion() {
        const std::string table = sampleFile("wandb.csv");
        const Strings runs{"calm-sun-1 - train/learning_rate", "bold-sea-2 - train/learning_rate"};
        QCOMPARE(importQuestion(table).value().choices, runs);
        QCOMPARE(importQuestion(table, {.column = "lr"}).value().need, ImportQuestion::Need::Column);
        QCOMPARE(importedRates(table, {.column = runs[1]}),
                 Numbers({0.5, 0.4375, 0.375, 0.3125, 0.25, 0.1875, 0.125}));
        VERIFY_CONTAINS(importNotices(table, {.column = runs[1]}), "missing in 1 cell, first at line 3");
        const std::string twins = "step,lr,lr\n0,0.1,0.2\n1,0.1,0.3\n";
        QCOMPARE(importedRates(twins, {.column = importQuestion(twins).value().choices[1]}),
                 Numbers({0.2, 0.3}));
        QVERIFY(importQuestion("step,loss\n0,2.3\n1,2.2"));
    }

    void epochsNeedTheirLength() {
        const std::string table = "epoch,lr\n1,0.5\n2,0.25\n";
        QCOMPARE(importQuestion(table).value().need, ImportQuestion::Need::StepsPerEpoch);
        QCOMPARE(importedRates(table, {.stepsPerEpoch = 2}), Numbers({0.5, 0.5, 0.25, 0.25}));
        QCOMPARE(importedRates("epoch,lr\n0,0.5\n0.5,0.25\n", {.stepsPerEpoch = 4}),
                 Numbers({0.5, 0.375, 0.25}));
    }

    void whatIsSkippedOrMovedIsSaid() {
        const Sayings cases{
            {"My run\n\nstep,lr\n0,1\n1,1\n", "left out 1 row above line 3 as a title: \"My run\""},
            {"0.1\n\n0.2\n", "blank rows, as at line 2"},
            {"step,lr\n1,0.1\n2,0.2\n", "count from 1"},
            {"step,lr\n10,0.1\n20,0.2\n", "the first value is at step 10"},
            {"step,lr\n0,0.1\n0,0.1\n1,0.2\n", "given twice"},
            {"step,a\n0,0.1\n1,0.2\n", "\"a\" is read as the rate"}};
        for (const auto& [text, notice] : cases) {
            VERIFY_CONTAINS(importNotices(text), notice);
        }
        VERIFY_CONTAINS(importNotices("0.1\n0.2", {.steps = 9}), "cover 2 steps of a run of 9");
    }

    void refusalsNameTheLine() {
        const Sayings cases{
            {" \n", "the file is empty"},
            {"step,lr\n", "line 1: expected rows of numbers"},
            {"step,lr\r\n\r\n0,0.1\r\n1,oops\r\n2,0.1\r\n",
             "line 4: expected a number for \"lr\", got \"oops\""},
            {"step,lr\n0,oops\n1,0.1\n2,0.1\n", "line 2: expected a number"},
            {"0,oops\n1,0.1\n2,0.1\n", "line 1: expected a number"},
            {"step,note,lr\n0,\"a\nb\",1\n1,c,-0.5\n",
             "line 4: expected a number of at least 0 for \"lr\", got \"-0.5\""},
            {"step,lr\n0,0,1\n1,0,2\n", "line 2: expected 2 cells, got 3"},
            {"step,lr,loss\n0,0.1,3\n1,0.", "line 3: expected 3 cells, got 2"},
            {"step,lr\n0,0.1\n1,\"0.2\n", "line 3: a quotation mark"},
            {"step,lr\n0.5,0.1\n", "line 2: expected a whole step"},
            {"step,lr\n0,0.1\n,0.2\n", "line 3: the row has a value but no \"step\""},
            {"step,lr\n0,0.1\n1,0.2\n0,0.3\n", "line 4: step 0 has the value 0.3 here and 0.1 at line 2"},
            {"step;lr\n0;2\n1;1,000\n", "line 3: \"1,000\" could be 1000 or 1"},
            {"step;lr\n1.000;1E-4\n2.000;2E-4\n", "line 2: \"1.000\" could be 1 or 1000"},
            {"step,group,lr,momentum,beta2\n0,body,1,,\n1,body,1,,\n2,bdoy,1,,\n",
             "line 4: group \"bdoy\" ends here"},
            {"1,5e-5\n2,4e-5\n", "line 1: \"1,5e-5\" could be two columns"},
            {"Relative Time,lr\n3,0.1\n9,0.2\n", "download the table by step"},
            {"[[0, 1, 0.1], [0, 2]]", "[1]: expected [wall time, step, value]"},
            {std::string("a\0b", 3), "not text"},
            {"PK\x03\x04", "save a workbook as CSV"}};
        for (const auto& [text, message] : cases) {
            VERIFY_CONTAINS(importRefusal(text), message);
        }
    }

    void longTablesAreRead() {
        const auto rate = [](Step step) { return 1 + std::cos(static_cast<double>(step) * 3e-6); };
        std::string dense = "step,lr\n";
        std::string sparse = dense;
        for (Step step = 0; step < 1'000'000; ++step) {
            dense += cat(step, ",", rate(step), "\n");
            sparse += step % 100 == 0 ? cat(step, ",", rate(step), "\n") : "";
        }
        QCOMPARE(importedPlan(dense)->value(0, Channel::Lr, 999'999), rate(999'999));
        QVERIFY(std::abs(importedPlan(sparse)->rate(0).curve.at(654'321) - rate(654'321)) < 1e-4);
        VERIFY_CONTAINS(importNotices(sparse), "miss the file's values by up to");
    }
};

LRLAB_SUITE(ImportTablesTest)
#include "import_tables_test.moc"

#include "core/store/metrics_file.h"
#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

class ResultsTest : public QObject {
    Q_OBJECT
private slots:
    void aSeriesIsFoundByStepWithOrWithoutGaps() {
        Series series;
        for (const Step step : {0, 1, 2, 10, 11}) {
            series.add(step, static_cast<double>(step) / 2);
            QCOMPARE(series.at(step).value(), static_cast<double>(step) / 2);
            QCOMPARE(series.end(), step + 1);
        }
        QVERIFY(!series.at(3) && !series.at(-1) && !series.at(12));
        QCOMPARE(series.countBefore(10), 3);
        QCOMPARE(stepsOf(series.before(11)), (std::vector<Step>{0, 1, 2, 10}));
        QVERIFY_THROWS_EXCEPTION(std::logic_error, series.add(11, 0));
    }

    void aGroupsSeriesFollowsItsName() {
        const auto named = [](const char* first, const char* second) {
            return planOf(cat(R"("steps": 9, "lr": 1, "groups": [{"name": ")", first,
                              R"(", "match": ["a"]}, {"name": ")", second, R"(", "match": ["b"]}])"));
        };
        RunResult result;
        result.plan = named("body", "head");
        result.add("grad_norm/body", 0, 1);
        result.add("grad_norm/head", 0, 2);
        result.replan(named("head", "top"));
        QCOMPARE(result.series("grad_norm/head").values(), Numbers{1});
        QCOMPARE(result.series("grad_norm/top").values(), Numbers{2});
        QVERIFY(!result.has("grad_norm/body"));
    }

    void aTableGivesAResultHoweverItWasSaved() {
        for (const char* table :
             {"step,loss,val_loss,bleu\n100,2.5,,\n200,1.5,1.75,0.25\n300,1.25,,\n",
              "My run;;;\r\nStep;Loss;Val Loss;BLEU\r\n100;2,5;;\r\n200;1,5;1,75;0,25\r\n300;1,25;;\r\n"}) {
            const RunResult result = parseMetrics(table);
            QCOMPARE(stepsOf(result.series(metric::loss)), (std::vector<Step>{100, 200, 300}));
            QCOMPARE(result.loss(), (Numbers{2.5, 1.5, 1.25}));
            QCOMPARE(result.series("bleu").at(200).value(), 0.25);
            QCOMPARE(result.score().value(), 1.75);
            QCOMPARE(result.length(), 301);
        }
        QVERIFY(parseMetrics("step,loss\n0,1\n1,nan\n").status == RunStatus::Diverged);
    }

    void zerosAfterTheRowsThatAreWantedDoNoHarm() {
        const std::string table = "step,loss\n0,3\n1,2\n" + std::string(100, '\0');
        QCOMPARE(parseMetrics(table, 2).loss(), (Numbers{3, 2}));
        VERIFY_CONTAINS(refusalOf([&] { parseMetrics(table); }), "not text");
    }

    void aFaultyTableIsRefusedWithItsLine() {
        for (const auto& [table, cause] :
             {std::pair("step,loss\n5,1\n5,2\n", "line 3: expected a step from 6"),
              std::pair("step,loss\n0.5,1\n", "line 2: expected a step"),
              std::pair("step,loss\n0,1\n1,2\n2,x\n", "line 4: expected a number"),
              std::pair("epoch,loss\n0,1\n", "expected a header with step and loss"),
              std::pair(" ", "empty")}) {
            VERIFY_CONTAINS(refusalOf([text = table] { parseMetrics(text); }), cause);
        }
    }
};

LRLAB_SUITE(ResultsTest)
#include "results_test.moc"

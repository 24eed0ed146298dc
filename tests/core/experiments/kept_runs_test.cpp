#include "core/analysis/seed_results.h"
#include "core/client/run_queue.h"
#include "core/project/differences.h"
#include "core/project/forks.h"
#include "core/store/kept_run.h"
#include "core/store/metrics_file.h"
#include "tests/support/training.h"

using namespace lrlab;
using namespace lrlab::test;

namespace {

std::string designOf(const std::string& rate, Step steps = 120) {
    return cat(
        R"("validate_every": "25%", "optimizer": {"kind": "adamw"}, "momentum": {"kind": "mirror"}, "steps": )",
        steps, R"(, "lr": )", rate, ", ", spiralsTask,
        R"(, "groups": [{"name": "a, b", "match": ["fc1.*"], "lr_scale": 0.5, "frozen": "10%"}, {"name": "c", "match": ["*"]}])");
}

const std::string oneCycle = R"({"kind": "one_cycle", "peak": 0.02})";

/// As text, in which NaN equals NaN.
Strings textOf(const Series& series) {
    Strings cells;
    for (Step i = 0; i < series.size(); ++i) {
        cells.push_back(cat(series.stepAt(i), ": ", exact(series.values()[i])));
    }
    return cells;
}

} // namespace

class KeptRunsTest : public QObject {
    Q_OBJECT
private slots:
    void aForkIsTheRunThatItsDesignGivesFromTheStart() {
        const PlanPtr trunk = planOf(designOf(oneCycle));
        const PlanPtr longer = planOf(designOf(R"({"kind": "cosine", "peak": 0.01})", 200));
        LocalLink link(oneCore);
        const RunPtr prefix = runToCheckpoint(trunk, 70, link.sender(), {}, withEverything());
        conduct(*prefix, link);
        for (const Project& project :
             {forkedToCooldown(*trunk, 70, SegmentShape::Sqrt), forkedTo(*trunk, 70, *longer)}) {
            Run fork(makePlan(project), link.sender(), withEverything({.branch = Branch{prefix.get(), 70}}));
            conduct(fork, link);
            const RunRecord whole = train(fork.plan());
            QCOMPARE(fork.inheritedSteps(), 70);
            QVERIFY(figuresOf(fork.record()) == figuresOf(whole) && fork.record().weights == whole.weights);
            QCOMPARE(whole.loss().at(70), train(trunk).loss().at(70));
            QVERIFY(whole.loss().at(80) != train(trunk).loss().at(80));
        }
        QCOMPARE(makePlan(forkedTo(*trunk, 70, *longer))->value(0, Channel::Lr, 150),
                 longer->value(0, Channel::Lr, 150));
        QCOMPARE(
            makePlan(forkedToCooldown(*trunk, 70, SegmentShape::Linear))->value(1, Channel::Lr, 95).value(),
            trunk->value(1, Channel::Lr, 70).value() / 2);
        VERIFY_CONTAINS(
            refusalOf([&] { forkedTo(*trunk, 70, *planOf(cat(R"("steps": 99, "lr": 1, )", spiralsTask))); }),
            "also differs");
    }

    void aForkIsRefusedOnlyWhenItsListsAreTooLong() {
        const auto forkWith = [](const std::string& channel) {
            Strings groups;
            for (const std::string match : {"fc1.weight", "fc1.bias", "fc2.weight", "*"}) {
                const std::size_t number = groups.size() + 1;
                groups.push_back(cat(R"({"name": "g)", number, R"(", "match": [")", match, R"("], ")",
                                     channel, R"(": 0.0)", number, "}"));
            }
            const PlanPtr trunk = planOf(cat(R"("steps": 3500000, "lr": 0.1, )", spiralsTask,
                                             R"(, "groups": [)", join(groups, ", "), "]"));
            return forkedToCooldown(*trunk, 70, SegmentShape::Linear);
        };
        VERIFY_CONTAINS(refusalOf([&] { forkWith("lr"); }), "over 10,000,000 values");
        QCOMPARE(makePlan(forkWith("weight_decay"))->value(3, Channel::WeightDecay, 100).value(), 0.04);
    }

    void aRunComesBackFromItsFolderWhole() {
        for (const std::string& rate : {oneCycle, std::string("1e30")}) {
            const Scratch scratch;
            const std::filesystem::path folder = scratch.filePath("7").toStdString();
            const PlanPtr plan = planOf(designOf(rate));
            const RunRecord record = train(plan);
            const RunCard card{"=a \"b\"\n<é>", "#102030", false, true, "CPU", 70};
            writeKeptRun(folder, {card, std::make_shared<RunResult>(record), plan});
            const KeptRun kept = readKeptRun(folder, {});
            QVERIFY(kept.card == card && kept.design->project == plan->project);
            QCOMPARE(kept.result->status, record.status);
            for (const auto& [name, series] : record.allSeries()) {
                QCOMPARE(textOf(kept.result->series(name)), textOf(series));
            }
            QCOMPARE(kept.result->clock.secondsAt(3), record.clock.secondsAt(3));
        }
    }

    void reloadingAndStoringAgainKeepsEveryColumn() {
        const Scratch scratch;
        std::filesystem::copy("tests/cases/kept-run", scratch.path().toStdString());
        QByteArrayList lines = contentsOf("tests/cases/kept-run/metrics.csv").trimmed().split('\n');
        for (int line = 0; line < lines.size(); ++line) {
            lines[line] += line == 0 ? ",val_f1,lr/gone,tokens" : (line == 4 ? ",0.25,0.5," : ",,,7");
        }
        scratch.write("metrics.csv", lines.join('\n'));
        const KeptRun kept = readKeptRun(scratch.path().toStdString(), {});
        QCOMPARE(textOf(kept.result->series("val_f1")), Strings{"3: 0.25"});
        writeKeptRun(scratch.filePath("again").toStdString(), kept);
        QCOMPARE(csvRows(contentsOf(scratch.filePath("again/metrics.csv"))),
                 csvRows(lines.join('\n') + '\n'));
    }

    void aResultWithNoPlanIsKeptToo() {
        const Scratch scratch;
        const auto table = std::make_shared<RunResult>(parseMetrics("step,loss,bleu\n10,2,\n20,1,0.3\n"));
        writeKeptRun(scratch.path().toStdString(), {.result = table});
        const KeptRun kept = readKeptRun(scratch.path().toStdString(), {});
        QVERIFY(!kept.result->plan && !kept.design);
        QCOMPARE(textOf(kept.result->series(metric::loss)), (Strings{"10: 2", "20: 1"}));
        QCOMPARE(textOf(kept.result->series("bleu")), Strings{"20: 0.3"});
    }

    void aRunOfFormatOneOpens() {
        const KeptRun kept = readKeptRun("tests/cases/kept-run", {});
        QVERIFY(kept.card == (RunCard{"Baseline", "#009e73", true, true, "CPU", 0}));
        QCOMPARE(kept.result->steps(), 12);
        QCOMPARE(lossText(kept.result->score().value()), "1.096");
        QCOMPARE(kept.repeats.at(0)->plan->project.settings.whole("seed"), 1);
    }

    void aDamagedRunNamesItsFile() {
        const QByteArray card = contentsOf("tests/cases/kept-run/run.json");
        const QByteArray metrics = contentsOf("tests/cases/kept-run/metrics.csv");
        for (const auto& [name, bytes, cause] :
             std::initializer_list<std::tuple<const char*, QByteArray, const char*>>{
                 {"run.json", card.left(40), "run.json"},
                 {"run.json", QByteArray(card).replace("\"lrlab_run\":1", "\"lrlab_run\":2"),
                  "from a newer lrlab"},
                 {"run.json", QByteArray(card).replace("\"Baseline\"", "7"), "run.json: title: "},
                 {"run.json", QByteArray(card).replace("true", "\"yes\""), "run.json: visible: "},
                 {"run.json", QByteArray(card).replace("[0,0.0]", "0"), "run.json: clock: "},
                 {"run.json", QByteArray(card).replace("{}", "{\"x\":[]}"), "run.json: final.x: "},
                 {"metrics.csv", metrics.left(metrics.size() / 2), "metrics.csv"},
                 {"project.json", "", "project.json"}}) {
            const Scratch scratch;
            std::filesystem::copy("tests/cases/kept-run", scratch.path().toStdString());
            scratch.write(name, bytes);
            VERIFY_CONTAINS(refusalOf([&] { readKeptRun(scratch.path().toStdString(), {}); }), cause);
        }
    }

    void differencesListWhatDiffersAndNothingElse() {
        const PlanPtr one = planOf(designOf(oneCycle));
        const PlanPtr other = planOf(
            replaceAll(designOf(R"({"kind": "one_cycle", "peak": 0.05, "start_div": 10})"), "0.5", "0.25"));
        Strings rows;
        for (const Difference& difference : differencesOf({one.get(), other.get()})) {
            rows.push_back(cat(difference.setting, "=", join(difference.values, "|")));
        }
        QCOMPARE(rows, (Strings{"lr.peak=0.02|0.05", "a, b: lr_scale=0.5|0.25"}));
    }

    void theNoiseIsThatOfWelchsTest() {
        // Equal deviations over five seeds leave 8 degrees of freedom, for which t is 2.306.
        const Spread low = spreadOf({1, 2, 3, 4, 5});
        QVERIFY(std::abs(noiseBetween(low, spreadOf({3, 4, 5, 6, 7})).value() - 2.306) < 1e-3);
        VERIFY_CONTAINS(verdictOn("A", {spreadOf({3, 4, 5, 6, 7})}, "B", {low}).c_str(),
                        "B ends 2 below A, which is inside the noise");
        VERIFY_CONTAINS(verdictOn("A", {low}, "B", {spreadOf({4, 5, 6, 7, 8})}).c_str(),
                        "A ends 3 below B, which is beyond");
        VERIFY_CONTAINS(verdictOn("A", {spreadOf({1})}, "B", {spreadOf({9})}).c_str(), "one seed each");
    }
};

LRLAB_SUITE(KeptRunsTest)
#include "kept_runs_test.moc"

#include "core/project/edits.h"
#include "core/tuning/tune_search.h"
#include "tests/support/fixtures.h"

#include <QRandomGenerator>
#include <cmath>

using namespace lrlab;
using namespace lrlab::test;

namespace {

const std::string constantAdam =
    cat(R"("steps": 1000, "optimizer": {"kind": "adamw"}, "lr": 1e-3, )", spiralsTask);

using LossOfTrial = std::function<double(const TuneTrial&)>;

struct Searched {
    TuneReport report;
    TuneOutcomes outcomes;

    const TuneCandidate& best() const { return report.candidates.at(report.best.value()); }
};

/// With made-up losses in place of training.
Searched searched(const TuneOptions& options, const LossOfTrial& lossOf) {
    const PlanPtr own = planOf(constantAdam);
    TuneOutcomes outcomes;
    TuneState state = searchDesigns(*own, options, outcomes);
    for (; !state.wanted.empty(); state = searchDesigns(*own, options, outcomes)) {
        for (const TuneTrial& trial : state.wanted) {
            outcomes[trial] = {lossOf(trial), 2, trial.steps};
        }
    }
    return {state.report, outcomes};
}

double valleyAt(double peak, const TuneTrial& trial) {
    return 0.4 + 0.05 * std::pow(std::log(trial.design.peak / peak), 2);
}

/// From 0 to 1, and the same each time for a trial.
double luckOf(const TuneTrial& trial) {
    const std::string name =
        cat(trial.design.shape, trial.design.peak, trial.design.settings.size(), trial.seed);
    return QRandomGenerator(qChecksum(name)).generateDouble();
}

TuneOptions withRuns(Step runs) { return {.budget = Duration::ofSteps(runs * 1000)}; }

} // namespace

class TuneSearchTest : public QObject {
    Q_OBJECT
private slots:
    void eachShapeIsJudgedAtItsOwnBestPeak() {
        // At the others' best peak, the cycle is the worst of them.
        const Searched found = searched(withRuns(100), [](const TuneTrial& trial) {
            return trial.design.shape == "one_cycle" ? valleyAt(0.04, trial) - 0.05 : valleyAt(0.01, trial);
        });
        QCOMPARE(found.best().design.shape, "one_cycle");
        QVERIFY(found.best().design.peak > 0.027 && found.best().design.peak < 0.06);
        QVERIFY(found.best().peaks.size() >= 3 && !found.report.withinNoise);
    }

    void onlyTickedSettingsAreRefined() {
        const LossOfTrial lossOf = [](const TuneTrial& trial) {
            const auto settings = trial.design.settings;
            return valleyAt(0.01, trial) +
                   std::abs((settings.contains("momentum") ? settings.at("momentum") : 0.9) - 0.5);
        };
        TuneOptions options = withRuns(100);
        QCOMPARE(searched(options, lossOf).best().design.settings,
                 (std::map<std::string, double>{{"momentum", 0.5}}));
        options.varied.clear();
        for (const auto& [trial, outcome] : searched(options, lossOf).outcomes) {
            QVERIFY(trial.design.settings.empty() && trial.design.shape.empty());
        }
    }

    void finalistsAreJudgedOnSeedsThatDidNotChooseThem() {
        const Searched found = searched(withRuns(60), [](const TuneTrial& trial) {
            const double luck = trial.seed == 0 ? -0.01 : 0.01;
            return valleyAt(0.01, trial) + (trial.design.shape == "wsd" ? luck : 0);
        });
        const auto lucky = std::ranges::find(found.report.candidates, "wsd",
                                             [](const TuneCandidate& one) { return one.design.shape; });
        QVERIFY(lucky->isFinalist && lucky->losses.size() >= 4);
        QVERIFY(found.best().design.shape != "wsd");
    }

    void withinTheNoiseTheSimplestWins() {
        const Searched found = searched(withRuns(60), [](const TuneTrial& trial) {
            return valleyAt(1e-3, trial) + 0.004 * luckOf(trial);
        });
        QVERIFY(found.report.withinNoise && found.best().isTied);
        const PlanPtr own = planOf(constantAdam);
        for (const TuneCandidate& other : found.report.candidates) {
            QVERIFY(!other.isTied ||
                    intricacyOf(*own, other.design) >= intricacyOf(*own, found.best().design));
        }
        VERIFY_CONTAINS(found.report.reason.c_str(), "within the noise");
    }

    void aRivalWinsAtItsOwnPeak() {
        TuneOptions options = withRuns(80);
        options.rivals = {"lion", "sgd"};
        const Searched found = searched(options, [](const TuneTrial& trial) {
            return trial.design.optimizer == "sgd" ? valleyAt(0.5, trial) - 0.1 : valleyAt(2e-3, trial);
        });
        const PlanPtr best = makePlan(tunedProject(*planOf(constantAdam), found.best().design));
        QCOMPARE(best->groups[0].stages[0].kind().name, "sgd");
        QVERIFY(designPeak(*best) > 0.3 && designPeak(*best) < 0.8);
    }

    void anyBudgetIsKeptAndEndsInWholeRuns() {
        for (const Step runs : {6, 7, 11, 20, 33, 150}) {
            const Searched found = searched(withRuns(runs), [](const TuneTrial& trial) {
                return valleyAt(0.01, trial) + 0.05 * luckOf(trial);
            });
            Step spent = 0;
            for (const auto& [trial, outcome] : found.outcomes) {
                spent += trial.steps;
            }
            QVERIFY(spent <= runs * 1000 && found.best().isFinalist && found.best().losses.size() >= 2);
        }
    }

    void squeezedRunsNeverMakeTheDesignWorse() {
        const Searched found = searched(withRuns(6), [](const TuneTrial& trial) {
            return valleyAt(trial.steps < 1000 ? 0.1 : 1e-3, trial);
        });
        QCOMPARE(found.best().design.peak, 1e-3);
    }

    void luckInTheSearchNeverMakesTheDesignWorse() {
        const Searched found = searched(withRuns(60), [](const TuneTrial& trial) {
            const bool isUsers = trial.design == TuneDesign{.peak = 1e-3};
            return isUsers ? 0.6 : valleyAt(0.1, trial) + (trial.seed == 0 ? 0 : 0.5);
        });
        QCOMPARE(found.best().name, "Yours, unchanged");
    }

    void whenEverythingDivergesThereIsNoWinner() {
        const TuneReport report =
            searched(withRuns(60), [](const TuneTrial&) { return TuneOutcome().loss; }).report;
        QVERIFY(!report.best && report.stage == TuneReport::Stage::Done);
        VERIFY_CONTAINS(report.reason.c_str(), "No design");
    }

    void theRatioMovesEarlyGroupsAndKeepsTheLast() {
        const PlanPtr own = planOf(constantAdam + R"(, "groups": [{"name": "a", "match": ["fc1.*"]},
            {"name": "b", "match": ["fc2.*"]}, {"name": "c", "match": ["*"]}])");
        const PlanPtr plan =
            makePlan(tunedProject(*own, {.shape = "cosine", .peak = 0.02, .settings = {{"ratio", 0.01}}}));
        QCOMPARE(
            difference({plan->peakRate(0), plan->peakRate(1), plan->peakRate(2)}, {2e-4, 2e-3, 0.02}, 1e-9),
            "");
    }
};

LRLAB_SUITE(TuneSearchTest)
#include "tune_search_test.moc"

#include "core/forecast/best_schedule.h"
#include "core/forecast/design_forecast.h"
#include "core/forecast/questions.h"
#include "core/forecast/teaching_runs.h"
#include "core/project/project_file.h"
#include "core/project/resizing.h"
#include "tests/support/bowl_losses.h"
#include "tests/support/fixtures.h"

#include <random>
#include <ranges>

using namespace lrlab;
using namespace lrlab::test;

class ForecastTest : public QObject {
    Q_OBJECT

    using Change = std::function<double(Step step, double loss)>;

    static PlanPtr shaped(const std::string& shape, Step steps = 4000, double peak = 1e-3) {
        return planOf(
            cat(R"("steps": )", steps, R"(, "lr": {"warmup": 100, "peak": )", peak, ", ", shape, "}"));
    }
    static PlanPtr cosine(Step steps = 4000, double peak = 1e-3) {
        return shaped(R"("kind": "cosine")", steps, peak);
    }
    static PlanPtr cooled(Step steps = 4000, Step decay = 800) {
        return shaped(cat(R"("kind": "wsd", "decay": )", decay), steps);
    }

    /// A NaN from `change` leaves the step out.
    static SeenRun seen(const PlanPtr& plan, const Change& change = {},
                        std::string_view name = metric::validationLoss, Step every = 40) {
        RunResult result;
        result.plan = plan;
        const Numbers losses = bowlLosses(*plan);
        for (Step step = every - 1; step < plan->timeline.steps; step += every) {
            if (const double loss = change ? change(step, losses[step]) : losses[step]; !std::isnan(loss)) {
                result.add(name, step, loss);
            }
        }
        return seenRunOf(result, *plan, "the run");
    }
    static Estimate endOf(const Predictor& predictor, const PlanPtr& plan) {
        return predictor.outlookOf(regimeOf(*plan)).last();
    }
    static double trueEndOf(const PlanPtr& plan) { return bowlLosses(*plan).back(); }
    static QString refusalFor(const std::vector<SeenRun>& runs) {
        return refusalOf([&] { Predictor{runs}; });
    }

private slots:
    void theBinnedLawIsItsFormulaStepByStep() {
        const LossLaw law{.floor = 2,
                          .height = 0.4,
                          .fall = 0.5,
                          .noise = 0.2,
                          .noisePower = 0.85,
                          .settling = 60,
                          .settlingTail = 0.8,
                          .firstNorm = 0.5,
                          .normPower = 1.1,
                          .progressPower = 0.9,
                          .rateUnit = 1e-3,
                          .stepUnit = 1700};
        const Regime regime = regimeOf(*planOf(
            R"("steps": 4000, "weight_decay": 0.2, "lr": {"kind": "points", "points": [{"at": 0, "value": 0},
               {"at": 100, "value": 1e-3, "shape": "hold"}, {"at": 2500, "value": 4e-4, "shape": "cosine"}, {"at": 4000, "value": 0}]})"));
        Numbers levels{0};
        Numbers sums{0};
        double progress = 0;
        double norm = law.firstNorm;
        const RateBins bins = binsOf(regime, 160);
        const std::vector<LawState> states = statesUnder(law, bins);
        for (std::size_t bin = 0; bin < bins.size(); ++bin) {
            while (std::ssize(levels) <= bins[bin].end) {
                const double rate = regime.rate.at(std::ssize(levels) - 1);
                norm = norm * std::pow(1 - rate * 0.2, 2) +
                       std::pow(rate / law.rateUnit, 2 * law.normPower) / law.stepUnit;
                const double effective = rate / law.rateUnit / std::sqrt(norm);
                progress += std::pow(effective, law.progressPower) / law.stepUnit;
                levels.push_back(std::pow(effective, law.noisePower));
                sums.push_back(sums.back() + effective / law.stepUnit);
            }
            double loss = law.floor + law.height * std::pow(progress, -law.fall);
            for (std::size_t k = 1; k < levels.size(); ++k) {
                loss += law.noise * (levels[k] - levels[k - 1]) *
                        (1 - std::pow(1 + law.settling * (sums.back() - sums[k]), -law.settlingTail));
            }
            QVERIFY2(bins[bin].end < 400 || std::abs(states[bin].loss - loss) < 0.002,
                     cat(bins[bin].end, ": ", states[bin].loss, " ", loss).c_str());
        }
    }

    void otherShapesLengthsAndPeaksLieInTheBand() {
        const Predictor predictor({seen(cooled()), seen(cosine(4000, 5e-4))});
        for (const PlanPtr& plan :
             {cosine(), cosine(8000), cooled(8000, 2400), cooled(4000, 0), cosine(8000, 5e-4)}) {
            const auto [loss, reach] = endOf(predictor, plan);
            QVERIFY2(std::abs(loss - trueEndOf(plan)) < reach && reach < 0.06,
                     cat(loss, " ± ", reach, " for ", trueEndOf(plan)).c_str());
        }
    }

    void theBandWidensWithDistanceAndWithMisfit() {
        const Predictor close({seen(cooled())});
        QVERIFY(endOf(close, cooled(40'000, 8000)).reach > 2 * endOf(close, cooled()).reach);
        const Predictor undecayed({seen(cooled(4000, 0))});
        QVERIFY(endOf(undecayed, cosine()).reach > 2 * endOf(undecayed, cooled(4000, 0)).reach);
        VERIFY_CONTAINS(forecastOf(undecayed, *cosine()).notices.at(0).c_str(), "no run has decayed yet");
        const Predictor wavy({seen(cooled(), [](Step step, double loss) {
            return loss + 0.02 * std::sin(static_cast<double>(step) / 200);
        })});
        QVERIFY(endOf(wavy, cosine(8000)).reach > 2 * endOf(close, cosine(8000)).reach);
    }

    void noiseSpikesAndGapsInATrainingLossHardlyMoveIt() {
        std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
        const auto roughly = [&](Step step, double loss) {
            const double noise = std::uniform_real_distribution(-0.1, 0.1)(random);
            const bool isSpike = step % 97 == 0 || (step > 2500 && step < 2540);
            return step > 1000 && step < 1600 ? std::nan("") : loss + noise + (isSpike ? 3 : 0);
        };
        const Predictor rough({seen(cooled(), roughly, metric::loss, 1)});
        QVERIFY(!rough.isValidated());
        QVERIFY(std::abs(endOf(rough, cosine()).value - endOf(Predictor({seen(cooled())}), cosine()).value) <
                0.02);
    }

    void aRateAboveAnySeenIsMarked() {
        const Predictor predictor({seen(cooled())});
        QVERIFY(!predictor.outlookOf(regimeOf(*cosine())).unseenFrom);
        QVERIFY(predictor.outlookOf(regimeOf(*cosine(4000, 2e-3))).unseenFrom.value() <= 100);
    }

    void runsThatCannotTeachAreRefusedWithWhatWould() {
        const auto overfitting = [](Step step, double loss) {
            return loss + 2e-4 * static_cast<double>(step);
        };
        VERIFY_CONTAINS(refusalFor({seen(cooled(), overfitting)}), "overfits");
        VERIFY_CONTAINS(
            refusalFor({seen(cooled()), seen(cosine(), [](Step, double loss) { return loss + 0.3; })}),
            "the runs disagree");
        VERIFY_CONTAINS(refusalFor({seen(cooled(), {}, metric::validationLoss, 1000)}), "logs more often");
        VERIFY_CONTAINS(refusalFor({seen(cosine(120), {}, metric::loss, 1)}), "warm-up");
        VERIFY_CONTAINS(refusalFor({seen(cooled(), [](Step, double) { return 3.0; })}), "has not fallen");
        const auto lateCliff = [](Step step, double) { return step < 2400 ? 3.0 : 1.0; };
        VERIFY_CONTAINS(refusalFor({seen(cooled(), lateCliff)}), "does not describe");

        VERIFY_CONTAINS(
            refusalFor({seen(cooled(), [](Step step, double loss) { return loss + (step > 3900 ? 1 : 0); })}),
            "has jumped");
        VERIFY_CONTAINS(refusalFor({seen(
                            cooled(), [](Step step, double loss) { return step > 3000 ? HUGE_VAL : loss; })}),
                        "diverged");

        const Predictor predictor({seen(cooled()), seen(cosine(120)), seen(cooled())});
        QCOMPARE(predictor.runFits().size(), 1U);
        VERIFY_CONTAINS(refusalOf([&] { forecastOf(predictor, *cosine(4000, 1e-9)); }), "too slow");
        VERIFY_CONTAINS(forecastOf(predictor, *cosine()).notices.at(0).c_str(), "is left out");
        VERIFY_CONTAINS(refusalOf([&] {
                            forecastOf(predictor,
                                       *planOf(R"("steps": 9, "lr": 1, "optimizer": {"kind": "lion"})"));
                        }),
                        "another optimizer");
        for (const auto& [optimizer, cause] :
             {std::pair(R"({"kind": "schedule_free_adamw"})", "averages its weights"),
              std::pair(R"({"kind": "adafactor", "relative_step": true})",
                        "does not use the design's rate")}) {
            const PlanPtr design = planOf(cat(R"("steps": 4000, "lr": 1e-3, "optimizer": )", optimizer));
            VERIFY_CONTAINS(refusalOf([&] { forecastOf(predictor, *design); }), cause);
        }
    }

    void theBestScheduleIsReallyBetterAndKeepsThePastAndThePeak() {
        const Predictor predictor({seen(cooled()), seen(cosine(4000, 5e-4))});
        const PlanPtr design = cooled(8000, 0);
        const BestSchedule found = bestScheduleOf(predictor, *design, 3000);
        const PlanPtr best = makePlan(found.project);
        QVERIFY(found.gain.isClear() &&
                std::abs(trueEndOf(design) - trueEndOf(best) - found.gain.value) < found.gain.reach);
        QVERIFY(std::ranges::equal(valuesOf(*best) | std::views::take(3000),
                                   valuesOf(*design) | std::views::take(3000)));
        QVERIFY(best->rate(0).curve.peak() <= 1e-3 && best->rate(0).spec.points("points").size() <= 5);
        QVERIFY(!bestScheduleOf(predictor, *best, 3000).gain.isClear());
        QVERIFY(makePlan(bestScheduleOf(predictor, *cosine(8000, 5e-3), 0).project)->rate(0).curve.peak() <=
                1e-3);
    }

    void aRunInProgressKeepsItsStepsAndANewOneGetsAWarmUp() {
        SeenRun running = seen(cooled(3000, 0));
        running.isInProgress = true;
        const Predictor predictor({running, seen(cosine(4000, 5e-4))});
        QCOMPARE(predictor.stepsTakenOf(regimeOf(*cooled(8000))), 3000);
        QCOMPARE(predictor.stepsTakenOf(regimeOf(*cosine(8000))), 0);
        const PlanPtr best =
            makePlan(bestScheduleOf(predictor, *planOf(R"("steps": 8000, "lr": 5e-4)"), 0).project);
        QVERIFY(best->rate(0).curve.at(0) == 0 && best->rate(0).curve.highestStep() > 90);
    }

    void theAnswersAreNearTheTruth() {
        const Predictor predictor({seen(cooled()), seen(cosine(4000, 5e-4))});
        const auto numberAfter = [](const std::string& text, const QString& words) {
            return QRegularExpression(words + " ([0-9,.]*[0-9])")
                .match(text.c_str())
                .captured(1)
                .remove(',')
                .toDouble();
        };
        const PlanPtr design = cooled(6000, 0);
        const Numbers truth = bowlLosses(*design);
        const Questions questions(predictor, *design, 4000);
        QVERIFY(std::abs(numberAfter(questions.cooldownGain(), "loss by") -
                         (truth[3999] - trueEndOf(cooled(5000, 1000)))) < 0.02);
        QVERIFY(std::abs(numberAfter(questions.twiceTheSteps(), "end at") - trueEndOf(cooled(12'000, 0))) <
                0.04);
        QVERIFY(std::abs(numberAfter(questions.arrivalAt(truth[3000]), "about step") - 3000) < 300);
        QVERIFY(numberAfter(questions.arrivalAt(truth.back() - 0.02), "One of about") > 6000);
        VERIFY_CONTAINS(questions.arrivalAt(0).c_str(), "Not by this shape");
        const double length =
            numberAfter(Questions(predictor, *design, 0).cooldownLength(), "(?:last|One of)");
        QVERIFY(trueEndOf(cooled(6000, std::llround(length))) < trueEndOf(cooled(6000, 300)));
    }

    void shortRunsTeachALongOne() {
        const PlanPtr design = cosine(24'000);
        std::vector<SeenRun> runs;
        Step steps = 0;
        for (const PlanPtr& plan : teachingRunsFor(*design, nullptr)) {
            QVERIFY(plan->peakRate(0) <= 1e-3);
            steps += plan->timeline.steps;
            runs.push_back(seen(plan));
        }
        QCOMPARE(steps, 12'000);
        const auto [loss, reach] = endOf(Predictor(runs), design);
        QVERIFY2(std::abs(loss - trueEndOf(design)) < reach,
                 cat(loss, " ± ", reach, " for ", trueEndOf(design)).c_str());
    }

    void theCommandTakesLogsAndRunFolders() {
        const Scratch scratch;
        const QString design = scratch.write("design.json", projectText(cooled(6000, 0)->project).c_str());
        const QString log = scratch.write("log.csv", bowlLog(*cooled(), 50).c_str());
        const QString best = scratch.filePath("best.json");
        const auto rows = csvRows(cli({"forecast", design, "--from", log, "--best", best}).out);
        QCOMPARE(rows.last()["step"], "5999");
        const double truth = trueEndOf(cooled(6000, 0));
        QVERIFY(column(rows, "low").back() < truth && truth < column(rows, "high").back());
        QVERIFY(column(csvRows(cli({"forecast", best, "--from", log}).out), "loss").back() <
                column(rows, "low").back());
        VERIFY_CONTAINS(cli({"forecast", design, "--from", log, "--best", log}).err, "is one of the logs");
        VERIFY_CONTAINS(
            cli({"forecast", design, "--from", scratch.write("bare.csv", "step,loss\n0,1\n")}).err,
            "has no logged rate");

        const QString own =
            scratch.project(cat(R"("steps": 600, "lr": {"kind": "cosine", "peak": 0.1}, )", spiralsTask));
        QCOMPARE(cli({"train", own, "--out", scratch.filePath("run")}).code, 0);
        VERIFY_CONTAINS(cli({"forecast", own, "--from", scratch.filePath("run")}).err,
                        "the design ends with");
    }
};

LRLAB_SUITE(ForecastTest)
#include "forecast_test.moc"

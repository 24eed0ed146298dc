#include "core/analysis/decimator.h"
#include "core/analysis/fastai_rules.h"
#include "core/analysis/smoothing.h"
#include "core/analysis/suggestion.h"
#include "core/analysis/thinning.h"
#include "core/analysis/trace.h"
#include "core/analysis/trial_search.h"
#include "core/base/random.h"
#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

class AnalysisTest : public QObject {
    Q_OBJECT
private slots:
    void decimatingKeepsEverySpikeInView() {
        Numbers values(100'000, 1.0);
        values[0] = values[50'001] = std::nan("");
        Decimator decimator;
        decimator.extend(std::span(values).first(1000));
        for (const Step step : {20'007, 40'063, 60'032, 89'999}) {
            values[step] = step % 2 == 0 ? -5 : 9;
        }
        decimator.extend(values);
        for (const Step buckets : {50, 5000}) {
            const Polyline line = decimator.line(values, {20'001, 90'000}, buckets);
            QVERIFY(std::ssize(line.steps) < 3 * buckets && std::ranges::is_sorted(line.steps));
            QCOMPARE(Numbers({line.steps.front(), line.steps.back()}), Numbers({20'001, 90'000}));
            QCOMPARE(std::ranges::count(line.values, 9.0), 3);
            QCOMPARE(std::ranges::count(line.values, -5.0), 1);
        }
    }

    void aThinnedLineLooksTheSame() {
        Polyline line;
        for (int step = 0; step < 4000; ++step) {
            line.steps.push_back(step);
            line.values.push_back(step == 2345 ? 0.9 : std::pow(std::sin(step / 1300.0), 2));
        }
        const Polyline thin = thinned(line, 0, 1, false);
        QVERIFY(thin.steps.size() < 100);
        QCOMPARE(std::ranges::max(thin.values), std::ranges::max(line.values));
        QCOMPARE(thin.steps.back(), 3999);
        for (std::size_t next = 1, i = 0; i < line.steps.size(); ++i) {
            next += line.steps[i] > thin.steps[next] ? 1 : 0;
            const double share =
                (line.steps[i] - thin.steps[next - 1]) / (thin.steps[next] - thin.steps[next - 1]);
            QVERIFY(std::abs(std::lerp(thin.values[next - 1], thin.values[next], share) - line.values[i]) <=
                    3.01e-4);
        }
    }

    void rulesMatchFastai_data() { addCases("suggestions"); }
    void rulesMatchFastai() {
        QFETCH(QJsonObject, reference);
        const FastaiRules rules = fastaiRules({numbersOf(reference["lr"]), numbersOf(reference["loss"])});
        const QJsonValue wanted = reference["expect"];
        QCOMPARE(difference(
                     {rules.minimum.value(), rules.steep.value(), rules.valley.value(), rules.slide.value()},
                     {wanted["minimum"].toDouble(), wanted["steep"].toDouble(), wanted["valley"].toDouble(),
                      wanted["slide"].toDouble()},
                     1e-6),
                 "");
    }

    void suggestionsCopeWithAwkwardCurves_data() { addCases("suggestion-edges"); }
    void suggestionsCopeWithAwkwardCurves() {
        QFETCH(QJsonObject, reference);
        const Suggestion suggestion = suggestPeak({numbersOf(reference["lr"]), numbersOf(reference["loss"])});
        QVERIFY(!suggestion.reason.empty());
        QCOMPARE(suggestion.peak.has_value(), reference.contains("within"));
        if (suggestion.peak) {
            const Numbers within = numbersOf(reference["within"]);
            QVERIFY2(within[0] <= *suggestion.peak && *suggestion.peak <= within[1],
                     exact(*suggestion.peak).c_str());
        }
    }

    void oneLuckyTrialBesideACliffDoesNotDecide() {
        const std::vector<TrialResult> results{{0.2, 0.735}, {0.32, 0.71},
                                               {0.5, 0.69},  {0.77, 0.66},
                                               {1.2, 0.9},   {3.1, std::numeric_limits<double>::infinity()}};
        const GoodStretch plain = TrialSearch{.startingLoss = 2.3}.read(results).value();
        QVERIFY(plain.bracketed && plain.middle > 0.4 && plain.middle < 0.6 && !plain.cliff);
        const GoodStretch wary = TrialSearch{.startingLoss = 2.3, .margin = 2.5}.read(results).value();
        QCOMPARE(wary.high, 1.2 / 2.5);
        QVERIFY(!TrialSearch{.startingLoss = 0.5}.read(results));
    }

    void noiseAloneIsNeverTakenForAValley() {
        for (std::uint64_t seed = 0; seed < 300; ++seed) {
            Random random(seed, "noise");
            Sweep sweep;
            for (std::uint64_t i = 0; i < 50 + seed; ++i) {
                sweep.rates.push_back(1e-7 * std::pow(1.05, i));
                sweep.losses.push_back(2 + 0.05 * random.normal());
            }
            QVERIFY2(!suggestPeak(sweep).peak, cat("seed ", seed).c_str());
        }
    }

    void aLossThatStillFallsAsksForHigherRates() {
        Sweep sweep;
        for (int i = 0; i < 100; ++i) {
            sweep.rates.push_back(1e-7 * std::pow(1.1, i));
            sweep.losses.push_back(2 - std::pow(i / 100.0, 4));
        }
        QVERIFY(!suggestPeak(sweep).peak);
        QVERIFY(suggestPeak(sweep).wantsHigherRates);
        QVERIFY(!hasBlownUp(sweep));
    }

    void theMovingAverageIsDebiased() {
        MovingAverage average(0.9);
        QCOMPARE(average.add(5), 5.0);
        QCOMPARE(average.add(3), (0.9 * 5 + 3) / 1.9);
    }

    void collapseIsALossThatHardlyFell() {
        Numbers losses(200, 2.3);
        std::fill(losses.begin() + 20, losses.begin() + 100, 0.5);
        QVERIFY(hasCollapsed(losses));
        losses[1] = losses[2] = 5000;
        QVERIFY(hasCollapsed(losses));
        std::fill(losses.begin() + 100, losses.end(), 2.2);
        QVERIFY(!hasCollapsed(losses));
    }

    void thinningKeepsSpikesAndEnds() {
        constexpr Step steps = 1'000'000;
        Trace trace(steps, 500);
        for (Step step = 0; step < steps; ++step) {
            trace.add(step,
                      step == 123'457 ? 50 : (step == 7 ? qInf() : std::sin(static_cast<double>(step))));
        }
        const Polyline line = trace.polyline();
        QVERIFY(line.steps.size() <= 1002 && std::ranges::is_sorted(line.steps));
        QCOMPARE(line.steps[std::ranges::max_element(line.values) - line.values.begin()], 123'457.0);
        QCOMPARE(line.steps.front(), 0.0);
        QCOMPARE(line.steps.back(), steps - 1.0);
    }

    void aLongCurveIsOutlinedThroughItsPeak() {
        const Polyline line = outline(
            planOf(R"("steps": 100000000, "lr": {"kind": "one_cycle", "peak": 3})")->rate(0).curve, 100, 2);
        QVERIFY(line.steps.size() <= 202);
        QVERIFY(std::ranges::max(line.values) == 6);
    }
};

LRLAB_SUITE(AnalysisTest)
#include "analysis_test.moc"

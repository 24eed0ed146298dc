#include "core/base/long_work.h"
#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

class LongWorkTest : public QObject {
    Q_OBJECT

    /// Stops the work at its second showing.
    struct Impatient final : WorkDisplay {
        Numbers shares;
        int hidings = 0;

        bool show(const std::string&, double share) override {
            shares.push_back(share);
            return shares.size() < 2;
        }
        void hide() override { ++hidings; }
    };

private slots:
    void aLongFormulaShowsItsProgressAndCanBeStopped() {
        const auto plan = [](Step steps) {
            const std::string sum = "99 + " + join(Strings(90, "sin(t)"), " + ");
            return planOf(
                cat("\"steps\": ", steps, ", \"lr\": {\"kind\": \"formula\", \"expr\": \"", sum, "\"}"));
        };
        Impatient display;
        plan(10);
        QVERIFY(display.shares.empty());
        VERIFY_CONTAINS(refusalOf([&] { plan(limits::scheduleSteps); }),
                        "lr: checking the curve at each step was stopped");
        QVERIFY(display.shares.at(0) > 0 && display.shares.at(1) > display.shares.at(0) &&
                display.hidings == 1);
    }
};

LRLAB_SUITE(LongWorkTest)
#include "long_work_test.moc"

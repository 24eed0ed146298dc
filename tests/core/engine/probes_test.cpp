#include "core/experiments/probe_runs.h"
#include "core/protocol/wire.h"
#include "tests/support/training.h"

using namespace lrlab;
using namespace lrlab::test;

namespace {

const std::string learns =
    R"("data": {"source": "spirals"}, "model": {"kind": "mlp", "hidden": [32, 32]}, "steps": 600, "momentum": 0.9, "lr": )";
const Probes everything{.every = 250, .rows = 500, .boundarySide = 60, .sliceSide = 5, .sharpness = true};

/// The share of the examples whose own class wins at the grid's nearest point.
double agreement(const event::Boundary& frame, const Numbers& examples) {
    double right = 0;
    for (std::size_t i = 0; i < examples.size(); i += 3) {
        const auto cell = [&](std::size_t axis) {
            return std::llround((examples[i + axis] - frame.region.low[axis]) / frame.region.size()[axis] *
                                static_cast<double>(frame.side - 1));
        };
        const auto share =
            frame.shares.at((cell(1) * frame.side + cell(0)) * frame.classes + std::llround(examples[i + 2]));
        right += static_cast<std::uint8_t>(share) > 127 ? 3 : 0;
    }
    return right / static_cast<double>(examples.size());
}

} // namespace

/// probes_against_torch_test.py holds the values of sharpness and of a slice against PyTorch's.
class ProbesTest : public QObject {
    Q_OBJECT

private slots:
    void theyChangeNoBitOfTheRun() {
        for (const EngineOptions& engine : {oneCore, asOnGpu}) {
            const RunRecord probed = train(planOf(learns + "0.05"), {.probes = everything}, engine);
            const RunRecord plain = train(learns + "0.05", engine);
            QVERIFY(figuresOf(probed) == figuresOf(plain));
            QVERIFY(probed.checkpoint == plain.checkpoint);
            QCOMPARE(probed.slice.value().steps, (Numbers{0, 250, 500, 600}));
            QCOMPARE(probed.sharpness.size(), 4);
            QCOMPARE(probed.boundaries.size(), 4);
        }
    }

    void theBoundaryComesToFitTheArms() {
        const PlanPtr plan = planOf(learns + "0.05");
        const std::vector<event::Boundary> frames =
            train(plan, probeOptions(*plan, ProbeKind::Boundary)).boundaries;
        QCOMPARE(frames.size(), 101);
        QVERIFY(agreement(frames.front(), frames.front().examples) < 0.4);
        QVERIFY(agreement(frames.back(), frames.front().examples) > 0.93);
    }

    void aRunThatDivergesOrStandsStillHasASlice() {
        for (const char* rate : {"1e6", "0"}) {
            const RunRecord run =
                train(planOf(learns + rate), {.probes = {.every = 2, .rows = 50, .sliceSide = 3}});
            QVERIFY(run.status == (rate[0] == '0' ? RunStatus::Finished : RunStatus::Diverged));
            QCOMPARE(
                std::get<event::LossSlice>(decodeEvent(encode(Event(run.slice.value()))).value()).loss.size(),
                9);
        }
    }

    void aLongProbeCanBeStopped() {
        LocalLink link(oneCore);
        Run run(planOf(learns + "0.05"), link.sender(), {.probes = {.every = 300, .sliceSide = 256}});
        int turnsAtTheEnd = 0;
        conduct(run, link, [&](const Event*) {
            if (run.record().steps() == 600 && ++turnsAtTheEnd == 10) {
                run.stop();
            }
        });
        QVERIFY(run.record().status == RunStatus::Stopped && !run.record().slice);
    }

    void whatDoesNotFitIsRefused() {
        VERIFY_CONTAINS(refusalOf([] {
                            train(planOf(R"("model": {"kind": "surface"}, "steps": 3, "lr": 0)"),
                                  {.probes = everything});
                        }),
                        "only data with two inputs");
        event::Boundary cutShort = train(planOf(learns + "0"), {.probes = everything}).boundaries.front();
        QCOMPARE(std::get<event::Boundary>(decodeEvent(encode(Event(cutShort))).value()).shares,
                 cutShort.shares);
        cutShort.shares.pop_back();
        QVERIFY_THROWS_EXCEPTION(ProtocolError, decodeEvent(encode(Event(cutShort))));
    }
};

LRLAB_SUITE(ProbesTest)
#include "probes_test.moc"

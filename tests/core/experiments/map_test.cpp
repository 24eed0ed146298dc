#include "core/experiments/map_folder.h"
#include "core/project/edits.h"
#include "tests/support/training.h"

#include <QTemporaryDir>

#include <set>

using namespace lrlab;
using namespace lrlab::test;

namespace {

const std::string design =
    cat(R"("steps": 60, "lr": {"kind": "cosine", "peak": 0.1, "warmup": 5}, "momentum": 0.5, )", spiralsTask);

MapAxis axis(const Plan& plan, const char* name, Numbers values) {
    const Variable variable = findVariable(plan, name);
    return {variable, variable.spacing, std::move(values)};
}

std::vector<MapAxis> rateByMomentum(const Plan& plan) {
    return {axis(plan, "lr", {1e-3, 1e-2, 0.1, 1, 1e20}), axis(plan, "momentum", {0, 0.5, 0.8, 0.9, 0.99})};
}

} // namespace

class MapTest : public QObject {
    Q_OBJECT
private slots:
    void eachCellIsTheRunOfItsDesign() {
        const PlanPtr plan = planOf(design);
        LocalLink link({"cpu", 2});
        LossMap grid(plan, rateByMomentum(*plan), link.sender());
        conduct(grid, link);
        QCOMPARE(grid.settledCount(), 25U);
        QCOMPARE(grid.valuesOf(13), (Numbers{0.1, 0.9}));
        QCOMPARE(grid.cells()[13].score(), train(replaceAll(design, "0.5", "0.9")).score().value());
        QCOMPARE(grid.cells()[24].state, CellState::Diverged);
        for (const MapCell& cell : grid.cells()) {
            QVERIFY(!(cell.score() < grid.cells()[grid.best().value()].score()));
        }
    }

    void aCellHasTheBetterOfItsTwoLossesAlsoWhenReadAgain() {
        const std::string noisy =
            cat(R"("steps": 200, "lr": 0.5, "momentum": 0.9, "ema": 0.9, )", spiralsTask);
        const PlanPtr plan = planOf(noisy);
        const std::vector axes{axis(*plan, "ema", {0.9, 0.9999})};
        LocalLink link(oneCore);
        LossMap grid(plan, axes, link.sender());
        const QTemporaryDir place;
        MapFolder folder(place.filePath("map").toStdString(), grid);
        conduct(grid, link);
        const std::vector<MapCell>& cells = grid.cells();
        QCOMPARE(cells[0].score(), train(noisy).score().value());
        QVERIFY(cells[0].score() < cells[0].validationLoss);
        QCOMPARE(cells[1].score(), cells[1].validationLoss);

        QVERIFY(folder.save());
        LossMap again(plan, axes, link.sender());
        const MapFolder reread(place.filePath("map").toStdString(), again);
        QCOMPARE(again.cells()[0].score(), cells[0].score());
    }

    void itFillsCoarselyFirstAndGoesOnAfterAStop() {
        const PlanPtr plan = planOf(design);
        LocalLink link(oneCore);
        LossMap grid(plan, rateByMomentum(*plan), link.sender());
        std::set<std::size_t> coarse;
        conduct(grid, link, [&](const Event*) {
            if (grid.settledCount() == 9 && !grid.stopped()) {
                grid.stop();
                for (std::size_t cell = 0; cell < 25; ++cell) {
                    if (grid.cells()[cell].settled()) {
                        coarse.insert(cell);
                    }
                }
            }
        });
        QCOMPARE(coarse, (std::set<std::size_t>{0, 2, 4, 10, 12, 14, 20, 22, 24}));
        const auto left = static_cast<Step>(25 - grid.settledCount());
        QVERIFY(left >= 15);
        conduct(grid, link);
        QCOMPARE(grid.settledCount(), 25U);
        QCOMPARE(grid.progress().total, 60 * left);
    }

    void valuesThatMakeNoProjectSayWhy() {
        const PlanPtr plan = planOf(design);
        LocalLink link(oneCore);
        LossMap grid(plan, {axis(*plan, "lr.warmup", {10, 500})}, link.sender());
        conduct(grid, link);
        QCOMPARE(grid.cells()[0].steps, 60);
        QCOMPARE(grid.cells()[1].state, CellState::Invalid);
        VERIFY_CONTAINS(grid.cells()[1].problem.c_str(), "warmup");
    }

    void aCellThatOverfillsTheMemoryDoesNotEndTheRest() {
        const PlanPtr plan = planOf(design);
        std::vector<Request> sent;
        LossMap grid(plan, {axis(*plan, "batch_size", {3000, 4})},
                     [&](const Request& request) { sent.push_back(request); });
        const RunMemory small = Run(plan, SendRequest()).memory();
        grid.receive(event::Hello{.memory = small.data + small.own});
        grid.start();
        QCOMPARE(grid.cells()[0].state, CellState::Invalid);
        QVERIFY(!grid.failure() && std::holds_alternative<request::Start>(sent.at(0)));
    }

    void aPausedSweepEndsWithItsEngine() {
        const PlanPtr plan = planOf(design);
        LossMap grid(plan, rateByMomentum(*plan), [](const Request&) {});
        grid.start();
        grid.setPaused(true);
        grid.receive(event::Failed{.message = "lost"});
        QVERIFY(grid.done() && grid.failure());
    }

    void everyVariableTakesTheValueThatItIsGiven() {
        const PlanPtr plan = planOf(cat(
            R"("epochs": 2, "optimizer": {"kind": "adamw"}, "lr": {"kind": "one_cycle", "peak": 0.01}, "momentum": {"kind": "mirror"},
            "groups": [{"name": "a", "match": ["fc1.*"], "lr_scale": 0.5}, {"name": "b", "match": ["*"]}], )",
            spiralsTask));
        Strings names;
        for (const Variable& variable : variablesOf(*plan)) {
            const double value = variable.isWhole() ? variable.value + 3 : 0.97 * variable.value;
            QCOMPARE(findVariable(*makePlan(variable.set(*plan, value)), variable.name).value, value);
            names.push_back(variable.name);
        }
        VERIFY_CONTAINS(
            join(names, " ").c_str(),
            "lr momentum beta2 weight_decay batch_size layer_decay lr/a lr/b lr.peak lr.phase_ratio");
        VERIFY_CONTAINS(refusalOf([] { findVariable(*planOf(design), "beta2"); }), "uses beta2");
    }

    void twoNamesForOneSettingAreRefused() {
        const PlanPtr plan = planOf(
            cat(R"("steps": 50, "lr": {"kind": "one_cycle", "peak": 0.1}, "momentum": {"kind": "mirror"}, )",
                spiralsTask));
        const auto refusal = [&](const char* first, const char* second) {
            return refusalOf([&] {
                const LossMap grid(plan, {axis(*plan, first, {0.1, 0.2}), axis(*plan, second, {0.1, 0.2})},
                                   {});
            });
        };
        VERIFY_CONTAINS(refusal("lr.peak", "lr"), "lr already sets lr.peak");
        VERIFY_CONTAINS(refusal("momentum", "momentum.low"), "momentum already sets momentum.low");
        QVERIFY(!refusal("lr", "lr.phase_ratio").contains("already"));
    }

    void batchSizesDoubleBetweenPowersOfTwo() {
        QCOMPARE(valuesToTry(findVariable(*planOf(design), "batch_size"), Spacing::Log, 16, 256, 5),
                 (Numbers{16, 32, 64, 128, 256}));
    }

    void equalStepsAreDrawnOnlyWhereMomentumAddsUp() {
        const auto rateAxis = [](const std::string& members) {
            const PlanPtr plan = planOf(members);
            return LossMap(plan, {rateByMomentum(*plan)[1], rateByMomentum(*plan)[0]}, {})
                .rateAgainstMomentum();
        };
        QCOMPARE(rateAxis(design), std::optional<std::size_t>(1));
        QVERIFY(!rateAxis(design + R"(, "optimizer": {"kind": "adam"})"));
        QCOMPARE(rateByMomentum(*planOf(design))[0].placeOf(std::sqrt(0.1)), 2.5);
    }
};

LRLAB_SUITE(MapTest)
#include "map_test.moc"

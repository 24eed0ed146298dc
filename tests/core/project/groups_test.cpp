#include "core/base/random.h"
#include "core/curves/curves.h"
#include "core/project/group_edits.h"
#include "core/project/grouping.h"
#include "core/project/project_file.h"
#include "core/project/rate_offer.h"
#include "core/project/regrouping.h"
#include "core/project/splits.h"
#include "tests/support/fixtures.h"

using namespace lrlab;
using namespace lrlab::test;

namespace {

const std::string cnn =
    R"("steps": 100, "lr": {"kind": "one_cycle", "peak": 0.01}, "weight_decay": 0.1, )"
    R"("data": {"source": "fashion-mnist"}, "model": {"kind": "cnn", "channels": [2, 2], "hidden": [4]})";

QString patternsOf(const Project& project) {
    Strings groups;
    const PlanPtr checked = makePlan(project);
    for (const Group& group : checked->project.groups) {
        groups.push_back(cat(group.name, ": ", join(group.match, " ")));
    }
    return QString::fromStdString(join(groups, " | "));
}

Numbers peaksOf(const Project& project) {
    const PlanPtr plan = makePlan(project);
    Numbers peaks;
    for (std::size_t group = 0; group < plan->groups.size(); ++group) {
        peaks.push_back(plan->peakRate(group));
    }
    return peaks;
}

QString refusalWith(const std::string& members) {
    return refusalOf([&] { planOf(cat(spiralsTask, R"(, "steps": 100, "lr": 0.1, )", members)); });
}

} // namespace

class GroupsTest : public QObject {
    Q_OBJECT
private slots:
    void sparingNormsGoesWithTheDecay() {
        const PlanPtr split = makePlan(splitBodyAndHead(*planOf(cnn)));
        const PlanPtr all = makePlan(withSparedNorms(*split, {1}, true));
        QVERIFY(all->groups[0].sparesNorms && all->groups[1].sparesNorms);
        const PlanPtr own = makePlan(withOwnCurve(*all, {1}, Channel::WeightDecay, true));
        const PlanPtr apart = makePlan(parseProject(projectText(withSparedNorms(*own, {1}, false))).project);
        QVERIFY(apart->groups[0].sparesNorms && !apart->groups[1].sparesNorms);
        QVERIFY(withOwnCurve(*apart, {1}, Channel::WeightDecay, false) == all->project);
    }

    void splitsWriteShortPatterns() {
        const PlanPtr plan = planOf(cnn);
        QCOMPARE(patternsOf(splitOffMatrices(*plan)), "matrices: fc*.weight conv1.* conv2.* | rest: *");
        VERIFY_CONTAINS(refusalOf([] {
                            splitOffMatrices(*planOf(R"("steps": 1, "lr": 1, "model": {"kind": "surface"})"));
                        }),
                        "nothing to split");
    }

    void aSplitWithinGroupsKeepsTheirRates() {
        const PlanPtr spread =
            makePlan(spreadRates(*makePlan(splitBodyAndHead(*planOf(cnn))), {0, 1}, 1e-4, 1e-2));
        const Project parted = splitOffMatrices(*spread);
        QCOMPARE(patternsOf(parted), "body matrices: conv1.* conv2.* fc1.weight | body: bn1.* bn2.* fc1.* | "
                                     "head matrices: fc2.weight | head: fc2.*");
        QCOMPARE(difference(peaksOf(parted), {1e-4, 1e-4, 1e-2, 1e-2}, 1e-12), "");
    }

    void ratesSpreadGeometrically() {
        const PlanPtr layers = makePlan(splitByLayer(*planOf(cnn)));
        QCOMPARE(difference(peaksOf(spreadRates(*layers, {0, 2, 4}, 1e-5, 1e-3)),
                            {1e-5, 0.01, 1e-4, 0.01, 1e-3, 0.01}, 1e-11),
                 "");
    }

    /// Whatever the patterns were, a move takes what it was given and nothing else.
    void randomRegroupingMovesOnlyWhatItShould() {
        Random random(0, "regrouping");
        PlanPtr plan = makePlan(splitOffMatrices(*planOf(cnn)));
        const Strings all = namesOf(plan->taskInfo.model.parameters);
        const auto ownerOf = [](const Plan& in, const std::string& name) {
            return in.groups[groupOf(name, in.project.groups).value()].name;
        };
        for (int round = 0; round < 400; ++round) {
            const std::size_t target = random.below(plan->groups.size());
            const std::size_t other = random.below(plan->groups.size());
            const auto way = random.below(4);
            Strings moved;
            std::ranges::copy_if(all, std::back_inserter(moved),
                                 [&](const std::string&) { return random.below(4) == 0; });
            const bool merges = way == 0 && target < other && plan->groups.size() > 2;
            moved = merges ? namesOf(plan->groups[other].parameters) : moved;
            if (moved.empty() || plan->groups.size() == 1) {
                plan = makePlan(splitByLayer(*plan));
                continue;
            }
            const PlanPtr next = makePlan(merges     ? mergeGroups(*plan, {target, other})
                                          : way == 1 ? moveToNewGroup(*plan, moved)
                                                     : moveParameters(*plan, moved, target));
            const std::string heir = way == 1 ? ownerOf(*next, moved.front()) : plan->groups[target].name;
            for (const std::string& name : all) {
                QCOMPARE(ownerOf(*next, name),
                         std::ranges::count(moved, name) > 0 ? heir : ownerOf(*plan, name));
            }
            plan = next;
        }
    }

    void impossibleCombinationsNameTheGroupAndTheParameter() {
        VERIFY_CONTAINS(refusalWith(R"("optimizer": [{"kind": "sgd"}, {"kind": "muon", "at": 5}])"),
                        "optimizer[1]: Muon takes only matrices, and group \"all\" has fc1.bias");
        const std::string head =
            R"("optimizer": {"kind": "lbfgs"}, "groups": [{"name": "a", "match": ["fc1.*"]}, {"name": "b", "match": ["*"])";
        VERIFY_CONTAINS(refusalWith(head + R"(, "optimizer": {"kind": "adam"}}])"),
                        "group \"b\", with fc2.weight, uses Adam");
        VERIFY_CONTAINS(refusalWith(head + R"(, "lr_scale": 2, "frozen": 30}])"),
                        "has another rate at step 30");
        QCOMPARE(refusalWith(head + R"(, "optimizer": {"kind": "muon"}, "frozen": true}])"), "(accepted)");
        VERIFY_CONTAINS(refusalWith(R"("optimizer": {"kind": "trust_ncg", "average": true})"),
                        "optimizer.average");
    }

    void switchesAreCheckedAndSaved() {
        VERIFY_CONTAINS(refusalWith(R"("optimizer": [])"), "empty list");
        VERIFY_CONTAINS(refusalWith(R"("optimizer": [{"kind": "sgd"}, {"kind": "adam"}])"),
                        "optimizer[1].at: missing");
        VERIFY_CONTAINS(refusalWith(R"("optimizer": {"kind": "sgd", "at": 3})"), "optimizer.at: the first");
        VERIFY_CONTAINS(
            refusalWith(
                R"("optimizer": [{"kind": "sgd"}, {"kind": "adam", "at": 50}, {"kind": "sgd", "at": "50%"}])"),
            "optimizer[2].at: expected a step after 50");
        const PlanPtr plan =
            planOf(R"("steps": 4, "lr": 1, "optimizer": [{"kind": "adam"}, {"kind": "adagrad", "at": 1}, )"
                   R"({"kind": "rmsprop", "at": "50%"}, {"kind": "lbfgs", "line_search": null, "at": 9}])");
        QVERIFY(parseProject(projectText(plan->project)).project == plan->project);
        QVERIFY(plan->value(0, Channel::Beta2, 0) == 0.999 && !plan->value(0, Channel::Beta2, 1) &&
                plan->value(0, Channel::Beta2, 2) == 0.99);
        VERIFY_CONTAINS(plan->notices.at(0).c_str(), "lbfgs is never used");
    }

    void aNewOptimizerIsOfferedItsOwnRate() {
        const PlanPtr before =
            makePlan(splitBodyAndHead(*planOf(cnn + R"(, "optimizer": {"kind": "adam"}, "momentum": 0.9)")));
        const auto offerFor = [&](const char* kind, bool headAlone) {
            return offerRate(*before, *makePlan(withOptimizers(withOwnOptimizers(*before, {1}, headAlone), 1,
                                                               {Spec(findKind(optimizerKinds(), kind))})));
        };
        QCOMPARE(difference(peaksOf(offerFor("sgd", false).value().project), {0.03, 0.03}, 1e-12), "");
        QCOMPARE(difference(peaksOf(offerFor("lion", true).value().project), {0.01, 1e-3}, 1e-12), "");
        const PlanPtr flat = makePlan(offerFor("ftrl", true).value().project);
        QVERIFY(isConstant(flat->rate(1).spec) && !isConstant(flat->rate(0).spec));
        QVERIFY(!offerFor("trust_ncg", false) && !offerFor("adam", true));
    }
};

LRLAB_SUITE(GroupsTest)
#include "groups_test.moc"
